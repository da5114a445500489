"""Golly's macrocell format: a quadtree, one node a line, children first."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from satlife.errors import quoted
from satlife.formats.drawing import LATEST_GENERATION, Drawing, LineError, bounded, check_count
from satlife.pattern import FARTHEST

_LEAF = re.compile(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?")
_NODE = re.compile(r"[0-9]{1,3}(?:\s+[0-9]{1,9}){4}")


class _Node(NamedTuple):
    """A square of side 2**level. Its parts lie at (x, y) from its top-left cell that is drawn."""

    level: int
    cells: int
    left: int
    top: int
    size: int  # the longer side of its bounding box, or more
    # (x, y, an earlier node's number), or in a leaf (x, y, -state)
    parts: list[tuple[int, int, int]]


def parse_macrocell(lines: list[str], start: int) -> Drawing:
    """The pattern in lines that begin with `[M2]`. `start` lines came before these."""
    drawing, nodes = Drawing(start + 1), [_Node(0, 0, 0, 0, 0, [])]
    for number, line in enumerate(map(str.strip, lines[1:]), start + 2):
        if line.startswith("#R"):
            drawing.rule = line[2:].strip()
        elif generation := re.fullmatch(r"#G\s*([0-9]+)", line):
            drawing.generation = bounded(generation[1], "generation", number, LATEST_GENERATION)
        elif line.startswith("#FRAME"):
            raise LineError(number, "it holds a timeline; save one generation of it in Golly")
        elif not line or line.startswith("#"):
            continue
        elif _LEAF.fullmatch(line):
            rows = enumerate(line.split("$"))
            marks = [(x, y, -1) for y, row in rows for x, mark in enumerate(row) if mark == "*"]
            nodes.append(_node(3, marks, nodes))
        elif _NODE.fullmatch(line):
            nodes.append(_branch(*map(int, line.split()), nodes=nodes, number=number))
        elif not re.search("[A-Za-z]{2}", line):
            raise LineError(number, f"{quoted(line, 40)} is not a node of a macrocell file")
    _draw(drawing, nodes)
    return drawing


def _branch(level: int, *children: int, nodes: list[_Node], number: int) -> _Node:
    if level == 1:
        sound, children = max(children) < 256, tuple(-state for state in children)
    else:
        sound = all(n < len(nodes) and nodes[n].level == level - 1 for n in children if n)
    if not sound or not level:
        raise LineError(number, "the quarters of this node are not earlier nodes of half its side")
    half = 1 << (level - 1)
    parts = [(i % 2 * half, i // 2 * half, child) for i, child in enumerate(children) if child]
    return _node(level, parts, nodes)


def _node(level: int, parts: list[tuple[int, int, int]], nodes: list[_Node]) -> _Node:
    cell = _Node(0, 1, 0, 0, 1, [])
    pairs = ((part, nodes[part[2]] if part[2] > 0 else cell) for part in parts)
    full = [(x + node.left, y + node.top, n, node) for (x, y, n), node in pairs if node.cells]
    left = min((x for x, *_ in full), default=0)
    top = min((y for _, y, *_ in full), default=0)
    size = max((max(x - left, y - top) + node.size for x, y, _, node in full), default=0)
    cells = sum(node.cells for *_, node in full)
    return _Node(level, cells, left, top, size, [(x - left, y - top, n) for x, y, n, _ in full])


def _draw(drawing: Drawing, nodes: list[_Node]) -> None:
    """A few lines can stand for any number of cells, so the limits come before the unfolding."""
    root, line = nodes[-1], drawing.line
    used = {n for node in nodes for _, _, n in node.parts}
    if len(nodes) == 1 and drawing.rule is None:
        raise LineError(line, "no cells follow the header; is the file cut short?")
    if any(node.cells and n not in used for n, node in enumerate(nodes[:-1])):
        raise LineError(line, "the last node does not hold all the others; is the file cut short?")
    if len({node.level for node in nodes if node.parts and node.parts[0][2] < 0}) > 1:
        raise LineError(line, "it mixes the leaves of two-state and of multi-state files")
    check_count(root.cells, line)
    if not root.cells:
        return
    # Golly has the top-left cell of the root's south-east quarter at (0, 1).
    half = 1 << (root.level - 1)
    left, top = root.left - half, root.top - half + 1
    if max(root.size, abs(left), abs(top)) > 2 * FARTHEST:
        raise LineError(line, f"the pattern reaches past x or y = {FARTHEST:,}; use Golly for it")
    counts = np.array([len(node.parts) for node in nodes])
    firsts = counts.cumsum() - counts
    table = np.array([part for node in nodes for part in node.parts], np.int32)
    parts = np.array([(0, 0, len(nodes) - 1)], np.int32)
    while parts[0, 2] > 0:
        each = counts[parts[:, 2]]
        chosen = (firsts[parts[:, 2]] - each.cumsum() + each).repeat(each) + np.arange(each.sum())
        parts[:, 2] = 0
        parts = parts.repeat(each, axis=0) + table[chosen]
    drawing.left, drawing.top, drawing.is_placed = left, top, True
    drawing.draw_cells(parts[:, 0], parts[:, 1], -parts[:, 2], line)
