"""The bounds on population that every kind of query has."""

from __future__ import annotations

from dataclasses import dataclass

from satlife.errors import InputError
from satlife.query.checks import whole_number


@dataclass(frozen=True, kw_only=True)
class PopulationBounds:
    """They apply to `population_generation`, or if that is None to the smallest generation."""

    min_population: int = 0
    max_population: int | None = None
    population_generation: int | None = None

    def _check_population(self, generations: int) -> None:
        for name in ("min_population", "max_population", "population_generation"):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, whole_number(name.replace("_", " "), value, 0))
        if self.max_population is not None and self.min_population > self.max_population:
            raise InputError(
                f"the least population, {self.min_population}, is above the greatest, "
                f"{self.max_population}"
            )
        if self.population_generation is not None and self.population_generation >= generations:
            raise InputError(
                f"there is no generation {self.population_generation} to bound: "
                f"they run from 0 to {generations - 1}"
            )
