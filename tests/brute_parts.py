"""What is composite, and what a rotor is, from the definitions in docs/lists.md, cell by cell.
This shares only the rule's table with the product."""

from itertools import combinations, product

from brute_force import MAPS, outcome


class World:
    """A query's plane, or its torus doubled each way. A generation is {(x, y): state}."""

    def __init__(self, query, doubled=True):
        self.query, self.rule, self.cycle = query, query.parsed_rule, query.backgrounds
        self.times = 2 if doubled else 1
        self.grid = type(query.topology)(*(self.times * each for each in query.topology))

    def start(self, cells):
        shifts = [(0, 0)]
        for dx, dy in self.query.topology.periods * (self.times - 1):
            shifts += [(x + dx, y + dy) for x, y in shifts]
        return {
            self.grid.fold(x + dx, y + dy): state
            for y, row in enumerate(cells.tolist())
            for x, state in enumerate(row)
            for dx, dy in shifts
            if state != self.cycle[0]
        }

    def around(self, cell, sign=1):
        x, y = cell
        offsets = [*self.rule.neighbourhood, (0, 0)]
        return [self.grid.fold(x + sign * dx, y + sign * dy) for dx, dy in offsets]

    def step(self, cells, t):
        empty, following = self.cycle[t % len(self.cycle)], {}
        for cell in {seer for each in cells for seer in self.around(each, -1)}:
            states = [cells.get(each, empty) for each in self.around(cell)]
            lives = outcome(self.rule, [int(s == 1) for s in states[:-1]], int(states[-1] == 1))
            own = states[-1]
            state = 1 if lives and own <= 1 else own and (own + 1) % self.rule.states
            if state != self.cycle[(t + 1) % len(self.cycle)]:
                following[cell] = state
        return following

    def repeated(self, cells):
        """Generation P, as the cells of generation 0 that it repeats."""
        query = self.query
        turn = MAPS[query.transform]
        return frozenset(
            self.grid.fold(*turn(x + query.dx, y + query.dy, query.width, query.height))
            for x, y in cells
        )

    def touch(self, one, other):
        return any(
            near in other for cell in one for sign in (1, -1) for near in self.around(cell, sign)
        )

    def islands(self, cells):
        islands = []
        for cell in cells:
            near = [island for island in islands if self.touch([cell], island)]
            islands = [i for i in islands if i not in near] + [{cell}.union(*near)]
        return islands


def partitions(items):
    if not items:
        yield []
        return
    for rest in partitions(items[1:]):
        yield [items[0], *rest]
        for i, group in enumerate(rest):
            yield [*rest[:i], items[0] | group, *rest[i + 1 :]]


def is_composite(query, cells):
    world = World(query)
    start = world.start(cells)
    return any(
        len(groups) > 1 and _run_apart(world, start, groups)
        for groups in partitions(world.islands(start))
    )


def _run_apart(world, whole, groups):
    parts = [{cell: whole[cell] for cell in group} for group in groups]
    for t in range(world.query.period):
        whole, parts = world.step(whole, t), [world.step(part, t) for part in parts]
        if any(world.touch(*pair) for pair in combinations(parts, 2)):
            return False
        if whole != {cell: state for part in parts for cell, state in part.items()}:
            return False
    return set(map(world.repeated, parts)) == set(map(frozenset, groups))


def rotor(query, cells):
    """The same for any place, orientation and phase."""
    world = World(query, doubled=False)
    history = [world.start(cells)]
    for t in range(4 * query.period - 1):
        history.append(world.step(history[-1], t))
    cycle, states = query.backgrounds, query.parsed_rule.states
    digits = {
        cell: [
            (now.get(cell, empty) - empty) % states
            for now, empty in zip(history, cycle * len(history), strict=False)
        ]
        for cell in set().union(*history)
    }
    changing = {cell: each for cell, each in digits.items() if len(set(each)) > 1}
    turns = [MAPS[str(t)] for t in query.parsed_rule.symmetries if query.topology.is_kept_by(t)]
    return min(
        (
            tuple(
                sorted(
                    (world.grid.fold(*turn(x - left, y - top, 1, 1)), *each[t:], *each[:t])
                    for (x, y), each in changing.items()
                )
            )
            for turn, (left, top), t in product(turns, changing, range(0, query.period, len(cycle)))
        ),
        default=(),
    )
