"""Turning a SolverConfig into a configured PySAT solver."""

from __future__ import annotations

from typing import Any

from pysat import solvers

from satlife import tuning
from satlife.sat.solvers.backends import BACKENDS
from satlife.sat.tasks import Job, SolverConfig

# These turn CaDiCaL into a backtracker that learns: a fixed order, a fixed first value, and none
# of the machinery that would disturb either.
ORDERED_OPTIONS = {
    "bump": 0,
    "score": 0,
    "reverse": 1,
    "forcephase": 1,
    "stabilize": 0,
    "restart": 0,
    "rephase": 0,
    "inprocessing": 0,
    "lucky": 0,
    "shrink": 0,
    "eagersubsume": 0,
    "chrono": 0,
    # A backtracker seldom returns to where it learned a clause, so tidy few and keep few.
    "minimize": 0,
    "otfs": 0,
    "reducetarget": 100,
    "reducetier1glue": 1,
    "reducetier2glue": 1,
    "radixsortlim": 16,
}


def new_solver(job: Job) -> Any:
    config = job.config
    solver = getattr(solvers, BACKENDS[config.solver].pysat_class)()
    if config.solver.startswith("cadical"):
        solver.configure(_cadical_options(config, job.clauses.clause_count))
    elif config.solver == "glucose42" and config.seed:
        solver.set_rnd_seed(config.seed)
        solver.set_rnd_init_act(True)
    return solver


def draw_phases(solver: Any, config: SolverConfig, variables: int) -> None:
    """Call this after loading: a solver forgets the phases of variables that it hasn't met."""
    if config.ordered and config.true_first is None:
        import random

        draw = random.Random(config.seed).choice
        solver.set_phases([draw((v, -v)) for v in range(1, variables + 1)])


def _cadical_options(config: SolverConfig, clauses: int) -> dict[str, int]:
    if config.ordered:
        first = {"forcephase": 0} if config.true_first is None else {"phase": +config.true_first}
        interval = max(clauses // tuning.CLAUSES_PER_REDUCE_INTERVAL, 30)
        return {**ORDERED_OPTIONS, **first, "reduceint": interval}
    if config.seed:
        return {"seed": config.seed % 2_000_000_000, "shuffle": 1, "shufflerandom": 1}
    return {}
