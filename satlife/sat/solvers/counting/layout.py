"""The memory that the engine shares with the compiled code.

Literal 2v is variable v, and 2v + 1 its negation. Variable 0 is true.
"""

from __future__ import annotations

from typing import Any, NamedTuple

IS_TRUE, IS_FALSE = 1, 2  # a literal's value; 0 is unknown
# What a row's status calls for. Each SET bit makes literals true, and the bit above it false.
CONFLICT, SET_CHOICE, SET_OUTPUT, SET_INPUTS = 1, 2, 8, 32
# A clause is its size, whether it is learned, the next watch for each of its first two literals,
# and its literals. A watch is twice its clause's place, plus which of the two it is.
IS_LEARNED, NEXT, LITERALS = 1, 2, 4
ADD, SEARCH, RESTART = range(3)
UNSATISFIABLE, SATISFIABLE, UNDECIDED = range(3)

# The places in `Solver.now`: counters, sizes, a call's arguments, and the other arrays' addresses.
ASSIGNED, PROPAGATED, LEVEL, CLAUSES_END, CONFLICTS, PROPAGATIONS, IS_REFUTED = range(7)
VARIABLES, WIDTH, ROOM, INTERVAL = range(7, 11)
COMMAND, GIVEN, GIVEN_COUNT, GROUP, LIMIT, ARRAYS = range(11, 17)


class Solver(NamedTuple):
    """Arrays to the engine, and pointers to the kernel. They are of int32 unless marked."""

    now: Any  # int64
    value: Any  # uint8, by literal
    actions: Any  # uint8, by status
    needs: Any  # uint16 [status of a conflict, (choice, output, true, false)]: what it rests on
    level: Any  # by variable, as are the next three
    place: Any  # in the trail
    reason: Any  # a clause's place, -1 - a row's number, or 0
    seen: Any
    trail: Any
    trail_start: Any  # by level
    decided: Any  # by level: which of the given literals
    clauses: Any  # each literal's first watch, then the clauses
    rows: Any  # [row, (choice, output, *inputs)]
    status: Any  # by row: an index into [false inputs, true inputs, output's value, choice's value]
    first_use: Any  # by literal, in `uses`
    uses: Any  # [use, (row, what the literal adds to its status)]
    scratch: Any
