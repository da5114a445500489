"""Every answer of a tiny query, by trying every start. This shares only the rule's table with the
product, and follows the definitions word for word."""

from itertools import product

import numpy as np

MAPS = {
    "Id": lambda x, y, w, h: (x, y),
    "R90": lambda x, y, w, h: (y, w - 1 - x),
    "R180": lambda x, y, w, h: (w - 1 - x, h - 1 - y),
    "R270": lambda x, y, w, h: (h - 1 - y, x),
    "F-": lambda x, y, w, h: (x, h - 1 - y),
    "F|": lambda x, y, w, h: (w - 1 - x, y),
    "F\\": lambda x, y, w, h: (y, x),
    "F/": lambda x, y, w, h: (h - 1 - y, w - 1 - x),
}
GROUPS = {
    "C1": ["Id"],
    "C2": ["Id", "R180"],
    "C4": ["Id", "R90", "R180", "R270"],
    "D2-": ["Id", "F-"],
    "D2|": ["Id", "F|"],
    "D2\\": ["Id", "F\\"],
    "D2/": ["Id", "F/"],
    "D4+": ["Id", "F-", "F|", "R180"],
    "D4X": ["Id", "F\\", "F/", "R180"],
    "D8": list(MAPS),
}
MARGIN = 4  # room for generation P to stick out by up to 3, and to be moved by up to 3


def outcome(rule, around, own):
    """Whether a cell is alive next, given which of its neighbours are and whether it is."""
    if rule.range > 1:
        count = sum(each * weight for each, weight in zip(around, rule.weights, strict=True))
        return rule.lives[1 * own, count - rule.lowest]
    index = sum(each << bit for bit, each in enumerate([*around, own]))
    return np.frombuffer(rule.table, np.uint8)[index]


def step(planes, rule):
    """On a torus, which is the plane while the edge is background."""
    alive = (planes == 1).astype(np.int16)
    cells = [*rule.neighbourhood, (0, 0)]
    *around, own = (np.roll(alive, (-dy, -dx), (-2, -1)) for dx, dy in cells)
    lives = outcome(rule, around, own) == 1
    aged = np.where(planes == 0, 0, (planes + 1) % rule.states)
    return np.where(lives & (planes <= 1), 1, aged).astype(np.uint8)


class Universe:
    """The histories of all non-empty starts in a box, for as long as they stay in it."""

    def __init__(self, rule, width, height, band, generations):
        self.rule = rule
        y, x = np.mgrid[-MARGIN : height + MARGIN, -MARGIN : width + MARGIN]
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height) & (abs(x - y) < (band or 99))
        starts = np.array(list(product(range(rule.states), repeat=inside.sum())), np.uint8)
        size = len(rule.neighbourhood)
        background = int(outcome(rule, [0] * size, 0) and outcome(rule, [1] * size, 1))
        history = np.full((len(starts), 1, *x.shape), background, np.uint8)
        history[:, 0, inside] = starts
        self.histories = {}  # period -> [start, generation 0 to period, y, x]
        for period in range(1, generations + 1):
            last = history[:, -1]
            occupied = last != last[:, :1, :1]
            history = history[occupied.any((1, 2)) & ~occupied[:, ~inside].any(1)]
            history = np.concatenate([history, step(history[:, -1:], rule)], axis=1)
            self.histories[period] = history

    def answers(self, query):
        """Generation 0 in the box, as bytes -> (population, object)."""
        history = self.histories[query.period]
        keep = _is_image(history[:, -1], history[:, 0], query, query.transform, query.dx, query.dy)
        history = history[keep]
        for name, t in product(GROUPS[query.symmetry], range(query.period + 1)):
            history = history[_is_image(history[:, t], history[:, t], query, name)]
        for x, y, t, state in query.known:
            history = history[history[:, t, y + MARGIN, x + MARGIN] == state]
        found = {}
        for planes in history:
            phases = [_cells(plane) for plane in planes]
            sizes = [int((plane == (plane[0, 0] == 0)).sum()) for plane in planes[:-1]]
            chosen = query.population_generation
            population = min(sizes) if chosen is None else sizes[chosen]
            same_background = [p for t, p in enumerate(phases[:-1]) if _alike(planes, t)]
            if (
                query.min_population <= population <= (query.max_population or 999)
                and (query.subperiods or not _shorter(same_background, query.transform))
                and not (query.skip_subsymmetry and _more_symmetric(phases, query.symmetry))
            ):
                start = planes[0, MARGIN:-MARGIN, MARGIN:-MARGIN].tobytes()
                found[start] = population, self._object(same_background)
        return found

    def _object(self, phases):
        maps = list(map(str, self.rule.symmetries))
        return min(_cornered(_mapped(phase, name)) for phase in phases for name in maps)


def _alike(planes, t):
    return planes[t, 0, 0] == planes[0, 0, 0]


def _is_image(planes, sources, query, name, dx=0, dy=0):
    """planes(x, y) = sources(T(x + dx, y + dy)) everywhere."""
    y, x = np.indices(planes.shape[1:]) - MARGIN
    u, v = MAPS[name](x + dx, y + dy, query.width, query.height)
    images = sources[:, np.clip(v + MARGIN, 0, len(x) - 1), np.clip(u + MARGIN, 0, len(x[0]) - 1)]
    return (planes == images).all((1, 2))


def _cells(plane):
    return [(int(x), int(y), int(plane[y, x])) for y, x in np.argwhere(plane != plane[0, 0])]


def _mapped(cells, name):
    return [(*MAPS[name](x, y, 0, 0), state) for x, y, state in cells]


def _cornered(cells):
    left, top = min(cell[0] for cell in cells), min(cell[1] for cell in cells)
    return tuple(sorted((x - left, y - top, state) for x, y, state in cells))


def _shorter(phases, transform):
    images = [phases[0]]
    for _ in range(3):
        images.append(_mapped(images[-1], transform))
    return bool(set(map(_cornered, images)) & set(map(_cornered, phases[1:])))


def _more_symmetric(phases, symmetry):
    history = [(x, y, (t, state)) for t, phase in enumerate(phases) for x, y, state in phase]
    others = [name for name in MAPS if name not in GROUPS[symmetry]]
    return any(_cornered(_mapped(history, name)) == _cornered(history) for name in others)
