"""The programs that the benchmark runs, and timing one run of one as a whole process."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from typing import NamedTuple

SATLIFE = (sys.executable, "-m", "satlife")
DEFAULT, ONE_CORE, STOCK, PEER = "satlife", "one core", "stock", "rlifesrc"
_OPTIONS = {
    DEFAULT: "",
    ONE_CORE: "--jobs 1",
    STOCK: "--jobs 1 --encoding tree --no-breaking --solver cadical195 --branching native",
}
CONTENDERS = (*_OPTIONS, PEER)


class Run(NamedTuple):
    query: str
    contender: str
    seed: int
    seconds: float
    status: str  # found, none or timeout
    figure: int | None = None  # the least population, or the length of satlife's list


def rlifesrc() -> str | None:
    return shutil.which("rlifesrc") or shutil.which(os.path.expanduser("~/.cargo/bin/rlifesrc"))


def timed(command: list[str], cap: float) -> tuple[float, int | None, str]:
    """Seconds, the exit code (None at the cap), and standard output."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        # wait(timeout) polls, which would round a short run up.
        killer = threading.Timer(cap, process.kill)
        killer.start()
        try:
            code = process.wait()
        finally:
            killer.cancel()
            process.kill()
        seconds = time.perf_counter() - start
        output.seek(0)
        return seconds, code if seconds < cap else None, output.read()


def run(query: str, contender: str, seed: int, cap: float) -> Run:
    words, peer = query.split(), contender == PEER
    if peer:
        # rlifesrc goes on to a smaller pattern only when it is asked for all.
        command = [rlifesrc() or PEER, "--no-tui", *words, *["--all"] * ("-R" in words)]
    else:
        command = [*SATLIFE, "find", *words, *_OPTIONS[contender].split(), "--json"]
        command += ["--seed", str(seed)]
    seconds, code, output = timed(command, cap)
    if code is None:
        return Run(query, contender, seed, cap, "timeout")
    if code not in (0, 1 if peer else 20):
        sys.exit(f"{' '.join(command)} failed with exit code {code}")
    figure = None
    if code == 0 and peer and "-R" in words:
        figure = _least_population(output)
    elif code == 0 and not peer:
        summary = json.loads(output.splitlines()[-1])
        figure = summary["count"] if "--all" in words else summary.get("population")
    return Run(query, contender, seed, seconds, "none" if code else "found", figure)


def _least_population(output: str) -> int:
    """rlifesrc prints generation 0, which need not be the smallest."""
    last = re.split(r"(?m)^(?=x = )", output)[-1]
    done = subprocess.run(
        [*SATLIFE, "identify", "-", "--json"], input=last, capture_output=True, text=True
    )
    return min(json.loads(done.stdout.splitlines()[0])["populations"])
