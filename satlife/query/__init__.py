"""What the user asks, and how the search is to go about it."""

from satlife.query.base import BaseQuery
from satlife.query.grid import GridQuery
from satlife.query.kinds import query_from_json, query_to_json
from satlife.query.parent import ParentQuery
from satlife.query.periodic import Query
from satlife.query.settings import Progress, Settings

__all__ = [
    "BaseQuery",
    "GridQuery",
    "ParentQuery",
    "Progress",
    "Query",
    "Settings",
    "query_from_json",
    "query_to_json",
]
