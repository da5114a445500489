"""Every answer of a tiny query of any kind, in plain Python, by trying every start.

This follows the manual word for word, and shares only the tables of rules with the product.
"""

from itertools import product

from brute_force import GROUPS, MAPS, outcome


def next_state(rule, read, x, y):
    cells = [read(x + dx, y + dy) for dx, dy in (*rule.neighbourhood, (0, 0))]
    alive = [int(state == 1) for state in cells]
    lives = outcome(rule, alive[:-1], alive[-1])
    if cells[-1] <= 1 and lives:
        return 1
    return (cells[-1] + 1) % rule.states if cells[-1] else 0


def rectangle(width, height, margin=0):
    return [(x, y) for y in range(-margin, height + margin) for x in range(-margin, width + margin)]


class Space:
    """A box, with its copies at each of `periods` and their sums, and the runs that stay in it."""

    REACH = 24

    def __init__(self, rule, width, height, periods, generations):
        self.rule, self.width, self.height, self.periods = rule, width, height, periods
        self.cycle = (0,) if len(periods) == 2 else rule.backgrounds
        self.box = rectangle(width, height)
        self.index = {}
        for counts in product(range(-self.REACH, self.REACH + 1), repeat=len(periods)):
            dx, dy = (sum(n * v[k] for n, v in zip(counts, periods, strict=True)) for k in (0, 1))
            self.index |= {(x + dx, y + dy): i for i, (x, y) in enumerate(self.box)}
        ring = [cell for cell in rectangle(width, height, rule.range) if cell not in self.index]
        self.runs = [[[start] for start in product(range(rule.states), repeat=len(self.box))]]
        for t in range(generations - 1):
            self.runs.append([])
            for run in self.runs[t]:
                read = self.reader(run[t], t)
                if all(next_state(rule, read, *cell) == self.background(t + 1) for cell in ring):
                    later = tuple(next_state(rule, read, *cell) for cell in self.box)
                    self.runs[-1].append([*run, later])

    def background(self, t):
        return self.cycle[t % len(self.cycle)]

    def reader(self, states, t):
        index, background = self.index, self.background(t)
        return lambda x, y: states[index[x, y]] if (x, y) in index else background

    def repeating(self, period, dx, dy, transform):
        """The non-empty runs whose generation `period` is their start, moved."""
        cells = rectangle(self.width, self.height, self.rule.range)
        cells += [(x - dx, y - dy) for x, y in self.box]
        images = [MAPS[transform](x + dx, y + dy, self.width, self.height) for x, y in cells]
        for run in self.runs[period - 1]:
            first, last = self.reader(run[0], 0), self.reader(run[-1], period - 1)
            if set(run[0]) != {self.cycle[0]} and all(
                next_state(self.rule, last, *cell) == first(*image)
                for cell, image in zip(cells, images, strict=True)
            ):
                yield run

    def history(self, run, query):
        """The state at any (x, y, t), past or future."""
        size = self.width, self.height
        forward = MAPS[query.transform]

        def state(x, y, t):
            while t >= query.period:
                (x, y), t = forward(x + query.dx, y + query.dy, *size), t - query.period
            while t < 0:
                for _ in range(3):  # every map is the identity after four turns
                    x, y = forward(x, y, *size)
                x, y, t = x - query.dx, y - query.dy, t + query.period
            return self.reader(run[t], t)(x, y)

        return state

    def answers(self, query, runs):
        """Of the repeating runs, each answer as bytes -> (population, object)."""
        found = {}
        for run in runs:
            state = self.history(run, query)
            phases = run[:: len(self.cycle)]
            if (
                self._is_symmetric(state, query)
                and (query.subperiods or not self._is_shorter(phases, query.transform))
                and all(state(x, y, t) == known for x, y, t, known in query.known)
                and all(holds(c.data(), state, self, query.period) for c in query.constraints)
            ):
                sizes = [cells.count(int(not self.background(t))) for t, cells in enumerate(run)]
                chosen = query.population_generation
                size = min(sizes) if chosen is None else sizes[chosen]
                maps = [str(m) for m in query.parsed_rule.symmetries if self.keeps(str(m))]
                if query.min_population <= size <= (query.max_population or 99):
                    form = min(self._form(phase, name) for phase in phases for name in maps)
                    found[bytes(sum(run, ()))] = size, form
        return found

    def keeps(self, name):
        return all(self.index.get(MAPS[name](*period, 1, 1)) == 0 for period in self.periods)

    def _is_symmetric(self, state, query):
        cells = rectangle(self.width, self.height, self.rule.range)
        return all(
            state(x, y, t) == state(*MAPS[name](x, y, self.width, self.height), t)
            for name in GROUPS[query.symmetry][1:]
            for t in range(query.period + 1)
            for x, y in cells
        )

    def _is_shorter(self, phases, transform):
        powers = {"R90": GROUPS["C4"], "R270": GROUPS["C4"]}.get(transform, ["Id", transform])
        starts = {self._form(phases[0], name) for name in powers} if phases[1:] else ()
        return any(self._form(phase, "Id") in starts for phase in phases[1:])

    def _form(self, states, name):
        """The least of the views from each occupied cell, so the same for any shift."""
        read, near = self.reader(states, 0), rectangle(1, 1, max(self.width, self.height) + 1)
        offsets = [MAPS[name](x, y, 1, 1) for x, y in near]
        views = (
            bytes(read(x + u, y + v) for u, v in offsets)
            for x, y in self.box
            if read(x, y) != self.cycle[0]
        )
        return min(views, default=b"")


def region_of(region, width, height):
    box = set(rectangle(width, height))
    if isinstance(region, list):
        return set().union(*(region_of(part, width, height) for part in region))
    cells = set(rectangle(width, height, 9))
    for shape, value in region.items():
        if shape == "rectangle":
            cells &= {(x + value[0], y + value[1]) for x, y in rectangle(*value[2:])}
        elif shape == "cells":
            cells &= set(map(tuple, value))
        elif shape == "not":
            cells &= box - region_of(value, width, height)
        elif shape == "picture":
            left, top = region.get("at", (0, 0))
            drawn = rectangle(len(value[0]), len(value))
            cells &= {(x + left, y + top) for x, y in drawn if value[y][x] == "O"}
        elif shape != "at":
            a, b = {"rows": (0, 1), "columns": (1, 0), "diagonals": (1, -1)}.get(shape, (1, 1))
            cells &= {(x, y) for x, y in box if a * x + b * y in numbers_of(value)}
    return cells


def numbers_of(value):
    if isinstance(value, dict):
        return list(range(value["from"], value["to"] + 1))
    return sorted(set(value)) if isinstance(value, list) else [value]


def holds(table, state, space, period):
    """Whether a constraint holds of a periodic history."""
    kind, width, height = table["type"], space.width, space.height
    box = set(space.box)
    cells = region_of(table["region"], width, height) if "region" in table else box
    default = {"picture": 1, "stable": period + 1, "changes": period + 1}.get(kind, period)
    times = numbers_of(table.get("generations", list(range(default))))
    if "cell" in table:
        cells, times = {tuple(table["cell"][:2])}, table["cell"][2:]
    low, high = table.get("min", 0), table.get("max", 999)
    if kind == "state":
        named = [{"dead": 0, "alive": 1, "empty": space.background(t)} for t in range(period + 1)]
        due = table["state"]
        return all(state(*c, t) == named[t].get(due, due) for c in cells for t in times)
    if kind == "picture":
        (left, top), rows = table["at"], table["picture"]
        return all(
            rows[y][x] in ("?", ".O23"[state(x + left, y + top, t)])
            for x, y in rectangle(len(rows[0]), len(rows))
            for t in times
        )
    if kind in ("equal", "differ"):
        everywhere = table.get("where") == "everywhere"
        if not (everywhere or "region" in table or "cell" in table):
            cells = rectangle(width, height, 6)
        same = [
            state(*c, t) == state(*_image(table, *c, t, width, height))
            for c in cells
            for t in times
        ]
        return all(same) if kind == "equal" else not any(same) if everywhere else not all(same)
    if kind == "population":
        each = [sum(state(*c, t) == (not space.background(t)) for c in cells & box) for t in times]
        return all(low <= n <= high for n in ([sum(each)] if table["over"] == "total" else each))
    if kind == "changes":
        steps = [times[k : k + 2] for k in range(len(times) - 1)]
        return all(
            low <= sum(len({state(*c, t) for t in span}) > 1 for c in cells & box) <= high
            for span in (steps if table["over"] == "each" else [times])
        )
    if kind == "stable":
        return all(len({state(*c, t) for t in times}) == 1 for c in cells)
    if kind == "period":
        return all(state(*c, t) == state(*c, t + table["period"]) for c in cells for t in times)
    for cell in cells:
        life = [state(*cell, t) for t in times]
        idle = life == [*map(space.background, times)] or (table["stator"] and len(set(life)) == 1)
        if not idle and any(life[k:] + life[:k] == life for k in range(1, period)):
            return False
    return True


def _image(table, x, y, t, width, height):
    if "other" in table:
        return table["other"]
    left, top = table["map"].get("centre", ((width - 1) / 2, (height - 1) / 2))
    dx, dy, later = table["map"]["shift"]
    u, v = MAPS[table["map"]["transform"]](x - left, y - top, 1, 1)
    return int(u + left + dx), int(v + top + dy), t + later


def ancestors(rule, target, generations, margin):
    """Each history as bytes -> the population of its start. A margin of None is a free outside."""
    free, margin = margin is None, generations * rule.range if margin is None else margin
    width, height = len(target[0]), len(target)
    box = rectangle(width, height, margin)
    given = {(x, y): target[y][x] for x, y in rectangle(width, height) if target[y][x] is not None}
    areas = [set(box)] * generations + [set(rectangle(width, height))]
    if free:
        areas = [set(given)]
        for _ in range(generations):
            offsets = (*rule.neighbourhood, (0, 0))
            areas.insert(0, {(x + dx, y + dy) for x, y in areas[0] for dx, dy in offsets})
    found = {}
    for start in product(range(rule.states), repeat=len(areas[0])):
        history = [dict(zip(areas[0], start, strict=True))]
        for t, area in enumerate(areas[1:]):
            cells, empty = history[-1], rule.background(t)

            def read(x, y, cells=cells, empty=empty):
                return cells.get((x, y), empty)

            around = () if free else (c for c in rectangle(width, height, margin + rule.range))
            if any(
                next_state(rule, read, *c) != rule.background(t + 1)
                for c in around
                if c not in area
            ):
                break
            history.append({cell: next_state(rule, read, *cell) for cell in area})
        else:
            if given.items() <= history[-1].items():
                blank = [0 if free else rule.background(t) for t in range(len(history))]
                key = bytes(cells.get(c, blank[t]) for t, cells in enumerate(history) for c in box)
                found[key] = start.count(int(not blank[0]))
    return found


def fillings(rule, grid, tile):
    """Each way to fill in `grid[t][y][x]`, as a function of (x, y, t)."""
    width, height = len(grid[0][0]), len(grid[0])

    def token(x, y, t):
        if 0 <= x < width and 0 <= y < height:
            return grid[t][y][x], (x, y, t)
        x, y, t = x % len(tile[0][0]), y % len(tile[0]), t % len(tile)
        return tile[t][y][x], ("tile", x, y, t)

    def literal(x, y, t):
        word, place = token(x, y, t)
        name, negated = word.strip("-'"), word.startswith("-")
        return place if name == "*" else name, negated

    def value(values, x, y, t):
        name, negated = literal(x, y, t)
        return values[name] ^ negated

    def extend(values, sites):
        """Give each unknown both values as it is met, and drop what breaks the rule."""
        for k, (x, y, t) in enumerate(sites):
            if (name := literal(x, y, t)[0]) not in values:
                for bit in (0, 1):
                    yield from extend({**values, name: bit}, sites[k:])
                return
            in_ring = min(x, y) >= -rule.range and max(x - width, y - height) < rule.range
            if t and in_ring and not token(x, y, t)[0].endswith("'"):
                due = next_state(rule, lambda u, v, t=t: value(values, u, v, t - 1), x, y)
                if due != value(values, x, y, t):
                    return
        yield lambda x, y, t: value(values, x, y, t)

    cells = rectangle(width, height, 2 * rule.range)
    sites = [(*cell, t) for t in range(len(grid)) for cell in cells]
    return extend({"0": 0, "1": 1}, sites)
