"""What the user asks, and how the search is to go about it."""

from satlife.query.find import Query
from satlife.query.question import Question, question_from_json, question_to_json
from satlife.query.settings import Settings

__all__ = ["Query", "Question", "Settings", "question_from_json", "question_to_json"]
