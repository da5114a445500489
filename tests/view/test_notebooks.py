"""Patterns, answers and galleries as a program or a notebook meets them."""

import dataclasses
import re
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from nbclient import NotebookClient
from searches import cli_json

import satlife
from satlife import GridQuery, InputError, ParentQuery, Query, ShipQuery

ROOT = Path(__file__).parents[2]
GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"


def test_the_example_runs_in_a_kernel(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "examples" / "hunt.ipynb", as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)
    NotebookClient(notebook, timeout=120).execute()
    outputs = [output for cell in code for output in cell.outputs]
    pictures = [each.data["image/svg+xml"] for each in outputs if "data" in each]
    assert len(pictures) == 6 and all(ElementTree.fromstring(svg) is not None for svg in pictures)
    assert "c/3 orthogonal" in pictures[0] and "21. still life" in pictures[2]
    assert not any(each.get("name") == "stderr" for each in outputs)


def test_the_manual_prints_what_it_says(capsys):
    code = "\n".join(
        re.findall("```python\n(.*?)```", (ROOT / "docs/notebooks.md").read_text(), re.S)
    )
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", code)


def test_every_source_gives_the_same_pattern(tmp_path):
    (path := tmp_path / "a glider!.rle").write_text(GLIDER)
    sources = [GLIDER, "bo$2bo$3o!", ".O.\n..O\nOOO", "glider", path, str(path)]
    assert {satlife.read(source).rle for source in sources} == {GLIDER}
    assert satlife.read("xq4_153").identify().apgcode == "xq4_153"
    assert satlife.read(GLIDER, rule="B36/S23").rule.name == "B36/S23"
    with pytest.warns(UserWarning, match="first of 2"):
        assert satlife.read(f"{GLIDER}\n{GLIDER}").population == 5


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: satlife.read("missing.rle"), "no file"),
        (lambda: satlife.read(""), "empty"),
        (lambda: satlife.read(7), "expected RLE"),
        (lambda: satlife.read("o?o!"), "unknown cell"),
        (lambda: satlife.read(GLIDER).step(-1), "at least 0"),
        (lambda: satlife.read(GLIDER).step(1.5), "whole number"),
        (lambda: satlife.read(GLIDER).step(10**9), "at most"),
        (lambda: Query(2, 2, known=GLIDER), "outside"),
        (lambda: Query(4, 4, known="x = 1, y = 1\n3o!"), "past the header"),
        (lambda: ParentQuery(f"{GLIDER}\n{GLIDER}"), "one pattern"),
    ],
)
def test_bad_input_is_refused(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_steps():
    blinker = satlife.read("3o!")
    assert blinker.step().cells.tolist() == [[1], [1], [1]] and blinker.step(10**8) == blinker
    assert satlife.read("o!").step().population == 0
    wrapped = satlife.read("x = 5, y = 5, rule = B3/S23:T5,5\nbo$2bo$3o!")
    assert wrapped.step(20) == wrapped != wrapped.step(4)
    flashing = satlife.read("x = 2, y = 2, rule = B017/S1\n2o$2o!")
    assert flashing.step().background == 1 and flashing.step().step() == flashing


@pytest.mark.parametrize("name", ["glider", "b2o$2o$bo!"])
def test_an_identity_has_the_fields_of_the_record(capsys, tmp_path, name):
    (path := tmp_path / "p.rle").write_text(satlife.read(name).rle)
    _, (record,) = cli_json(capsys, "identify", path, "-g 70")
    assert {"type": "identity", **dataclasses.asdict(satlife.read(name).identify(70))} == record


def test_queries_take_pictures():
    cells = [(0, 0, 0, 1), (1, 0, 0, 0), (0, 0, 1, 1)]
    assert Query(3, 3, 2, known=["x = 2, y = 1\no!", "o?!"]) == Query(3, 3, 2, known=cells)
    assert Query(3, 3, known=satlife.read("o!")) == Query(3, 3, known=cells[:1])
    assert (
        ParentQuery(satlife.read(GLIDER))
        == ParentQuery(GLIDER)
        == ParentQuery([".O.", "..O", "OOO"])
    )
    assert GridQuery(["o?b!", satlife.read("3o!")]) == GridQuery([["1 * 0"], ["1 1 1"]])
    assert ShipQuery("c/4", 3, front="bob!") == ShipQuery("c/4", 3, front=[[0, 1, 0]])


def test_a_query_without_a_rule_takes_the_patterns():
    replicator = satlife.read(GLIDER, rule="B36/S23")
    assert ParentQuery(replicator).rule == Query(4, 4, known=replicator).rule == "B36/S23"
    assert ParentQuery(replicator, rule="B3/S23").rule == "B3/S23"
    assert dataclasses.replace(Query(4, 4), known=replicator).rule == "B3/S23"
