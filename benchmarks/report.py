"""The benchmark's tables and its cactus plot."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import geometric_mean

from contenders import CONTENDERS, DEFAULT, ONE_CORE, PEER, STOCK, Run
from families import FAMILIES


class Results:
    def __init__(self, runs: Sequence[Run], cap: float) -> None:
        self._cap = cap
        self._runs: dict[tuple[str, str], list[Run]] = {}
        for run in runs:
            self._runs.setdefault((run.query, run.contender), []).append(run)
        self._contenders = [c for c in CONTENDERS if any(run.contender == c for run in runs)]
        asked = {run.query for run in runs}
        families = {f: [q for q in (*f.quick, *f.slow) if q in asked] for f in FAMILIES}
        self._families = {family: queries for family, queries in families.items() if queries}
        self._queries = [query for queries in self._families.values() for query in queries]

    def disagreements(self) -> Iterator[str]:
        for query in self._queries:
            decided = self._decided(query)
            figures = {run.figure for run in decided} - {None}
            if len({run.status for run in decided}) > 1 or len(figures) > 1:
                yield f"{query}: " + ", ".join(f"{r.contender} {_answer(r)}" for r in decided)

    def by_family(self) -> str:
        """Ratios of time, as geometric means over the queries."""
        peer = PEER if PEER in self._contenders else STOCK
        pairs = dict.fromkeys([(DEFAULT, peer), (ONE_CORE, peer), (DEFAULT, STOCK)])
        pairs = [pair for pair in pairs if set(pair) <= set(self._contenders)]

        def ratios(queries: list[str]) -> list[str]:
            means = (
                geometric_mean(self._seconds(q, a) / self._seconds(q, b) for q in queries)
                for a, b in pairs
            )
            return [f"{mean:.2g}" if mean < 1 else f"{mean:.2f}" for mean in means]

        rows = [
            [family.name, str((peer == PEER and family.target) or ""), *ratios(queries)]
            for family, queries in self._families.items()
        ]
        rows.append(["all", "", *ratios(self._queries)])
        return table(["Family", "target", *(f"{a} / {b}" for a, b in pairs)], rows)

    def by_query(self) -> str:
        rows = []
        for query in self._queries:
            answer = next(map(_answer, self._decided(query)), "undecided")
            rows.append([f"`{query}`", answer, *(self._cell(query, c) for c in self._contenders)])
        return table(["Query", "Answer", *self._contenders], rows)

    def draw_cactus(self, path: Path) -> None:
        from matplotlib.figure import Figure

        figure = Figure(figsize=(6.4, 4), layout="constrained")
        axes = figure.subplots()
        for contender, marker in zip(self._contenders, "osD^", strict=False):
            times = sorted(
                self._seconds(query, contender)
                for query in self._queries
                if all(run.status != "timeout" for run in self._runs[query, contender])
            )
            axes.plot(range(1, len(times) + 1), times, marker=marker, ms=4, label=contender)
        axes.set(xlabel=f"queries solved, of {len(self._queries)}", ylabel="seconds", yscale="log")
        axes.grid(alpha=0.3)
        axes.legend()
        figure.savefig(path, dpi=100, metadata={"Software": None})

    def _decided(self, query: str) -> list[Run]:
        runs = (run for each in self._contenders for run in self._runs[query, each])
        return [run for run in runs if run.status != "timeout"]

    def _seconds(self, query: str, contender: str) -> float:
        """The cap counts double against satlife, and once against the others."""
        penalty = self._cap * (2 if contender in (DEFAULT, ONE_CORE) else 1)
        runs = self._runs[query, contender]
        return geometric_mean(penalty if r.status == "timeout" else r.seconds for r in runs)

    def _cell(self, query: str, contender: str) -> str:
        runs = self._runs[query, contender]
        capped = sum(run.status == "timeout" for run in runs)
        if capped == len(runs):
            return f">{self._cap:g}"
        seconds = self._seconds(query, contender)
        return f"{seconds:.{2 if seconds < 10 else 1}f}" + f" ({capped} capped)" * bool(capped)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def _answer(run: Run) -> str:
    return run.status if run.figure is None else f"{run.figure:,}"
