"""--proof, checked by dratify, and by drat-trim where it is installed."""

import resource
import shutil
import signal
import subprocess

import pytest
from dratify import check_proof, parse_dimacs
from processes import wait_until
from searches import cli, cli_json, start

from satlife.sat.solvers.backends import BACKENDS
from satlife.sat.workers.local import Pool

NONE = "find 5 4 3 0 1"
ENDLESS = "find 14 14 9 3 1"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "the proof"


def is_accepted(folder):
    cnf, drat = folder / "query.cnf", folder / "proof.drat"
    accepted = check_proof(parse_dimacs(cnf.read_text()), drat.read_text()).ok
    if shutil.which("drat-trim"):
        report = subprocess.run(["drat-trim", cnf, drat], capture_output=True, text=True).stdout
        assert ("s VERIFIED" in report) == accepted
    return accepted


def exported(capsys, words):
    return cli(capsys, words.replace("find", "export"))[1]


@pytest.mark.parametrize(
    ("words", "options"),
    [
        (NONE, ""),
        (NONE, "-j 1"),
        (NONE, "-j 3 --branching native --seed 4"),
        (f"{NONE} --no-breaking", ""),
        ("find 1 1", ""),  # refuted at once
        ("find 6 6 4 1 1 -s D2-", ""),  # known to be none without a search
    ],
)
def test_none_is_proved_for_the_exported_formula(capsys, folder, words, options):
    assert cli(capsys, words, options, "--proof", folder)[0] == 20
    assert sorted(path.name for path in folder.iterdir()) == ["proof.drat", "query.cnf"]
    assert (folder / "query.cnf").read_text() == exported(capsys, words)
    assert is_accepted(folder)


@pytest.mark.parametrize("solver", [name for name, each in BACKENDS.items() if each.proofs])
def test_each_backend_that_offers_proofs(capsys, folder, solver):
    for words in ("find 3 3 3", "find 1 1"):
        place = folder / words
        assert cli(capsys, words, "-j 1 --solver", solver, "--proof", place)[0] == 20
        assert is_accepted(place)


def test_a_damaged_proof_is_rejected(capsys, folder):
    cli(capsys, NONE, "--proof", folder)
    lines = (folder / "proof.drat").read_text().splitlines(keepends=True)
    (folder / "proof.drat").write_text("".join(lines[: len(lines) // 10]) + "0\n")
    assert not is_accepted(folder)


@pytest.mark.parametrize(
    ("words", "jobs", "best", "refuted"),
    [
        ("find 4 4 -R", 1, 4, "find 4 4 -m 3"),
        ("find 5 5 2 -R", 2, 3, "find 5 5 2 -m 2"),
        ("find 4 4 --maximize", 2, 8, "find 4 4 --min-population 9"),
        ("find 8 8 -R --min-population 20", 2, 20, None),
        ("find 4 4 --maximize -m 6", 1, 6, None),
    ],
)
def test_an_optimum_is_proved(capsys, folder, words, jobs, best, refuted):
    code, lines = cli_json(capsys, words, "-j", jobs, "--proof", folder)
    assert (code, lines[-1]["population"], lines[-1]["optimal"]) == (0, best, True)
    assert is_accepted(folder)
    assert refuted is None or (folder / "query.cnf").read_text() == exported(capsys, refuted)


@pytest.mark.parametrize(
    ("words", "code"), [("find 4 4", 0), ("find 4 4 -j 1", 0), (f"{ENDLESS} --timeout 0.5", 124)]
)
def test_no_proof_without_none(capsys, folder, words, code):
    result = cli(capsys, words, "--proof", folder)
    assert result[0] == code and "No proof" in result[2] and not folder.exists()


def test_the_proof_grows_on_disk_and_is_unnamed_until_whole(folder):
    part = folder / "proof.drat.part"
    with start(*ENDLESS.split(), "-j", 1, "--proof", folder) as run:
        try:
            size = wait_until(lambda: part.exists() and part.stat().st_size, "the proof begins")
            wait_until(lambda: part.stat().st_size > size, "the proof grows")
        finally:
            run.send_signal(signal.SIGKILL)
    assert not (folder / "proof.drat").exists() and not (folder / "query.cnf").exists()


def test_a_full_disk_is_a_failure_and_not_none(folder):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    with start(*["find", "9", "9", "3", "0", "1", "--proof"], folder, preexec_fn=limit) as run:
        err = run.communicate()[1]
    assert run.returncode == 1 and "cannot write" in err and not folder.exists()


@pytest.mark.parametrize("options", ["--solver kissat404", "--solver cat", "--all", "--limit 2"])
def test_what_can_give_no_proof_is_refused(capsys, folder, options):
    code, _, err = cli(capsys, ENDLESS, options, "--proof", folder)
    assert code == 2 and "--proof" in err and not folder.exists()


def test_only_the_same_query_replaces_a_proof(capsys, folder):
    for _ in range(2):
        assert cli(capsys, NONE, "--proof", folder)[0] == 20
    code, _, err = cli(capsys, "find 1 1 --proof", folder)
    assert code == 2 and "another directory" in err
    assert (folder / "query.cnf").read_text() == exported(capsys, NONE)


def test_long_comments_are_cut_for_drat_trim(capsys, monkeypatch, folder):
    monkeypatch.setattr("satlife.search.proof._LONGEST_COMMENT", 70)
    for _ in range(2):
        assert cli(capsys, NONE, "--proof", folder)[0] == 20
    assert max(map(len, (folder / "query.cnf").read_text().splitlines())) <= 73
    assert is_accepted(folder)


def test_a_finished_state_gets_its_proof_once(capsys, monkeypatch, folder):
    state = folder.with_name("state")
    assert cli(capsys, NONE, "--state", state)[0] == 20
    assert cli(capsys, "resume", state, "--proof", folder)[0] == 20
    monkeypatch.setattr(Pool, "submit", None)
    assert cli(capsys, "resume", state)[0] == 20
    assert is_accepted(folder)


def test_a_sweep_proves_each_none(capsys, folder):
    lines = cli_json(capsys, "sweep 2..3 2..3 2 --proof", folder)[1][:-1]
    proofs = [folder / line["proof"] for line in lines if line["status"] == "none"]
    assert len(proofs) == 3 and sorted(folder.iterdir()) == sorted(proofs)
    assert all(map(is_accepted, proofs))


@pytest.mark.parametrize(
    ("strong", "weak"),
    [
        ("find 4 4 2 -R", "find 4 4 2 -R -m 1"),
        (f"{NONE} -R", f"{NONE} -R -m 3"),
        ("find 4 4 --maximize", "find 4 4 --maximize --min-population 12"),
    ],
)
def test_a_proof_is_replaced_only_by_one_that_says_as_much(capsys, folder, strong, weak):
    assert cli(capsys, weak, "--proof", folder)[0] == 20
    assert cli(capsys, strong, "--proof", folder)[0] in (0, 20)
    kept = (folder / "query.cnf").read_bytes()
    code, _, error = cli(capsys, weak, "--proof", folder)
    assert (code, "another directory" in error) == (2, True)
    assert (folder / "query.cnf").read_bytes() == kept
