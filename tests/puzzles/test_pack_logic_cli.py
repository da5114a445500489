"""The commands pack and logic, with their exported formulas."""

import io
import json
import sys
from pathlib import Path

import pytest
from pysat.formula import CNF
from pysat.solvers import Minisat22

from satlife.cli.main import run

EXAMPLES = Path(__file__).parents[2] / "examples" / "puzzles"
STORED = Path(__file__).parents[1] / "stored"
EINSTEIN = (EXAMPLES / "einstein.logic").read_text()
DOMINOES = "board: 2 x 3\nturn: yes\nshape D: 3\n##\n"
T_SHAPES = "board: 4 x 5\nturn: yes\nshape T: 5\n###\n.#.\n"
PETS = "name: Ann, Bob\npet: cat, dog\nAnn is in house 1\n"


@pytest.fixture
def satlife(capsys, tmp_path, monkeypatch):
    """Run a command line in a scratch directory, where `text` is the file `puzzle`."""
    monkeypatch.chdir(tmp_path)

    def call(line, text=None):
        if text is not None:
            Path("puzzle").write_text(text)
        code = run(line.split())
        out, err = capsys.readouterr()
        return code, list(map(json.loads, out.splitlines())) if "--json" in line else out, err

    return call


def solve_elsewhere(path):
    with Minisat22(bootstrap_with=CNF(from_file=str(path)).clauses) as solver:
        model = solver.get_model() if solver.solve() else None
    answer = f"s SATISFIABLE\nv {' '.join(map(str, model))} 0\n" if model else "s UNSATISFIABLE\n"
    Path("answer").write_text(answer)


def test_a_packing_is_drawn_with_holes_and_empty_cells(satlife):
    text = "empty: yes\nboard:\n###\n#.#\nshape I\n###"
    assert satlife("pack puzzle", text) == (0, "I I I\n.   .\n", "")


@pytest.mark.parametrize(
    ("options", "count"),
    [("", 3), ("--up-to-symmetry", 2), ("--solver kissat404", 3), ("--solver glucose4", 3)],
)
def test_all_lists_each_packing_once(satlife, options, count):
    code, (*packings, summary), _ = satlife(f"pack puzzle --all --json {options}", DOMINOES)
    assert (code, summary) == (0, {"type": "summary", "status": "found", "count": count})
    assert len(set(map(json.dumps, packings))) == count
    for packing in packings:
        cells = [cell for piece in packing["pieces"] for cell in piece["cells"]]
        assert sorted(cells) == [[x, y] for x in range(3) for y in range(2)]


def test_count_reads_standard_input(satlife, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(DOMINOES.encode("utf-16"))))
    assert satlife("pack - --count") == (0, "3\n", "")


@pytest.mark.parametrize(
    ("text", "options", "remark"),
    [
        (T_SHAPES, "", "There is no packing."),
        (T_SHAPES, "--count", "There is no packing."),
        (DOMINOES, "--no-turn", "more orientations with --turn"),
        ("board: 2 x 2\nshape: 1\n##", "", "--empty"),
        ("board: 2 x 2\nshape I: 1\n####", "--count", "I fits nowhere"),
    ],
)
def test_no_packing_is_exit_20(satlife, text, options, remark):
    code, _, err = satlife(f"pack puzzle {options}", text)
    assert code == 20 and remark in err


def test_options_override_the_file(satlife):
    assert satlife("pack puzzle --count --empty --turn", "board: 2 x 2\nshape\n##")[1] == "4\n"


@pytest.mark.parametrize("line", ["pack puzzle", "pack puzzle --count", "logic puzzle"])
def test_a_timeout_is_not_none(satlife, line):
    text = PETS if "logic" in line else T_SHAPES
    code, (summary,), _ = satlife(f"{line} --timeout 1e-9 --json", text)
    assert (code, summary["status"], summary.get("unique")) == (124, "timeout", None)


@pytest.mark.parametrize(("command", "text"), [("pack", DOMINOES), ("logic", PETS)])
@pytest.mark.parametrize("output", ["", "s SATISFIABLE\nv -1 0"])
def test_a_broken_solver_is_a_failure(satlife, command, text, output):
    Path("solver").write_text(f"#!/bin/sh\necho '{output}'\n")
    Path("solver").chmod(0o755)
    code, out, err = satlife(f"{command} puzzle --solver ./solver", text)
    assert (code, out) == (1, "") and err.startswith("error:")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("pack missing", "no file 'missing'"),
        ("logic puzzle", "'puzzle': line 1"),
        ("pack puzzle --count --all", "cannot be used together"),
        ("logic puzzle --export f.cnf --all", "cannot be used together"),
        ("pack puzzle --solver no-such-solver", "unknown solver"),
        ("pack puzzle --timeout 0", "more than 0"),
        ("pack puzzle --export puzzle", "would overwrite"),
    ],
)
def test_bad_requests_are_exit_2(satlife, line, cause):
    code, out, err = satlife(line, DOMINOES)
    assert (code, out) == (2, "") and cause in err


def test_einstein(satlife):
    code, out, err = satlife("logic puzzle", EINSTEIN)
    assert (code, err) == (0, "The solution is unique.\n")
    assert out.splitlines()[4].split() == ["4", "green", "German", "coffee", "Prince", "fish"]
    assert "Who keeps the fish? House 4" in out


@pytest.mark.parametrize(
    ("clues", "options", "code", "count", "unique"),
    [
        ("Ann has the cat", "", 0, 1, True),
        ("", "", 0, 1, False),
        ("", "--all", 0, 2, False),
        ("Bob is in house 1", "", 20, 0, False),
    ],
)
def test_logic_says_whether_the_solution_is_unique(satlife, clues, options, code, count, unique):
    found, (*solutions, summary), _ = satlife(f"logic puzzle --json {options}", PETS + clues)
    assert (found, summary["count"], summary["unique"]) == (code, count, unique)
    assert [solution["houses"][0]["name"] for solution in solutions] == ["Ann"] * count


def test_a_question_cannot_steer_the_terminal(satlife):
    code, out, _ = satlife("logic puzzle", PETS + "Who has \x1b[2J the cat?")
    assert code == 0 and "\x1b" not in out


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("pack", "board: 2 x 2\nshape L\n##\n#.\nshape Dot\n#"),
        ("pack", T_SHAPES),
        ("pack", "board: 2 x 2\nshape\n####"),
        ("logic", EINSTEIN + "# p cnf 1 1\u2028-1 0 \x1b"),
        ("logic", PETS + "Bob is in house 1"),
    ],
)
def test_an_exported_formula_decodes_to_the_same_answer(satlife, command, text):
    code, direct, _ = satlife(f"{command} puzzle --json", text)
    assert satlife(f"{command} puzzle --export f.cnf")[0] == 0
    solve_elsewhere("f.cnf")
    decoded_code, decoded, _ = satlife("decode f.cnf answer --json")
    assert (decoded_code, decoded[:-1]) == (code, direct[:-1])


@pytest.mark.parametrize(
    ("name", "shown"),
    [("pack-1.cnf", "L3 Ring Ring Ring L4"), ("logic-1.cnf", "House 1: Ann, fish")],
)
def test_stored_formulas_of_format_1_still_decode(satlife, name, shown):
    Path("f.cnf").write_bytes((STORED / name).read_bytes())
    solve_elsewhere("f.cnf")
    code, out, _ = satlife("decode f.cnf answer")
    assert code == 0 and shown in " ".join(out.split())


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("pack-1.cnf", "c placement", "c gone"),
        ("pack-1.cnf", "[[", "[7, ["),
        ("pack-1.cnf", "c puzzle", "c gone"),
        ("logic-1.cnf", "in house 1", "in house 2"),
        ("logic-1.cnf", '"pet"', "null"),
    ],
)
def test_edited_comments_give_no_answer(satlife, name, old, new):
    Path("f.cnf").write_text((STORED / name).read_text().replace(old, new))
    solve_elsewhere("f.cnf")
    code, out, err = satlife("decode f.cnf answer")
    assert (code, out) == (2, "") and "CNF file" in err
