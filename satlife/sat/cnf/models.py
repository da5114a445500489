"""Reading what a solver prints, in the competition's style, MiniSat's or Glucose's."""

from __future__ import annotations

import re

from satlife.errors import InputError, quoted

_SATISFIABLE = {"SAT", "SATISFIABLE"}
_UNSATISFIABLE = {"UNSAT", "UNSATISFIABLE"}
_UNDECIDED = {"UNKNOWN", "INDET", "INDETERMINATE"}
_NUMBERS = re.compile(r"(?:v\s*)?((?:-?[0-9]{1,12}(?:\s++|$))++)")
# The lines that may be a verdict or literals; a solver's log can be long.
_TELLING = re.compile(r"(?im)^[ \t]*+((?:[-0-9v]|(?:[sc] +)?(?:SAT|UNSAT|UNKNOWN|INDET)).*)")


class Undecided(InputError):
    """The solver gave up."""


def read_answer(text: str, variable_count: int) -> bytes | None:
    """The model, or None for unsatisfiable. Variables that the solver left out are false."""
    verdicts: list[str] = []
    literals: list[int] = []
    room = 24 * variable_count + (1 << 20)  # characters; twice what the longest model takes
    for found in _TELLING.finditer(text):
        line = found[1].strip()
        word = line.removeprefix("s ").removeprefix("c ").strip().upper()
        if word in _UNDECIDED or (word in _SATISFIABLE | _UNSATISFIABLE and line[0] != "c"):
            verdicts.append(word)
        elif numbers := _NUMBERS.fullmatch(line):
            if (room := room - len(line)) < 0:
                raise InputError("the model belongs to another formula: it is far too long")
            literals += map(int, numbers[1].split())
        elif line.startswith("v "):
            number = text.count("\n", 0, found.start()) + 1
            raise InputError(
                f"line {number} of the answer is not a list of literals: {quoted(line)}"
            )
    decided = {word in _SATISFIABLE for word in verdicts if word not in _UNDECIDED}
    if len(decided) > 1 or (decided == {False} and literals):
        raise InputError("the answer says both satisfiable and unsatisfiable")
    # Glucose's result file has just the literals. Every model is checked against the clauses.
    if not verdicts and literals[-1:] == [0] and len(literals) > 1:
        decided = {True}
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
    model = bytearray(variable_count)
    for literal in given:
        model[abs(literal) - 1] = literal > 0
    return bytes(model)
