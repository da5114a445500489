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

    def bound_to_beat(self, best: int) -> dict[str, int]:
        """The field of a query, and its value, that ask for a better population than this."""
        if self is Goal.MAXIMIZE:
            return {"min_population": best + 1}
        return {"max_population": best - 1}
