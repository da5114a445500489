"""What worked with release 0.1.2 still works. A later release may add, but not remove."""

import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import release_surface as surface

import satlife

HERE = Path(__file__).parent
RELEASE = json.loads((HERE / "0.1.2.json").read_text())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    surface.furnish(tmp_path)
    monkeypatch.chdir(tmp_path)


def test_every_command_flag_and_argument_is_kept():
    today = surface.all_parameters()
    for command, then in RELEASE["parameters"].items():
        assert then["flags"].items() <= today[command]["flags"].items(), command
        required, count = today[command]["arguments"], len(then["arguments"])
        assert len(required) >= count and sum(required) <= sum(then["arguments"]), command


def test_exit_codes_and_json_fields_are_kept(folder):
    for line, then in RELEASE["commands"].items():
        today = surface.outcome(line)
        assert today["exit"] == then["exit"], line
        assert set(then["fields"]) <= set(today["fields"]), line


@pytest.mark.parametrize("query", RELEASE["formulas"])
def test_clauses_are_kept_in_order(folder, query):
    assert surface.clause_hash(query) == RELEASE["formulas"][query]


def test_public_names_are_kept():
    for name, members in RELEASE["members"].items():
        assert name in satlife.__all__ and set(members) <= set(surface.members(name)), name


@pytest.mark.parametrize("name", RELEASE["signatures"])
def test_calls_are_kept(name):
    then, today = RELEASE["signatures"][name], surface.signature(name)
    positional = [each for each in then if each[1] != "KEYWORD_ONLY"]
    assert today[: len(positional)] == positional
    assert all(each in today for each in then)
    assert all(default is not None for _, _, default in (p for p in today if p not in then))


def test_the_examples_of_its_manual_print_the_same():
    script = HERE / "library-0.1.2.txt"
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == re.findall(r"print\(.*  # (.*)", script.read_text())


def summary(line):
    code, out, err = surface.run(line)
    return code, json.loads(out.splitlines()[-1]), err


@pytest.mark.parametrize("name", ["list-1", "scan-1", "sweep-1", "half-1"])
def test_its_states_open(folder, name):
    assert summary(f"status stored/{name}.state --json")[0] == 0


def test_a_half_finished_list_goes_on_with_its_cubes(folder):
    def formulas():
        with closing(sqlite3.connect("stored/half-1.state")) as database:
            keys = [key for (key,) in database.execute("SELECT key FROM entries")]
        return [key for key in keys if "/formulas/" in key]

    before, (_, stopped, _) = formulas(), summary("status stored/half-1.state --json")
    assert stopped["status"] == "stopped" and stopped["open_cubes"] > 1 and stopped["count"] > 0
    code, resumed, err = summary("resume stored/half-1.state -j 1 --limit 0 --json")
    assert (code, resumed["count"]) == (0, 963)
    assert "searched again" not in err and formulas() == before
