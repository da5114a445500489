"""Tiny ShipQueries. Few rules have ships so small, so the rule is made to fit a random one."""

from base64 import b64encode
from contextlib import suppress
from itertools import product
from math import gcd

import numpy as np

from satlife import InputError, ShipQuery

BLOCK = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)]
DIRECTIONS = "orthogonal", "diagonal", "oblique"
FAMILIES = "two states", "Generations", "B0", "B0 and S8", "B0 Generations"


def random_ship(rng, direction, family):
    """Its rule has a ship, or a front whose body repeats for ever; the width may be too small."""
    while True:
        states = rng.choice([3, 3, 4]) if family == "Generations" else 2 + ("B0 G" in family)
        cycle = {"B0": (0, 1), "B0 and S8": (1,), "B0 Generations": (0, 1, 2)}.get(family, (0,))
        period = rng.choice([p for p in (1, 2, 2, 2, 3, 3, 4) if p % len(cycle) == 0])
        period = rng.choice([3, 4]) if direction == "oblique" and len(cycle) == 1 else period
        dy = 2 if direction == "oblique" else rng.choice([1, 1, 2])
        dx = {"orthogonal": 0, "diagonal": dy, "oblique": 1}[direction]
        symmetry = rng.choice(["asymmetric", "odd", "even", "gutter", "glide", "glide"])
        width = rng.randint(1, 2 + (period < 3)) + (symmetry in ("asymmetric", "glide"))
        symmetry = "asymmetric" if direction == "oblique" else symmetry
        with suppress(InputError):
            shape = ShipQuery(f"({dy},{dx})c/{period}", width, symmetry, subperiods=True)
            endless = rng.random() < 0.5
            tables = (_fitting(rng, shape, states, cycle, endless) for _ in range(60))
            if table := next(filter(None, tables), None):
                return _turned(rng, shape, table, states)


def _fitting(rng, shape, states, cycle, endless):
    """The entries of a rule in which random cells fly, or None if they contradict each other."""
    (period, dx, dy), full = shape.motion, shape.strip.width
    a, b = dx // gcd(dx, dy), dy // gcd(dx, dy)

    density = rng.choice([0.3, 0.5, 0.8])

    def chosen(rows):
        inside = product(range(period), rows, range(full))
        return {(i - (-a * y // b), y, t) for t, y, i in inside if rng.random() < density}

    cells, length = chosen(range(2)), b * rng.randint(1, 2)
    if endless:
        body = chosen(range(2, 2 + length))
        cells |= {
            (x + n * length * a // b, y + n * length, t) for x, y, t in body for n in range(14)
        }
    if shape.symmetry == "glide":
        cells = {cell for cell in cells if 2 * cell[2] < period}
        shift = (full - 1 - dx) // 2, (full - 1 + dx) // 2
        cells |= {
            (
                *((y + shift[0], x - shift[1]) if dx else (full - 1 - x, y - dy // 2)),
                t + period // 2,
            )
            for x, y, t in cells
        }
    elif shape.symmetry != "asymmetric":
        images = {
            (x, y, t): (y + full // 2, x - full // 2, t) if dx else (full - 1 - x, y, t)
            for x, y, t in cells
        }
        cells = {
            c
            for pair in images.items()
            for c in pair
            if shape.symmetry != "gutter" or pair[0] != pair[1]
        }

    def is_alive(x, y, t):
        cell = x + t // period * dx, y + t // period * dy, t % period
        return (cell in cells) != (cycle[t % len(cycle)] == 1)

    table = {
        (c == 1,) * 9: after == 1
        for c, after in zip(cycle, cycle[1:] + cycle, strict=False)
        if c < 2
    }
    near = {(x + u, y + v, t) for x, y, t in cells for u, v in BLOCK}
    near |= {
        (x - (t - k) // period * -dx, y - (t - k) // period * -dy, (t - k) % period)
        for x, y, t in cells
        for k in (1, 1 - states, 2 - states)
    }
    for x, y, t in near:
        if y > 6 + 2 * length:
            continue
        block, lives = tuple(is_alive(x + u, y + v, t) for u, v in BLOCK), is_alive(x, y, t + 1)
        if not block[4] and any(is_alive(x, y, t - age) for age in range(1, states - 1)):
            if lives:
                return None
            continue
        for each in _images(shape, block):
            if table.setdefault(each, lives) != lives:
                return None
    return table if cells else None


def _images(shape, block):
    mirrors = [shape.mirror] * (shape.symmetry != "asymmetric")
    return [block, *(tuple(block[BLOCK.index(m(*cell))] for cell in BLOCK) for m in mirrors)]


def _turned(rng, shape, table, states):
    """With the other entries drawn by lot, and the whole seen from any side."""
    chance, solid = rng.choice([0.1, 0.3, 0.5]), table.get((True,) * 9, False)
    for block in product((False, True), repeat=9):
        lives = rng.random() < chance if sum(block) in range(2, 8) else solid and sum(block) > 2
        for each in _images(shape, block):
            table.setdefault(each, lives)
    (period, dx, dy), signs, swap = (
        shape.motion,
        rng.choices([1, 1, 1, -1], k=2),
        rng.random() < 0.2,
    )

    def turn(x, y):
        return (x * signs[0], y * signs[1])[:: -1 if swap else 1]

    blocks = product((False, True), repeat=9)
    bits = [table[tuple(block[BLOCK.index(turn(*cell))] for cell in BLOCK)] for block in blocks]
    rule = "MAP" + b64encode(np.packbits(bits).tobytes()).decode().rstrip("=")
    return ShipQuery(
        "({1},{0})c/{2}".format(*turn(dx, dy), period),
        shape.width - (rng.random() < 0.2),
        shape.symmetry,
        rule=rule + f"/{states}" * (states > 2),
        subperiods=rng.random() < 0.3,
    )
