"""Whether a move keeps a query's custom constraints. See encodings/lowerings.md.

The constraints are broken into *facts* about the sites of the box. A move keeps them if it turns
each fact into one of them again, or into a truism. That may miss a move, which only costs time.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache

from satlife.geometry import Motion
from satlife.query import Query
from satlife.query.constraints.conditions import Condition, Kind, Site
from satlife.tuning import MOST_CONSTRAINT_ROWS

_Term = Site | int  # a site of the box, or the state of one that is known to be empty


@lru_cache(maxsize=64)
def keeps_constraints(query: Query, motion: Motion, later: int = 0, slides: bool = False) -> bool:
    """The moved pattern has at each cell what the old one had at `motion(cell)`, `later`
    generations on. If it `slides`, the old one's cells that are not read are empty."""
    conditions = query.conditions
    if not conditions:
        return True
    if sum(len(condition.rows) for condition in conditions) > MOST_CONSTRAINT_ROWS:
        return False
    frame, back = query.frame, motion.inverse

    def term(site: Site) -> _Term:
        x, y = query.topology.fold(*site[:2])
        return (x, y, site[2]) if query.contains(x, y) else frame.background(site[2])

    def old(site: Site) -> _Term:
        found = term(site)
        if slides and not isinstance(found, int) and not query.is_free(*back(*found[:2])):
            return frame.background(site[2])
        return found

    def moved(site: Site) -> _Term:
        if isinstance(found := term(site), int):
            return found
        return old(frame.sites([motion(*found[:2])], found[2] + later)[0])

    held = {fact for condition in conditions for fact in _facts(condition, old)}
    return all(fact in held for condition in conditions for fact in _facts(condition, moved))


def folds_lines(query: Query, slide: tuple[int, int]) -> bool:
    """Whether the constraints tie most cells to another in, or next to, their line of a scan."""
    tied = {
        site
        for condition in query.conditions
        if condition.kind is Kind.EQUAL
        for a, b in condition.rows[:MOST_CONSTRAINT_ROWS]
        if a != b and a[2] == b[2] == 0
        if abs((a[0] - b[0]) * slide[0] + (a[1] - b[1]) * slide[1]) <= 1
        for site in (a, b)
    }
    return 3 * len(tied) > 2 * query.width * query.height


def _facts(condition: Condition, term: Callable[[Site], _Term]) -> Iterator[Hashable]:
    kind, bounds = condition.kind, (condition.least, condition.most)
    rows = ([term(site) for site in row] for row in condition.rows)
    if kind is Kind.STATE:
        rows, kind = ([*row, condition.least] for row in rows), Kind.EQUAL
    sets = map(frozenset, rows)
    if kind is Kind.EQUAL:
        yield from ((kind, terms) for terms in sets if len(terms) > 1)
    elif kind is Kind.UNEQUAL:
        yield from ((kind, terms) for terms in sets)
    elif kind is Kind.NOT_EQUAL:
        yield kind, frozenset(terms for terms in sets if len(terms) > 1)
    elif kind is Kind.CHANGES:
        yield kind, bounds, frozenset(Counter(terms for terms in sets if len(terms) > 1).items())
    elif kind is Kind.POPULATION:
        yield kind, bounds, frozenset(Counter(filter(_has_site, sets)).items())
    else:
        yield from ((kind, terms) for terms in sets if _has_site(terms))


def _has_site(terms: frozenset[_Term]) -> bool:
    return not all(isinstance(each, int) for each in terms)
