"""What a search is to deliver."""

from __future__ import annotations

from enum import Enum


class Goal(Enum):
    FIRST = "first"
    OBJECTS = "objects"
    PLACEMENTS = "placements"
    MINIMIZE = "minimize"
    MAXIMIZE = "maximize"

    @property
    def lists(self) -> bool:
        return self in (Goal.OBJECTS, Goal.PLACEMENTS)

    @property
    def optimises(self) -> bool:
        return self in (Goal.MINIMIZE, Goal.MAXIMIZE)
