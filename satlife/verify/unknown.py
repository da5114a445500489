"""Which rules of a range a history works in."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from satlife.pattern import Cells
from satlife.query import BaseQuery, GridQuery, ParentQuery, Query
from satlife.rules import Rule
from satlife.rules.notation import rule_from_table
from satlife.rules.unknown import RuleRange
from satlife.simulate.dense import padded
from satlife.verify.answer import require
from satlife.verify.grid import filled_in, stepped_cells
from satlife.verify.parent import light_cone
from satlife.verify.wrapped import read_plane, window


def rules_of_history(query: BaseQuery, rules: RuleRange, cells: Cells) -> tuple[Rule, Rule]:
    """The least and the greatest, for one answer as `cells[0, generation, y, x]`.

    Each transition that the history uses is settled by it, and the rest stay open.
    """
    before, after, obeys = _steps(query, cells)
    height, width = after.shape[-2:]
    entries = sum(
        before[:, 1 + dy :, 1 + dx :][:, :height, :width].astype(np.int64) << bit
        for bit, (dx, dy) in enumerate((*rules.neighbourhood, (0, 0)))
    )
    transitions = np.array(rules.transitions)
    on, off = (np.isin(transitions, transitions[entries][obeys & (after == s)]) for s in (1, 0))
    least = np.frombuffer(rules.table, np.uint8) | on
    greatest = np.frombuffer(rules.greatest, np.uint8) & ~off
    require(least <= greatest, "no rule of the range has its history")
    return (
        rule_from_table(least.tobytes(), rules.neighbourhood),
        rule_from_table(greatest.tobytes(), rules.neighbourhood),
    )


def _steps(query: BaseQuery, cells: Cells) -> tuple[Cells, Cells, NDArray[np.bool_]]:
    """Generations with two rings round the box, the next ones with one, and which cells count."""
    everywhere = np.ones((), bool)
    if isinstance(query, GridQuery):
        planes = filled_in(query, cells).planes(2)[0]
        return planes[:-1], planes[1:, 1:-1, 1:-1], stepped_cells(query)
    if isinstance(query, ParentQuery):
        shape = query.generations + 1, query.height, query.width
        require(cells.shape[1:] == shape, "it is not the size of the box")
        cycle = query.backgrounds
        planes = np.array([padded(p, 2, cycle[t % len(cycle)]) for t, p in enumerate(cells[0])])
        if query.is_free:
            everywhere = np.pad(light_cone(query)[1:], ((0, 0), (1, 1), (1, 1)))
        return planes[:-1], planes[1:, 1:-1, 1:-1], everywhere
    assert isinstance(query, Query)
    shape = query.period, query.height, query.width
    require(cells.shape[1:] == shape, "it is not the size of the box")
    x, y = window(query, 2)
    generations = [read_plane(query, cells, x, y, t) for t in range(query.period)]
    planes = np.concatenate([*generations, read_plane(query, cells, *query.repeat(x, y), 0)])
    return planes[:-1], planes[1:, 1:-1, 1:-1], everywhere
