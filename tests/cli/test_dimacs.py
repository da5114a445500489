"""export and decode."""

import gzip
import lzma
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from pysat.formula import CNF
from pysat.solvers import Minisat22
from searches import SATLIFE, cli, cli_json, start

STORED = Path(__file__).parents[1] / "stored"
BLINKER = "x = 3, y = 3, rule = B3/S23\n$3o!\n"
needs_cadical = pytest.mark.skipif(not shutil.which("cadical"), reason="needs cadical")


@pytest.fixture(autouse=True)
def blinker(tmp_path, monkeypatch):
    """f.cnf and its answer, as the first release wrote them."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(STORED / "life-1.cnf", "f.cnf")
    shutil.copy(STORED / "life-1.model", "answer")


def edit(name, change):
    before = Path(name).read_text()
    assert change(before) != before
    Path(name).write_text(change(before))


def solve(name):
    with Minisat22(bootstrap_with=CNF(from_file=name).clauses) as solver:
        model = solver.solve() and " ".join(map(str, solver.get_model()))
    Path("answer").write_text(f"SAT\n{model} 0\n" if model else "UNSAT\n")


def test_the_first_format_still_opens(capsys):
    assert cli(capsys, "decode f.cnf answer")[:2] == (0, BLINKER)


def test_export_is_the_same_in_every_process(capsys):
    words = "export 5 5 2 -r B2-a/S12 -S -m 9"
    with start(*words.split(), env={**os.environ, "PYTHONHASHSEED": "7"}) as process:
        assert process.communicate()[0] == cli(capsys, words)[1] != ""


@pytest.mark.parametrize(("name", "module"), [("g.cnf.gz", gzip), ("g.cnf.xz", lzma)])
def test_compression_goes_by_name(capsys, name, module):
    code, (line,) = cli_json(capsys, "export 3 3 2 --output", name)
    plain = cli(capsys, "export 3 3 2")[1]
    assert code == 0 and module.decompress(Path(name).read_bytes()).decode() == plain
    assert f"p cnf {line['variables']} {line['clauses']}\n" in plain
    solve(name)
    assert cli_json(capsys, "decode", name, "answer")[1][0]["population"] == 3


def test_export_takes_the_line_of_find(capsys):
    def exported(words):
        return cli(capsys, "export 4 4", words)[:2]

    assert exported("-a -c dead -n") == exported("") != exported("--placements")
    assert exported("--placements") == exported("--no-breaking")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("5 5 4 1 1 --encoding direct", 0),
        ("5 5 4 -1 -1 --encoding tree", 0),
        ("4 4 1 0 1 -r /2/3", 0),
        ("3 3 2 -r B026/S1", 0),
        ("parent glider", 0),
        ("4 4 3", 20),
        ("5 5 4 1 1 -s D2-", 20),
    ],
)
def test_round_trip(capsys, words, expected):
    assert cli(capsys, "export", words, "--output f.cnf")[0] == 0
    solve("f.cnf")
    code, lines = cli_json(capsys, "decode f.cnf answer")
    assert (code, lines[-1]["status"]) == (expected, "none" if expected else "found")


def test_the_formula_beside_a_proof_is_read_too(capsys, monkeypatch):
    monkeypatch.setattr("satlife.search.proof._LONGEST_COMMENT", 70)
    assert cli(capsys, "find 3 3 3 --proof p")[0] == 20
    solve("p/query.cnf")
    assert cli(capsys, "decode p/query.cnf answer")[0] == 20


@needs_cadical
@pytest.mark.parametrize(("words", "expected"), [("5 5 4 1 1", 0), ("4 4 3", 20)])
def test_the_pipe_through_cadical(capsys, words, expected):
    assert cli(capsys, "export", words, "--output f.cnf")[0] == 0
    line = f"cadical f.cnf | {shlex.join(SATLIFE)} decode f.cnf -"
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stdout.count("!")) == (expected, expected == 0)


@pytest.mark.parametrize("name", ["f.cnf", "answer"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "  \n\n").rstrip().encode(),
    ],
)
def test_files_as_editors_save_them(capsys, name, saved):
    Path(name).write_bytes(saved(Path(name).read_text()))
    assert cli(capsys, "decode f.cnf answer")[:2] == (0, BLINKER)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("c hello\ns UNSATISFIABLE\n", 20),
        ("UNSAT\n", 20),
        ("c found 'p cnf 206 1336' header\ns UNSATISFIABLE\n", 20),
        ("c found 'p cnf 206 1337' header\ns UNSATISFIABLE\n", 2),
        ("s UNKNOWN\n", 124),
        ("c UNKNOWN\n", 124),
        ("INDET\n", 124),
        ("", 2),
        ("c UNSATISFIABLE\n", 2),
        ("s UNSATISFIABLE\ns SATISFIABLE\n", 2),
        ("SATISFIABLE\n", 2),
    ],
)
def test_only_a_refutation_of_this_file_is_none(capsys, text, expected):
    Path("answer").write_text(text)
    assert cli(capsys, "decode f.cnf answer")[:2] == (expected, "")


def test_a_refutation_of_an_edited_file_is_not_none(capsys):
    edit("f.cnf", lambda text: text.replace("p cnf 206 1336\n", "p cnf 206 1337\n1 -1 0\n"))
    assert cli(capsys, "decode f.cnf answer")[:2] == (0, BLINKER)
    Path("answer").write_text("UNSAT\n")
    code, _, err = cli(capsys, "decode f.cnf answer")
    assert code == 2 and "has been edited" in err


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("answer", lambda text: text[: len(text) // 2].rstrip("-v \n"), "truncated"),
        ("answer", lambda text: text.replace("v ", "v 9999 ", 1), "another formula"),
        ("answer", lambda text: text.replace("-", ""), "does not satisfy"),
        ("answer", lambda text: text + text, "more than one model"),
        ("answer", lambda text: text.replace("v ", "v x ", 1), "not a list of literals"),
        ("f.cnf", lambda text: text[:-20], "truncated"),
        ("f.cnf", lambda text: text.replace("satlife-cnf 1", "satlife-cnf 2"), "newer satlife"),
        ("f.cnf", lambda text: text.replace("1 life", "1 chess"), "upgrade"),
        ("f.cnf", lambda text: text[text.index("p cnf") :], "no 'c satlife-cnf' comment"),
        ("f.cnf", lambda text: text.replace("c cells", "c gone", 1), "map"),
        ("f.cnf", lambda text: text.replace('"width": 3', '"width": 4'), "edited"),
        ("f.cnf", lambda text: text.replace("B3/S23", "B2/S"), "failed verification"),
        ("f.cnf", lambda text: text.replace("p cnf 206", "p cnf 999999999"), "too large"),
    ],
)
def test_damage_is_bad_input(capsys, name, change, cause):
    edit(name, change)
    code, out, err = cli(capsys, "decode f.cnf answer")
    assert (code, out, err.count("\n")) == (2, "", 1) and cause in err
