"""Seeded tiny queries of every kind, most of which have answers."""

import base64
import random
from dataclasses import replace

import numpy as np
from brute_force import GROUPS, MAPS, Universe

from satlife import InputError, Query
from satlife.rules import parse_rule

HENSEL = ["", "ce", "cekain", "cekainyqjr", "cekainyqjrtwz", "cekainyqjr", "cekain", "ce", ""]
HEX_LETTERS = ["", "", "omp", "omp", "omp", "", ""]
FAMILIES = ["moore", "hensel", "hex", "isotropic hex", "von neumann", "map9", "map7", "map5"]
HIGHER_RANGE = "higher range"
LONGEST_PERIOD = 6


def random_rule(rng, family):
    """Births are rarer than survivals, so that more patterns stay in their box."""
    flashing = rng.random() < 0.25
    if family == HIGHER_RANGE:
        return _higher_range(rng, flashing)
    if family.startswith("map"):
        size = int(family[3])
        bits = [rng.random() < (0.1 if n.bit_count() == 1 else 0.3) for n in range(1 << size)]
        if size == 9 and rng.random() < 0.7:
            bits = _with_symmetry(bits, rng.choice(list(MAPS)))
        bits[0] = flashing
        name = "MAP" + base64.b64encode(np.packbits(bits).tobytes()).decode().rstrip("=")
        return name + rng.choice(["", "", "/3"])
    letters = {"hensel": HENSEL, "isotropic hex": HEX_LETTERS}.get(family)
    size, suffix = (6, "H") if "hex" in family else (4, "V") if family == "von neumann" else (8, "")

    def conditions(counts, chance):
        for count in counts:
            if letters and letters[count]:
                if chosen := "".join(c for c in letters[count] if rng.random() < chance):
                    yield f"{count}{chosen}"
            elif rng.random() < chance:
                yield str(count)

    births = "0" * flashing + "".join(conditions(range(2 - flashing, size + 1), 0.45))
    survivals = "".join(conditions(range(size + 1), 0.35))
    states = rng.choice([2, 2, 2, 3, 3, 4])
    return (
        f"B{births}/S{survivals}{suffix}"
        if states == 2
        else f"g{states}b{births}s{survivals}{suffix}"
    )


def _higher_range(rng, flashing):
    custom = "".join(rng.choices("000112489", k=6))
    weighted = "".join(rng.choices("0000011129", k=25))
    shape = rng.choice([*"MNC2BD+X*#HA3", *[f"@{custom}", f"W{weighted}"] * 3])
    reach = rng.choice([2, 2, 3]) if len(shape) == 1 else 2
    plain = parse_rule(f"R{reach},C2,S,B,N{shape}")
    if plain.range == 1:
        return _higher_range(rng, flashing)
    counts = range(plain.lowest + plain.lives.shape[1])
    births = [0] * flashing + [n for n in counts[2 - flashing :] if rng.random() < 0.4]
    s, b = (
        ",".join(map(str, each)) for each in ([n for n in counts if rng.random() < 0.3], births)
    )
    return f"R{reach},C{rng.choice([2, 2, 2, 3, 4])},S{s},B{b},N{shape}"


def _with_symmetry(bits, name):
    def image(index):
        cells = [MAPS[name](k % 3, k // 3, 3, 3) for k in range(9) if index >> k & 1]
        return sum(1 << x + 3 * y for x, y in cells)

    return [bits[min(n, image(n), image(image(n)), image(image(image(n))))] for n in range(512)]


def random_queries(seed, count, family=None):
    """Pairs of a query and its brute-force answers, all for one rule and box."""
    rng = random.Random(seed)
    while True:
        name = random_rule(rng, family or FAMILIES[seed % len(FAMILIES)])
        rule = parse_rule(name)
        boxes = [(3, 3, 0), (3, 3, 2), (3, 2, 0), (2, 3, 0), (4, 2, 0), (2, 4, 0), (2, 2, 0)]
        boxes += [(4, 3, 0), (3, 4, 0), (4, 4, 2), (4, 3, 2), (5, 5, 2), (5, 2, 0), (1, 4, 0)]
        width, height, band = rng.choice(boxes)
        cells = sum(abs(x - y) < (band or 9) for x in range(width) for y in range(height))
        if rule.states**cells > (5000 if family else 20_000) or rule.states**cells < 200:
            continue
        universe = Universe(rule, width, height, band, LONGEST_PERIOD)
        if len(universe.histories[2 * len(rule.backgrounds) if rule.states == 2 else 3]) > 3:
            break
    fixed = {"rule": name, "diagonal_width": band}
    cases = {}
    for _ in range(60 * count):
        try:
            query = Query(width, height, *_motion(rng), **fixed, **_maps(rng))
        except InputError:
            continue
        found = universe.answers(query) if len(universe.histories[query.period]) else {}
        if found and rng.random() < 0.45:
            query = _narrowed(rng, query, rng.choice(list(found)), found)
            found = universe.answers(query)
        plain = query.period == 1 and not (query.dx or query.dy)
        if len(found) < 400 and rng.random() < (0.01 if not found else 0.3 if plain else 1):
            cases[query] = found
        if len(cases) == count:
            break
    return cases.items()


def _motion(rng):
    period = rng.choice([1, 2, 2, 2, 3, 3, 4, 4, 6])
    speed = rng.choice([0, 0, 1, 1, 1, 2, 2, 3])
    dx, dy = rng.choice([(1, 0), (0, 1), (1, 1), (1, -1), (-1, 0), (0, -1), (-1, -1), (-1, 1)])
    return (period, dx * 2, dy) if rng.random() < 0.05 else (period, dx * speed, dy * speed)


def _maps(rng):
    return {
        "symmetry": rng.choice(list(GROUPS)) if rng.random() < 0.4 else "C1",
        "transform": rng.choice(list(MAPS)) if rng.random() < 0.5 else "Id",
        "subperiods": rng.random() < 0.25,
        "skip_subsymmetry": rng.random() < 0.2,
    }


def _narrowed(rng, query, start, found):
    """With known cells or a bound on population, chosen so that some answers are left."""
    if rng.random() < 0.5:
        x, y = rng.randrange(query.width), rng.randrange(query.height)
        known = {(x, y, 0, start[y * query.width + x])}
        if rng.random() < 0.3:
            known = {(x, y, query.period - 1, query.parsed_rule.background(query.period - 1))}
        if rng.random() < 0.4:
            known |= {(query.width - 1 - x, y, t, state) for x, y, t, state in known}
        return replace(query, known=tuple(k for k in known if query.contains(*k[:2])))
    bound = rng.choice(["min_population", "max_population"])
    generation = rng.choice([None, rng.randrange(query.period)])
    return replace(query, **{bound: max(found[start][0], 1)}, population_generation=generation)
