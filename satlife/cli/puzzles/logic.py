"""satlife logic: solve zebra puzzles."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from satlife.cli.output import Json
from satlife.cli.puzzles.shared import (
    Export,
    File,
    Report,
    Solver,
    Timeout,
    export_formula,
    read_puzzle,
    refuse_together,
    so_far,
    start_solving,
)
from satlife.cli.tables import text_table
from satlife.errors import printable

if TYPE_CHECKING:
    from satlife.puzzles.logic.puzzle import Puzzle, Solution
    from satlife.sat.cnf.dimacs import CnfFile


def logic(
    file: File,
    list_all: Annotated[bool, typer.Option("--all", help="List every solution.")] = False,
    solver: Solver = None,
    timeout: Timeout = None,
    export: Export = None,
    as_json: Json = False,
) -> None:
    """Solve a zebra puzzle, and say whether its solution is unique.

    \b
    A file looks like this:
      name: Ann, Bob, Cy
      pet: cat, dog, fish
      Ann is in house 1
      Bob is not next to Ann
      The dog is directly left of the cat
      Cy does not have the cat
      Who keeps the fish?
    """
    from satlife.puzzles.logic.encode import LogicFormula
    from satlife.puzzles.logic.file import parse_puzzle

    refuse_together(export=export, all=list_all, solver=solver, timeout=timeout)
    deadline = start_solving(solver, timeout)
    puzzle, text = read_puzzle(file, parse_puzzle)
    report = Report(as_json)
    found = 0
    with report.until_stopped():
        encoded = LogicFormula(puzzle, deadline.check)
        if export is not None:
            export_formula(report, file, export, "logic", encoded.formula, encoded.records(text))
        with closing(encoded.solutions(solver, deadline.left())) as solutions:
            for found, solution in enumerate(solutions, 1):
                if found > 1 and not list_all:
                    break
                _show(report, puzzle, solution)
    report.details["unique"] = None if report.stopped and found < 2 else found == 1
    if report.stopped:
        report.finish(so_far(report.count, "solution"))
    if found == 0:
        report.finish("There is no solution: the clues contradict each other.")
    if found == 1:
        report.finish("The solution is unique.")
    others = f"there are {found:,}" if list_all else "--all lists the others"
    report.finish(f"The solution is not unique: {others}.")


def decode_answer(cnf: CnfFile, model: bytes | None, as_json: bool) -> int:
    from satlife.puzzles.logic.encode import decode_solution

    report = Report(as_json)
    if model is None:
        return report.summarise("The solver says that there is no solution.")
    _show(report, *decode_solution(cnf, model))
    return report.summarise()


def _show(report: Report, puzzle: Puzzle, solution: Solution) -> None:
    from satlife.puzzles.logic.puzzle import house_of

    houses = [{name: row[house - 1] for name, row in solution.items()} for house in puzzle.houses]
    rows = ([str(number), *house.values()] for number, house in enumerate(houses, 1))
    lines = [text_table(["house", *solution], rows)]
    answers = []
    for question in puzzle.questions:
        number = house_of(question.subject, solution)
        answers.append({"question": question.text, "house": number})
        described = ", ".join(houses[number - 1].values())
        lines.append(f"{printable(question.text)} House {number}: {described}")
    report.answer("solution", "\n".join(lines), houses=houses, answers=answers)
