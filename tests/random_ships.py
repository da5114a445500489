"""Tiny ShipQueries. Few rules have ships so small, so the rule is made to fit a random one."""

from base64 import b64encode
from collections import Counter
from contextlib import suppress
from itertools import product
from math import gcd

import numpy as np

from satlife import InputError, ShipQuery

BLOCK = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)]
DIRECTIONS = "orthogonal", "diagonal", "oblique"
FAMILIES = {  # the states, and those that empty space goes through
    "two states": (2, (0,)),
    "three states": (3, (0,)),
    "four states": (4, (0,)),
    "B0": (2, (0, 1)),
    "B0 and S8": (2, (1,)),
    "B0 and three states": (3, (0, 1, 2)),
}


def random_ship(rng, direction, family):
    """Its rule has a ship, or a front whose body repeats for ever; the width may be too small."""
    states, cycle = FAMILIES[family]
    periods = (3, 3, 4) if direction == "oblique" else (1, 2, 2, 2, 3, 3, 4)
    while True:
        period = rng.choice([p for p in periods if p % len(cycle) == 0])
        dy = 2 if direction == "oblique" else rng.choice([1, 1, 2])
        dx = {"orthogonal": 0, "diagonal": dy, "oblique": 1}[direction]
        symmetry = rng.choice(["asymmetric", "odd", "even", "gutter", "glide", "glide"])
        width = rng.randint(1, 2 + (period < 3)) + (symmetry in ("asymmetric", "glide"))
        with suppress(InputError):
            shape = ShipQuery(f"({dy},{dx})c/{period}", width, symmetry)
            if table := _fitted(rng, shape, states, cycle):
                table.setdefault((False,) * 9, True)  # or empty space would not be solid
                return _turned(rng, shape, table, states)


def _fitted(rng, shape, states, cycle):
    """Change random cells until they no longer ask two things of one entry of the rule."""
    (period, dx, dy), body = shape.motion, rng.choice([0, 1, 2])
    a, b = dx // gcd(dx, dy), dy // gcd(dx, dy)
    places = list(product(range(period), range(2 + body * b), range(shape.strip.width)))
    chosen, fewest = {place for place in places if rng.random() < 0.3}, 1000
    for _ in range(100):
        tried = chosen ^ {rng.choice(places)}
        rows = [
            (t, y + n * body * b - dy * t // period, i)
            for t, y, i in tried
            for n in range(9 // body if y > 1 else 1)
        ]
        cells = _symmetric(shape, {(i - (-a * y // b), y, t) for t, y, i in rows})
        if not cells:
            continue
        table, faults = _entries(shape, cells, states, cycle)
        if not faults:
            return table
        if faults <= fewest:
            chosen, fewest = tried, faults
    return None


def _symmetric(shape, cells):
    (period, dx, dy), full = shape.motion, shape.strip.width
    if shape.symmetry == "asymmetric":
        return cells
    later = period // 2 if shape.symmetry == "glide" else 0
    up = dy if later else 0

    def image(x, y, t):
        if dx:
            return y + (full - 1 - up) // 2, x - (full - 1 + up) // 2, t + later
        return full - 1 - x, y - up // 2, t + later

    cells = {cell for cell in cells if cell[2] + later < period}
    cells = {cell for cell in cells if shape.symmetry != "gutter" or image(*cell) != cell}
    return cells | {image(*cell) for cell in cells}


def _entries(shape, cells, states, cycle):
    """What the first rows of the cells ask of the rule, and how often they cannot have it."""
    period, dx, dy = shape.motion
    cells = {(x - n * dx, y - n * dy, t + n * period) for x, y, t in cells for n in (-2, -1, 0, 1)}
    solid = {t: cycle[t % len(cycle)] == 1 for t in range(-2, period + 1)}
    asked = Counter({((solid[t],) * 9, solid[t + 1]): 1000 for t, c in enumerate(cycle) if c < 2})
    faults = 0
    near = {(x + u, y + v, t) for x, y, t in cells if 0 <= t < period for u, v in BLOCK}
    near |= {(x, y, t + age) for x, y, t in cells for age in (-1, *range(1, states - 1))}
    for x, y, t in near:
        if y < 6 and 0 <= t < period:
            block = tuple(((x + u, y + v, t) in cells) != solid[t] for u, v in BLOCK)
            lives = ((x, y, t + 1) in cells) != solid[t + 1]
            ages = range(1, states - 1)
            if not block[4] and any(((x, y, t - n) in cells) != solid[t - n] for n in ages):
                faults += lives
            else:
                asked.update((each, lives) for each in _images(shape, block))
    faults += sum(min(count, asked[block, not lives]) for (block, lives), count in asked.items())
    return dict(asked.keys()), faults


def _images(shape, block):
    if shape.symmetry == "asymmetric":
        return [block]
    order = (0, 3, 6, 1, 4, 7, 2, 5, 8) if shape.motion.dx else (2, 1, 0, 5, 4, 3, 8, 7, 6)
    return [block, tuple(block[i] for i in order)]


def _turned(rng, shape, table, states):
    """With the other entries drawn by lot, and the whole seen from any side."""
    chance = rng.choice([0.1, 0.3, 0.5])
    for block in product((False, True), repeat=9):
        lives = rng.random() < chance
        for each in _images(shape, block):
            table.setdefault(each, lives)
    (period, dx, dy), signs, swap = (
        shape.motion,
        rng.choices([1, 1, 1, -1], k=2),
        rng.random() < 0.2,
    )

    def turn(x, y):
        return (x * signs[0], y * signs[1])[:: -1 if swap else 1]

    order = [BLOCK.index(turn(*cell)) for cell in BLOCK]
    bits = [table[tuple(block[i] for i in order)] for block in product((False, True), repeat=9)]
    rule = "MAP" + b64encode(np.packbits(bits).tobytes()).decode().rstrip("=")
    dx, dy = turn(dx, dy)
    return ShipQuery(
        f"({dy},{dx})c/{period}",
        shape.width - (rng.random() < 0.2),
        shape.symmetry,
        rule=rule + f"/{states}" * (states > 2),
        subperiods=rng.random() < 0.3,
    )
