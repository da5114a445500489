"""What the user asks, and how the search is to go about it."""

from satlife.query.base import Question
from satlife.query.grid import GridQuery
from satlife.query.parent import ParentQuery
from satlife.query.periodic import Query
from satlife.query.settings import Settings
from satlife.query.stored import question_from_json, question_to_json

__all__ = [
    "GridQuery",
    "ParentQuery",
    "Query",
    "Question",
    "Settings",
    "question_from_json",
    "question_to_json",
]
