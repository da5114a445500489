"""What a search tells whoever keeps its state."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from satlife.pattern import Cells
from satlife.sat.tasks import Cube
from satlife.verify import Answer


class Journal:
    """This one keeps nothing."""

    keeps_cubes = False

    def earlier_answers(self) -> Iterable[Cells]:
        """Batches of `cells[answer, generation, y, x]`, in the order in which they were found."""
        return ()

    def formulas(self) -> list[str]:
        """The fingerprints of the formulas that earlier runs worked on."""
        return []

    def open_cubes(self, fingerprint: Callable[[], str], fresh: list[Cube]) -> list[Cube] | None:
        """What is left to do, or None if the search starts over, from the cubes `fresh`."""
        return None

    def record(
        self, answers: Sequence[Answer], cubes: list[Cube], remaining: list[Cube], seconds: float
    ) -> None:
        """All at once: new answers, and that only `remaining` is left of `cubes`.

        The answers are shown only after this returns. The portfolio's come without cubes.
        """

    def is_refuted(self, attempt: str) -> bool:
        """Whether the portfolio has already tried this easier query in vain."""
        return False

    def record_refuted(self, attempt: str) -> None:
        """The portfolio need not try this easier query again."""

    def finish(self) -> None:
        """The goal is met, or there are no more answers."""

    def earlier_fraction(self) -> float:
        """The estimate of how much of the open formula's work earlier runs have done."""
        return 0

    def tick(self, fraction: float) -> None:
        """Called several times a second: a chance to write what has been held back."""

    def flush(self) -> None:
        """The search stops here, for whatever reason."""
