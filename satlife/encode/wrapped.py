"""What differs when a `find` box wraps. See encodings/lowerings.md."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from satlife.encode.breaking import BITS_COMPARED, FRONT, usable_mirrors, usable_starts
from satlife.encode.exclusions import prime_factors
from satlife.encode.invariance import keeps_constraints
from satlife.encode.moves import against_slide
from satlife.encode.problem import Note, Problem, Sites, Variables
from satlife.encode.scan import Scan
from satlife.geometry import Motion, Transform
from satlife.query import Query
from satlife.query.wrap import Wrap
from satlife.sat.cnf.comparators import differ_somewhere, no_smaller

SHIFTS = "canonical shift"

# The images are many, so they share a number of bits to compare.
_MOST_IMAGES = 1024
_BITS_IN_ALL = 8192
_FEWEST_BITS = 16


def wrapped_problem(query: Query, wrap: Wrap, order: str) -> tuple[Problem, np.ndarray]:
    """A problem whose margin is tied to the opposite edges, and which sites are not such copies."""
    if order == "automatic":
        # A scan along a wrapped axis must carry its first lines until it meets them again.
        rows, columns = wrap.width * (1 + wrap.in_y), wrap.height * (1 + wrap.in_x)
        order = "row" if rows <= columns else "column"
    scan = Scan(order, query.width, query.height, query.dx < 0, query.dy < 0)
    # No step reads the third ring, so its corner can stand for all that is far from the box.
    problem = Problem(query.parsed_rule, scan, query.period + 1, 3, query.backgrounds)
    problem.fold = lambda x, y: _nearest(wrap, x, y)
    sites, homes = np.arange(len(problem.t)), problem.sites(problem.x, problem.y, problem.t)
    read = problem.within(2)
    problem.tie(sites[read], homes[read])
    problem.pin(sites[~read], problem.backgrounds(sites[~read]))
    return problem, read & (homes == sites)


def _nearest(wrap: Wrap, x: Sites, y: Sites) -> tuple[Sites, Sites]:
    """Of all copies of a cell, the one in the box, or else one in the ring round it."""

    def is_near(x: Sites, y: Sites) -> np.ndarray:
        return (x >= -1) & (x <= wrap.width) & (y >= -1) & (y <= wrap.height)

    x, y = wrap.fold(x, y)
    for (dx, dy), sign in product(wrap.periods, (-1, 1)):
        better = ~is_near(x, y) & is_near(x + sign * dx, y + sign * dy)
        x, y = x + better * sign * dx, y + better * sign * dy
    return x, y


def exclude_shifted_copies(variables: Variables, query: Query, x: Sites, y: Sites) -> None:
    """No shorter period. A pattern may equal its own shift here, so every shift is a candidate."""
    problem = variables.problem
    for prime in prime_factors(query.period // len(query.backgrounds)):
        for motion in _candidates(query, prime):
            u, v = motion.inverse(x, y)
            beyond = ~query.is_free(u, v)
            u, v = np.append(x, u[beyond]), np.append(y, v[beyond])
            later = variables.digits(problem.sites(u, v, query.period // prime))
            start = variables.digits(problem.sites(*motion(u, v), 0))
            differ_somewhere(variables.formula, "no shorter period", later, start)


def _candidates(query: Query, prime: int) -> Iterator[Motion]:
    wrap = query.parsed_wrap
    assert wrap is not None
    xs, ys = (
        range(size) if joined else range(-size - abs(shift), size + abs(shift) + 1)
        for size, joined, shift in (
            (wrap.width, wrap.in_x, wrap.skew),
            (wrap.height, wrap.in_y, wrap.drop),
        )
    )
    along_x, along_y = wrap.periods[0]
    for power, dx, dy in product(query.parsed_transform.powers, xs, ys):
        # On a tube, the pattern can only equal a shift of itself that runs round the tube.
        across = (prime * dx - query.dx) * along_y - (prime * dy - query.dy) * along_x
        if wrap.is_torus or query.parsed_transform is not Transform.IDENTITY or not across:
            yield Motion(dx=dx, dy=dy) @ query.in_box(power)


def add_wrapped_breaking(problem: Problem, query: Query, wrap: Wrap, x: Sites, y: Sites) -> None:
    """Of all images under the usable moves, keep the one whose number is greatest."""
    nears_an_edge = (query.dx and not _turns_in_x(wrap)) or (query.dy and not _turns_in_y(wrap))
    starts = usable_starts(problem, query, bool(nears_an_edge))
    shifts = _shifts(problem, query, wrap)
    mirrors = usable_mirrors(problem, query)
    _add_front(problem, query, wrap, x, y, shifts, len(starts) > 1)
    # If there are too many, those that make one kind of move come first.
    moves = dict.fromkeys(
        [
            *product(starts, mirrors, shifts[:1]),
            *islice(product(starts, mirrors, shifts), _MOST_IMAGES),
        ]
    )
    bits = min(max(_BITS_IN_ALL // len(moves), _FEWEST_BITS), BITS_COMPARED)
    x, y = x[:bits], y[:bits]

    def image(start: int, mirror: Transform, shift: tuple[int, int]) -> Sites:
        u, v = query.in_box(mirror)(x[:, None] + shift[0], y[:, None] + shift[1])
        t = np.arange(query.period) + start
        later = problem.sites(u, v, t % query.period)
        repeated = problem.sites(*query.repeat(u, v), t % query.period)
        return np.where(t < query.period, later, repeated)

    def compare(variables: Variables) -> None:
        own, *others = (variables.digits(image(*move)) for move in moves)
        for other in others:
            no_smaller(variables.formula, SHIFTS, own, other, bits)

    problem.conditions.append(compare)


def _turns_in_x(wrap: Wrap) -> bool:
    """Whether a shift in x leaves the cells of the box and its copies the same cells."""
    return wrap.is_torus or (wrap.in_x and not wrap.drop)


def _turns_in_y(wrap: Wrap) -> bool:
    return wrap.is_torus or (wrap.in_y and not wrap.skew)


def _shifts(problem: Problem, query: Query, wrap: Wrap) -> list[tuple[int, int]]:
    """The usable shifts round the torus, (0, 0) first."""
    xs, ys = (
        range(size if turns and not query.known and keeps_constraints(query, unit) else 1)
        for size, turns, unit in (
            (wrap.width, _turns_in_x(wrap), Motion(dx=1)),
            (wrap.height, _turns_in_y(wrap), Motion(dy=1)),
        )
    )
    maps = (query.parsed_transform, *query.group.elements)
    shifts = [
        shift
        for shift in product(xs, ys)
        if all(wrap.fold(*each(*shift)) == wrap.fold(*shift) for each in maps)
    ]
    why = f"compared with {len(shifts) - 1} shifts of itself"
    obstacle = "no shift keeps the box, the symmetry, the transform and the constraints"
    problem.notes.append(Note(SHIFTS, len(shifts) > 1, why if len(shifts) > 1 else obstacle))
    return shifts


def _add_front(
    problem: Problem,
    query: Query,
    wrap: Wrap,
    x: Sites,
    y: Sites,
    shifts: list[tuple[int, int]],
    any_start: bool,
) -> None:
    """The greatest image touches each side of the box that the pattern can move toward."""
    scan, front, sides = problem.scan, np.ones(len(x), bool), []
    toward_x, toward_y = 1 if scan.from_right else -1, 1 if scan.from_bottom else -1
    for line, unit, slide, at_side in (
        ("column", (1, 0), (toward_x, 0), x == (wrap.width - 1) * scan.from_right),
        ("row", (0, 1), (0, toward_y), y == (wrap.height - 1) * scan.from_bottom),
    ):
        if unit in shifts or not against_slide(query, slide):
            front &= at_side
            sides.append(line)
    if not sides:
        problem.notes.append(Note(FRONT, False, "the pattern cannot be moved toward any side"))
        return
    # Only the first cell in search order can be brought to the start of time as well.
    early = any_start and (len(sides) == 2 or sides == [scan.order])
    generations = np.arange(len(query.backgrounds) if early else query.period)
    where = (
        "the first cell is occupied" if len(sides) == 2 else f"the first {sides[0]} holds a cell"
    )
    problem.notes.append(Note(FRONT, True, f"{where} before generation {len(generations)}"))
    sites = problem.sites(x[front, None], y[front, None], generations)
    problem.conditions.append(lambda v: v.formula.clause(FRONT, v.occupied(sites).ravel().tolist()))
