"""Reading what a solver prints, in the competition's style or MiniSat's."""

from __future__ import annotations

import re

from satlife.errors import InputError, quoted

_SATISFIABLE = {"SAT", "SATISFIABLE"}
_UNSATISFIABLE = {"UNSAT", "UNSATISFIABLE"}
_UNDECIDED = {"UNKNOWN", "INDET", "INDETERMINATE"}
_NUMBERS = re.compile(r"(?:v\s*)?((?:-?[0-9]{1,12}(?:\s+|$))+)")


class Undecided(InputError):
    """The solver gave up."""


def read_answer(text: str, variable_count: int) -> bytes | None:
    """The model, or None for unsatisfiable. Variables that the solver left out are false."""
    verdicts: list[str] = []
    literals: list[int] = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        word = line.removeprefix("s ").removeprefix("c ").strip().upper()
        if word in _UNDECIDED or (word in _SATISFIABLE | _UNSATISFIABLE and line[0] != "c"):
            verdicts.append(word)
        elif numbers := _NUMBERS.fullmatch(line):
            literals += map(int, numbers[1].split())
        elif line.startswith("v "):
            raise InputError(
                f"line {number} of the answer is not a list of literals: {quoted(line)}"
            )
    decided = {word in _SATISFIABLE for word in verdicts if word not in _UNDECIDED}
    if len(decided) > 1 or (decided == {False} and literals):
        raise InputError("the answer says both satisfiable and unsatisfiable")
    if not decided:
        if verdicts:
            raise Undecided("the solver stopped without an answer")
        raise InputError(
            "the answer has no verdict, such as 's SATISFIABLE' or 'UNSAT'; did the solver finish?"
        )
    return _model(literals, variable_count) if True in decided else None


def check_echoed_header(text: str, variables: int, clauses: int) -> None:
    """CaDiCaL and Kissat repeat the header they read: all that ties a refutation to its file."""
    echo = re.search(r"^\s?c (?:found|parsed) 'p cnf (\d{1,12}) (\d{1,12})' header", text, re.M)
    if echo and (int(echo[1]), int(echo[2])) != (variables, clauses):
        raise InputError(
            f"the answer belongs to another formula: the solver read {echo[1]} variables and "
            f"{echo[2]} clauses, and this one has {variables} and {clauses}; solve this file"
        )


def _model(literals: list[int], variable_count: int) -> bytes:
    if not literals:
        raise InputError("the answer says satisfiable but holds no model; let the solver print it")
    if literals.pop() != 0:
        raise InputError("the model is truncated: it does not end with 0; solve again")
    given = set(literals)
    if 0 in given:
        raise InputError("the answer holds more than one model")
    if (highest := max(map(abs, given), default=0)) > variable_count:
        raise InputError(
            f"the model belongs to another formula: it sets variable {highest}, "
            f"and this one has {variable_count}"
        )
    if any(-literal in given for literal in given):
        raise InputError("the model makes a variable both true and false")
    return bytes(variable in given for variable in range(1, variable_count + 1))
