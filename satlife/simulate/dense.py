"""Stepping of whole arrays, straight from the rule's table. Leading axes are a batch."""

from __future__ import annotations

import numpy as np

from satlife.pattern import Cells
from satlife.rules import ALIVE, DEAD, Rule


def step_interior(cells: Cells, rule: Rule) -> Cells:
    """The next generation of every cell that has all its neighbours: one less on each side."""
    height, width = cells.shape[-2] - 2, cells.shape[-1] - 2
    alive = (cells == ALIVE).astype(np.uint16)
    index = np.zeros((*cells.shape[:-2], height, width), np.uint16)
    for bit, (dx, dy) in enumerate((*rule.neighbourhood, (0, 0))):
        index |= alive[..., 1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width] << bit
    lives: Cells = np.frombuffer(rule.table, np.uint8)[index]
    if rule.states == 2:
        return lives
    now = cells[..., 1:-1, 1:-1]
    aged = np.where((now == DEAD) | (now == rule.states - 1), DEAD, now + 1)
    return np.where((now <= ALIVE) & (lives == 1), ALIVE, aged).astype(np.uint8)


def padded(cells: Cells, margin: int, background: int) -> Cells:
    *batch, height, width = cells.shape
    plane = np.full((*batch, height + 2 * margin, width + 2 * margin), background, np.uint8)
    plane[..., margin : margin + height, margin : margin + width] = cells
    return plane


def step_growing(cells: Cells, rule: Rule, background: int) -> Cells:
    """The next generation on the unbounded plane: one more on each side."""
    return step_interior(padded(cells, 2, background), rule)
