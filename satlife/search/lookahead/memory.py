"""Laying out a RowProblem for the compiled code."""

from __future__ import annotations

import mmap
from array import array
from collections.abc import Iterable
from ctypes import addressof, c_char, sizeof
from typing import Any

from satlife.search.lookahead import layout
from satlife.search.lookahead.layout import Half, Level, Step, Walk
from satlife.search.lookahead.problem import RowProblem


class Memory:
    """Owns all that `walk` points to. Pages that are never written cost nothing."""

    def __init__(self, problem: RowProblem) -> None:
        self.problem, self.walk = problem, Walk()
        self._held: dict[tuple[int, str], memoryview] = {}
        walk, period, width = self.walk, problem.period, problem.width
        walk.period, walk.group = period, problem.group
        walk.phases = period if problem.glides or problem.group > 1 else 1
        walk.start = 5 * period  # the triangle reads back almost so far
        walk.end = 0 if problem.length is None else walk.start + problem.length
        walk.front, walk.mirrors = not problem.given, problem.mirrors
        self._reverse = [int(f"{row:0{width}b}"[::-1], 2) for row in range(1 << width)]
        self._fill(walk, "reverse", "H", self._reverse)
        self._fill(walk, "weight", "B", map(self._weight, range(1 << width)))
        self._add_conditions()
        self._halves, self._steps = (Half * 2)(), (Step * period)()
        walk.halves, walk.steps = addressof(self._halves), addressof(self._steps)
        for side in (0, 1):
            self._add_half(self._halves[side], side)
        for t in range(period):
            self._add_step(t)
        self.stack = self._zeros(walk, "stack", "q", layout.STACK)
        walk.block_size = problem.block_size
        signatures = layout.SIGNATURES + 4 * layout.MOST_HALF_ROWS
        self._zeros(walk, "rows", "H", signatures)
        for name, words in (
            ("blocks", layout.BLOCKS * walk.block_size),
            ("block_keys", layout.BLOCKS),
            ("choices", 4 * layout.CHOICES),
            ("signatures", signatures * layout.SIGNATURE),
            ("scratch", 4 * layout.MOST_HALF_ROWS),
        ):
            self._zeros(walk, name, "q", words)
        self.path = self.best = self.visits = memoryview(b"")

    @property
    def state_bytes(self) -> int:
        """Those of one remembered state."""
        return 2 * (2 * self.problem.period + 4)

    def forget(self, slots: int) -> None:
        """Make room for this power of two of states, and for none of those remembered so far."""
        self.walk.slots = 1  # if there is no more to be had, the one slot is still a table
        for size in (1, slots):
            self._zeros(self.walk, "states", "H", size * (self.state_bytes // 2 - 1))
            self._zeros(self.walk, "tags", "H", size)
        self.walk.slots = slots

    def reach(self, index: int) -> None:
        """Make room for a path to this index."""
        walk, size = self.walk, 2 * index
        if index < len(self.path):
            return
        self.path, self.best = (self._zeros(walk, name, "H", size) for name in ("path", "best"))
        self.visits = self._zeros(walk, "visits", "q", size)
        levels = (Level * size).from_buffer(self._zeros(walk, "levels", "B", size * sizeof(Level)))
        levels[walk.start - 1].symmetric = walk.mirrors

    def _weight(self, row: int) -> int:
        edge = self.problem.edge
        on_axis = row >> self.problem.width - 1 if edge == "odd" else 0
        return row.bit_count() * (1 if edge == "empty" else 2) - on_axis

    def _add_conditions(self) -> None:
        walk, problem = self.walk, self.problem
        given = [(0, 0)] * walk.start + list(problem.given or [(0, 0)] * problem.group)
        self._fill(walk, "on", "H", (live for live, _ in given))
        self._fill(walk, "off", "H", (dead for _, dead in given))
        walk.free = len(given)
        walk.last_on = max((i for i, (live, _) in enumerate(given) if live), default=walk.start)
        pairs = [(problem.group // part % problem.group, flip) for part, flip in problem.shorter]
        self._fill(walk, "differences", "q", (number for pair in pairs for number in pair))
        walk.difference_count = len(pairs)

    def _add_step(self, t: int) -> None:
        problem = self.problem
        index = problem.place(0, t)
        step = self._steps[index % problem.period]

        def back(y: int, when: int) -> tuple[int, int]:
            is_flipped = problem.glides and when // problem.period % 2
            return max(index - problem.place(y, when), 0), is_flipped << problem.width

        step.result, step.result_flip = back(-1, t + 1)
        step.back1, step.flip1 = back(0, t - 1)
        step.back2, step.flip2 = back(0, t - 2)
        step.back3, step.flip3 = back(0, t - 3)

    def _add_half(self, half: Any, side: int) -> None:
        """The right half is held mirrored, so that each begins at its edge."""
        problem, reverse = self.problem, self._reverse
        size, words = problem.size(side), problem.words(side)
        half.size, half.side, half.words = size, side, words
        edge, rows = problem.edge if side else "empty", range(2 << size)
        half.spill = edge in ("empty", "gutter")
        turned = [entry & 0o222 | entry >> 2 & 0o111 | entry << 2 & 0o444 for entry in range(512)]
        self._fill(half, "rule", "B", (problem.rule[e] for e in (turned if side else range(512))))
        beyond = {"empty": (0, 0), "odd": (0, 2), "even": (0, 1), "gutter": (1, 0)}[edge]
        outer = (row << 2 | bool(row & beyond[1]) << 1 | bool(row & beyond[0]) for row in rows)
        self._fill(half, "outer", "H", outer)
        as_held = [range(len(reverse)), reverse][:: -1 if side else 1]
        self._fill(half, "of_row", "B", (row & rows[-1] for each in as_held for row in each))
        self._fill(half, "in_row", "H", (as_held[0][row] for row in rows))
        seams = (0, 2, 1, 3) if side else (0, 1, 2, 3)
        rests = [row % (1 << size - 1) for row in rows]
        bits = [64 * (rests[r] // 16) + 16 * seams[r >> size - 1] + rests[r] % 16 for r in rows]
        self._fill(half, "bit", "B", bits)
        of_bit = self._zeros(half, "of_bit", "B", 64 * words)
        for row, bit in enumerate(bits):
            of_bit[bit] = row
        pairs = len(rows) ** 2
        self._zeros(half, "next", "B", pairs * len(rows))
        self._zeros(half, "below", "i", pairs << size)
        self._zeros(half, "results", "q", pairs * words)
        self._zeros(half, "single", "i", len(rows) + 1)
        self._zeros(half, "sets", "q", ((pairs << size) + len(rows) + 3) * words)
        self._zeros(half, "interned", "i", layout.INTERNED)

    def _fill(self, owner: Any, name: str, code: Any, values: Iterable[int]) -> None:
        items = array(code, values)
        self._zeros(owner, name, code, len(items))[: len(items)] = items

    def _zeros(self, owner: Any, name: str, code: Any, count: int) -> memoryview:
        pages = mmap.mmap(-1, max(count, 1) * array(code).itemsize, flags=mmap.MAP_PRIVATE)
        setattr(owner, name, addressof(c_char.from_buffer(pages)))
        view: memoryview = memoryview(pages).cast(code)
        self._held[addressof(owner), name] = view
        return view
