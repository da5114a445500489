"""The functions that `import satlife` offers. See docs/library.md."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import closing

from satlife.errors import InputError, quoted
from satlife.query import BaseQuery, Settings
from satlife.sat.workers.local import Pool
from satlife.search.goal import Goal
from satlife.search.loop import Search
from satlife.search.plan import check_request, job_count
from satlife.verify import Answer


def find(query: BaseQuery, settings: Settings | None = None) -> Answer | None:
    """One verified answer, or None if it is proved that there is none.

    Raises SearchTimeout or SolverError if the search ends undecided.
    """
    with closing(_answers(query, settings, Goal.FIRST)) as answers:
        return next(answers, None)


def find_all(
    query: BaseQuery, settings: Settings | None = None, *, placements: bool | None = None
) -> Generator[Answer, None, None]:
    """Each object once, or each placement; by default placements only where position matters.

    The search advances only as answers are taken. If it ends without raising, the list is complete.
    """
    if placements is None:
        placements = isinstance(query, BaseQuery) and query.position_matters
    return _answers(query, settings, Goal.PLACEMENTS if placements else Goal.OBJECTS)


def optimize(
    query: BaseQuery, settings: Settings | None = None, *, maximize: bool = False
) -> Generator[Answer, None, None]:
    """Ever smaller (or larger) answers. If it ends without raising, the last one is optimal."""
    return _answers(query, settings, Goal.MAXIMIZE if maximize else Goal.MINIMIZE)


def _answers(query: BaseQuery, given: Settings | None, goal: Goal) -> Generator[Answer, None, None]:
    settings = Settings() if given is None else given
    if not isinstance(query, BaseQuery):
        raise InputError(f"expected a query, such as Query(16, 5, 3, 0, 1), not {quoted(query)}")
    if not isinstance(settings, Settings):
        raise InputError(f"expected settings, such as Settings(timeout=60), not {quoted(given)}")
    check_request(query, settings)  # now, not when the first answer is asked for

    def answers() -> Generator[Answer, None, None]:
        with Pool(job_count(settings)) as pool:
            pool.warm_up(0)
            with closing(Search(query, settings, goal, pool).batches()) as batches:
                for batch in batches:
                    yield from batch

    return answers()
