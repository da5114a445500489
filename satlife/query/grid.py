"""A request to fill in a grid of cells and variables. See docs/grid.md for what it means."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

from satlife.errors import InputError, quoted, within
from satlife.query.base import BaseQuery
from satlife.query.checks import whole_number
from satlife.query.constraints.conditions import Condition, Frame, Kind
from satlife.query.constraints.reading import conditions_of, frozen_constraints
from satlife.query.pictures import take_pictures
from satlife.query.relations import parse_relation, population_condition, related_sites
from satlife.query.tokens import CONSTANT, Token, tidy_layers, tokens_of
from satlife.rules import DEAD


@dataclass(frozen=True)
class GridQuery(BaseQuery):
    """Values for a grid in LLS's notation, such that each generation follows from the last.

    `cells` and `background` are lists of generations, each a list of rows such as "0 * a -a'".
    The other fields are the options of `satlife grid`.
    """

    cells: Sequence[Sequence[str]]
    _: KW_ONLY
    background: Sequence[Sequence[str]] | None = None
    symmetries: Sequence[str] = ()
    asymmetries: Sequence[str] = ()
    differ: Sequence[tuple[int, int]] = ()
    populations: Sequence[str] = ()
    max_change: int | None = None
    max_growth: int | None = None
    max_decay: int | None = None
    constraints: Sequence[Any] = ()

    def __post_init__(self) -> None:
        for name in ("cells", "background"):
            if pictures := take_pictures(self, getattr(self, name)):
                layers = [[["*" if s is None else s for s in row] for row in p] for p in pictures]
                self._store(**{name: layers})
        if self.parsed_rule.states > 2:
            raise InputError(f"a grid's cells are 0 or 1, so it cannot use the rule {self.rule}")
        self._store(
            rule=self.parsed_rule.name,
            cells=tidy_layers(self.cells, "the grid"),
            population_generation=self.population_generation or 0,
            constraints=frozen_constraints(self.constraints),
        )
        self._store(differ=tuple(map(self._checked_pair, self.differ)))
        if self.background is not None:
            self._store(background=tidy_layers(self.background, "the background"))
        for name in ("symmetries", "asymmetries", "populations"):
            texts = getattr(self, name)
            self._store(**{name: (texts,) if isinstance(texts, str) else tuple(map(str, texts))})
        for name in ("max_change", "max_growth", "max_decay"):
            if (limit := getattr(self, name)) is not None:
                self._store(**{name: whole_number(name.replace("_", " "), limit, 0)})
                if self.generations < 2:
                    raise InputError(f"{name.replace('_', ' ')} needs at least two generations")
        self._check_population(self.generations)
        _ = self.conditions

    @property
    def generations(self) -> int:
        return len(self.cells)

    @property
    def height(self) -> int:
        return len(self.cells[0])

    @property
    def width(self) -> int:
        return self.cells[0][0].count(" ") + 1

    @cached_property
    def tokens(self) -> list[list[list[Token]]]:
        return tokens_of(tuple(map(tuple, self.cells)))

    @cached_property
    def tile(self) -> list[list[list[Token]]]:
        """The background, which repeats in x, y and t from the grid's top-left cell."""
        default = [[str(state)] for state in self.parsed_rule.backgrounds]
        return tokens_of(tuple(map(tuple, self.background or default)))

    @cached_property
    def tile_is_known(self) -> bool:
        return all(token.name == CONSTANT for layer in self.tile for row in layer for token in row)

    @cached_property
    def has_exemptions(self) -> bool:
        return any("'" in row for layer in self.cells[1:] for row in layer)

    @property
    def is_plain(self) -> bool:
        """Whether an answer is just its generation 0, run in an empty plane."""
        return self.background is None and not self.has_exemptions

    @property
    def padding(self) -> int:
        """Enough background for the neighbours of the ring, and for one whole tile."""
        return max(2 * self.parsed_rule.range, len(self.tile[0]), len(self.tile[0][0]))

    @property
    def backgrounds(self) -> tuple[int, ...]:
        """As in LLS, a population is the number of live cells, whatever surrounds them."""
        return (DEAD,)

    @property
    def _sites(self) -> int:
        around = 2 * self.padding
        return (self.width + around) * (self.height + around) * self.generations

    @cached_property
    def conditions(self) -> list[Condition]:
        width, height = self.width, self.height

        def is_free(x: int, y: int) -> bool:
            return self.background is not None or (0 <= x < width and 0 <= y < height)

        cycle = self.parsed_rule.backgrounds if self.background is None else (DEAD,)
        frame = Frame(width, height, self.generations, 2, cycle, None, is_free)
        return [*self._options(frame), *conditions_of(self.constraints, frame)]

    def _options(self, frame: Frame) -> Iterator[Condition]:
        for noun, texts, kind in (
            ("symmetry", self.symmetries, Kind.EQUAL),
            ("asymmetry", self.asymmetries, Kind.NOT_EQUAL),
        ):
            for text in texts:
                with within(name := f"the {noun} {quoted(text)}"):
                    yield Condition(name, kind, related_sites(parse_relation(text), frame))
        for text in self.populations:
            with within(name := f"the population {quoted(text)}"):
                yield population_condition(text, name, frame)
        for pair in self.differ:
            name = "the difference of generations {} and {}".format(*pair)
            yield Condition(name, Kind.NOT_EQUAL, frame.histories(frame.box(), pair))
        for t in range(1, self.generations):
            for name, limit, kind, times in (
                ("change", self.max_change, Kind.CHANGES, (0, t)),
                ("growth", self.max_growth, Kind.GROWTH, (0, t)),
                ("decay", self.max_decay, Kind.GROWTH, (t, 0)),
            ):
                if limit is not None:
                    rows = frame.histories(frame.box(), times)
                    yield Condition(f"the limit on {name}", kind, rows, 0, limit)

    def _checked_pair(self, pair: Any) -> tuple[int, int]:
        if not hasattr(pair, "__len__") or len(pair) != 2:
            raise InputError(f"generations that must differ come in twos, not {quoted(pair)}")
        first, second = (whole_number("a generation", t, 0) for t in pair)
        if max(first, second) >= self.generations:
            raise InputError(
                f"there is no generation {max(first, second)} to differ: "
                f"they run from 0 to {self.generations - 1}"
            )
        if first == second:
            raise InputError(f"generation {first} cannot differ from itself")
        return first, second
