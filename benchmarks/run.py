"""satlife against rlifesrc and a stock SAT encoding, side by side. See docs/speed.md.

    python benchmarks/run.py --quick
    python benchmarks/run.py

Run nothing else on the machine meanwhile.
"""

from __future__ import annotations

import argparse
import compileall
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from contenders import CONTENDERS, PEER, SATLIFE, STOCK, Run, rlifesrc, run, timed
from families import FAMILIES
from report import Results

import satlife


def runs(options: argparse.Namespace, contenders: list[str], earlier: list[Run]) -> Iterator[Run]:
    for family in FAMILIES:
        if options.family not in family.name:
            continue
        for query in family.quick if options.quick else (*family.quick, *family.slow):
            kept = [each for each in earlier if each.query == query]
            if {each.contender for each in kept} == set(contenders):
                yield from kept
                continue
            for contender in contenders:
                # rlifesrc has no seed.
                seeds = options.seeds if family.first_find and contender != PEER else 1
                for seed in range(seeds):
                    yield (done := run(query, contender, seed, options.cap))
                    if done.status == "timeout" and contender == STOCK:
                        break  # it would double the benchmark's length


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--quick", action="store_true", help="the short queries, one seed, a cap of 10 s, no stock")
    add("--family", default="", help="only the families with this in their name")
    add("--without", action="append", default=[], choices=CONTENDERS[1:], help="leave this out")
    add("--seeds", type=int, help="for first finds; by default 3")
    add("--cap", type=float, help="seconds for each run; by default 60")
    add("--resume", action="store_true", help="keep the queries that the folder has whole")
    add("--output", type=Path, default=Path(__file__).parent / "results", help="a folder")
    options = parser.parse_args()
    options.seeds = options.seeds or (1 if options.quick else 3)
    options.cap = options.cap or (10 if options.quick else 60)
    if not any(options.family in family.name for family in FAMILIES):
        parser.error(f"the families are: {'; '.join(family.name for family in FAMILIES)}")
    return options


def main() -> None:
    options = read_options()
    left_out = set(options.without)
    if rlifesrc() is None:
        print("rlifesrc is missing (cargo install rlifesrc --version 0.6.1), so the ratios are")
        print("to the stock baseline.")
        left_out.add(PEER)
    if options.quick and PEER not in left_out:
        left_out.add(STOCK)
    compileall.compile_dir(Path(satlife.__file__).parent, quiet=1)  # as an installation does
    # The figures are for a warm cache, and this waits for the look-ahead to be compiled.
    timed([*SATLIFE, "compare", "7", "9", "3", "0", "1", "--solvers", "lookahead"], 300)
    options.output.mkdir(parents=True, exist_ok=True)

    path = options.output / "runs.jsonl"
    lines = path.read_text().splitlines() if options.resume and path.exists() else []
    earlier, done = [Run(**json.loads(line)) for line in lines], []
    with open(path, "w") as log:
        for each in runs(options, [c for c in CONTENDERS if c not in left_out], earlier):
            done.append(each)
            print(json.dumps(each._asdict()), file=log, flush=True)
            line = f"{each.query:34} {each.contender:9} {each.seconds:6.2f} {each.status}"
            print(line, file=sys.stderr)
    results = Results(done, options.cap)
    tables = f"{results.by_family()}\n\n{results.by_query()}\n"
    print(tables)
    (options.output / "tables.md").write_text(tables)
    results.draw_cactus(options.output / "cactus.png")
    if wrong := list(results.disagreements()):
        sys.exit("The answers disagree:\n" + "\n".join(wrong))
    print(f"The answers agree. The tables and the cactus plot are in {options.output}.")


if __name__ == "__main__":
    main()
