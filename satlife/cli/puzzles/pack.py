"""satlife pack: find, list, refute and count packings."""

from __future__ import annotations

import os
import sys
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Annotated, NoReturn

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
from satlife.errors import counted

if TYPE_CHECKING:
    from satlife.puzzles.pack.puzzle import Piece, Puzzle
    from satlife.sat.cnf.dimacs import CnfFile
    from satlife.sat.deadline import Deadline


def pack(
    file: File,
    list_all: Annotated[bool, typer.Option("--all", help="List every packing.")] = False,
    count: Annotated[
        bool, typer.Option("--count", help="Count the packings without listing them.")
    ] = False,
    up_to_symmetry: Annotated[
        bool,
        typer.Option("--up-to-symmetry", help="Packings that are turns or mirror images are one."),
    ] = False,
    turn: Annotated[
        bool | None, typer.Option(help="Shapes may be turned. Overrides the file.")
    ] = None,
    flip: Annotated[
        bool | None, typer.Option(help="Shapes may be mirrored. Overrides the file.")
    ] = None,
    empty: Annotated[
        bool | None, typer.Option(help="Cells may stay empty. Overrides the file.")
    ] = None,
    solver: Solver = None,
    timeout: Timeout = None,
    export: Export = None,
    as_json: Json = False,
) -> None:
    """Pack shapes into a board, or count the ways.

    \b
    A file looks like this:
      board: 4 x 6
      turn: yes
      shape L: 8
      #.
      ##
    """
    from satlife.puzzles.pack.encode import PackingFormula
    from satlife.puzzles.pack.file import parse_puzzle

    refuse_together(count=count, all=list_all, solver=solver, export=export)
    refuse_together(export=export, all=list_all, solver=solver, timeout=timeout)
    deadline = start_solving(solver, timeout)
    puzzle, _ = read_puzzle(file, parse_puzzle)
    puzzle = replace(
        puzzle,
        turn=puzzle.turn if turn is None else turn,
        flip=puzzle.flip if flip is None else flip,
        empty=puzzle.empty if empty is None else empty,
    )
    report = Report(as_json)
    if count:
        _count(report, puzzle, up_to_symmetry, deadline)
    obstacle = None
    with report.until_stopped():
        encoded = PackingFormula(puzzle, up_to_symmetry, deadline.check)
        if export is not None:
            export_formula(report, file, export, "pack", encoded.formula, encoded.records())
        obstacle = encoded.obstacle
        with closing(encoded.packings(solver, deadline.left())) as packings:
            for pieces in islice(packings, None if list_all else 1):
                _show(report, puzzle, pieces)
    if report.stopped:
        report.finish(so_far(report.count, "packing"))
    if not report.count:
        _refuted(report, puzzle, obstacle)
    found = counted(report.count, "packing") + " up to symmetry" * up_to_symmetry
    report.finish(f"{found}." if list_all else "")


def decode_answer(cnf: CnfFile, model: bytes | None, as_json: bool) -> int:
    from satlife.puzzles.pack.decode import decode_packing

    report = Report(as_json)
    if model is None:
        return report.summarise("The solver says that there is no packing.")
    _show(report, *decode_packing(cnf, model))
    return report.summarise()


def _count(report: Report, puzzle: Puzzle, up_to_symmetry: bool, deadline: Deadline) -> NoReturn:
    from satlife.puzzles.pack.count import count_packings
    from satlife.puzzles.pack.placements import obstacle, placements_of

    with report.until_stopped():
        report.count = count_packings(puzzle, up_to_symmetry, deadline.left())
    if report.stopped:
        report.count = None
        report.finish("the count is not known.")
    if not report.as_json:
        print(report.count)
    if not report.count:
        _refuted(report, puzzle, obstacle(puzzle, placements_of(puzzle)))
    report.finish()


def _refuted(report: Report, puzzle: Puzzle, obstacle: str | None) -> NoReturn:
    message = "There is no packing."
    if obstacle:
        report.details["reason"] = obstacle
        message = f"There is no packing: {obstacle}."
    freer = replace(puzzle, turn=True, flip=True)
    if not puzzle.area_mismatch() and freer.stocks != puzzle.stocks:
        unused = ["--turn"] * (not puzzle.turn) + ["--flip"] * (not puzzle.flip)
        message += f" The shapes have more orientations with {' '.join(unused)}."
    report.finish(message)


def _show(report: Report, puzzle: Puzzle, pieces: list[Piece]) -> None:
    from satlife.puzzles.pack.puzzle import reading_order
    from satlife.view.packing import packing_picture

    colour = sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
    text = "" if report.as_json else packing_picture(puzzle, pieces, colour)
    placed = [{"shape": p.name, "cells": sorted(p.cells, key=reading_order)} for p in pieces]
    report.answer("packing", text, pieces=placed)
