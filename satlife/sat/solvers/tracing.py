"""A worker's side of a proof: one solver on the whole formula, which reports each step."""

from __future__ import annotations

import socket
from collections import deque

import pysolvers

from satlife.errors import SolverError
from satlife.sat.solvers.engines import model_bytes
from satlife.sat.solvers.options import draw_phases, new_solver
from satlife.sat.tasks import Cube, Job, Outcome, TracedTask

# PySAT's own `with_proof` writes to a hidden temporary file, and reads it all into memory.
_TRACERS = {
    "cadical153": ("cadical153_tracepr", "cadical"),
    "cadical195": ("cadical195_tracepr", "cadical"),
    "cadical300": ("cadical300_tracepr", "cadical"),
    "glucose3": ("glucose3_tracepr", "glucose"),
    "glucose4": ("glucose41_tracepr", "glucose"),
    "glucose42": ("glucose421_tracepr", "glucose"),
    "maplechrono": ("maplechrono_tracepr", "maplesat"),
}


class Tracer:
    """Stands in for an Explorer, for one task. The proof goes to the socket as DRAT text."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def run(self, task: TracedTask) -> Outcome:
        job, self._trace = self._job, socket.socket(fileno=task.socket)
        self._solver = solver = new_solver(job)
        function, handle = _TRACERS[job.config.solver]
        if handle == "cadical":
            solver.configure({"binary": 0})
        stream = getattr(pysolvers, function)(getattr(solver, handle), self._trace)
        deque(map(solver.add_clause, job.clauses.each()), maxlen=0)
        draw_phases(solver, job.config, job.shown)
        verdict = solver.solve_limited()
        pysolvers.flushpr(stream)
        self._trace.shutdown(socket.SHUT_WR)
        if verdict is None:
            raise SolverError(f"the solver {job.config.solver} stopped without an answer")
        models = [model_bytes(solver.get_model(), job.shown)] if verdict else []
        return Outcome(models, [Cube()] * len(models), solver.accum_stats()["conflicts"], 0)
