"""Naming a pattern that is known to be periodic, quickly enough for a long list of results."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import gcd
from typing import Any

import numpy as np

from satlife.formats.apgcode import apgcode
from satlife.pattern import Cells, cropped
from satlife.rules import Rule
from satlife.simulate.dense import padded, step_growing

Fields = dict[str, Any]

LONGEST_TURN = 4  # a quarter turn must come round four times to be the identity


def label(phases: Cells, rule: Rule) -> Fields:
    """The `kind`, `period`, `dx`, `dy`, `speed` and `apgcode` of `phases[generation, y, x]`.

    Generation `len(phases)` must be a shifted, reflected or turned copy of generation 0.
    As in a query, a positive `dx` flies left and a positive `dy` flies up.
    """
    return labels(phases[None], rule)[0]


def labels(batch: Cells | Sequence[Cells], rule: Rule) -> list[Fields]:
    """The label of each of `batch[result, generation, y, x]`; quicker than one at a time."""
    if not len(batch):
        return []
    results = np.asarray(batch)
    count, background = results.shape[1], rule.background(0)
    following = step_growing(results[:, -1], rule, rule.background(count - 1))
    if count > 1:
        return [_traced(*pair, rule) for pair in zip(results, following, strict=True)]
    # Lists of still lifes are the longest by far, so they are measured all at once.
    firsts = results[:, 0]
    still = (following == padded(firsts, rule.range, background)).all(axis=(1, 2))
    filled = firsts != background
    rows, columns = filled.any(axis=2), filled.any(axis=1)
    measures = zip(
        filled.sum(axis=(1, 2)).tolist(),
        rows.argmax(axis=1).tolist(),
        (rows.shape[1] - rows[:, ::-1].argmax(axis=1)).tolist(),
        columns.argmax(axis=1).tolist(),
        (columns.shape[1] - columns[:, ::-1].argmax(axis=1)).tolist(),
        strict=True,
    )
    return [
        cycle_fields(1, 0, 0, population, [firsts[i, top:bottom, left:right]], rule)
        if still[i]
        else _traced(results[i], following[i], rule)
        for i, (population, top, bottom, left, right) in enumerate(measures)
    ]


def _traced(phases: Cells, following: Cells, rule: Rule) -> Fields:
    """Follow the pattern, past the given phases if need be, until generation 0 comes back."""
    background = rule.background(0)
    boxes = [cropped(phases[0], background)]
    margin, cells = 0, phases[0]
    for t in range(1, LONGEST_TURN * len(phases) + 1):
        if t < len(phases):
            cells = phases[t]
        else:
            cells = step_growing(cells, rule, rule.background(t - 1)) if margin else following
            margin += rule.range
        if t % len(rule.backgrounds):
            continue
        box = cropped(cells, background)
        if box.shape == boxes[0].shape and box.tobytes() == boxes[0].tobytes():
            (y0, x0), (y1, x1) = (
                divmod(int((plane != background).argmax()), plane.shape[1])
                for plane in (phases[0], cells)
            )
            population = int(np.count_nonzero(box != background))
            return cycle_fields(t, x0 - x1 + margin, y0 - y1 + margin, population, boxes, rule)
        boxes.append(box)
    raise ValueError("the phases are not those of a periodic pattern")


def cycle_fields(
    period: int, dx: int, dy: int, population: int, boxes: Sequence[Cells], rule: Rule
) -> Fields:
    """The label of a cycle of this least period. `boxes` are as `apgcode` takes them."""
    if dx or dy:
        kind, code = "spaceship", apgcode("q", period, boxes, rule)
    elif period > 1:
        kind, code = "oscillator", apgcode("p", period, boxes, rule)
    else:
        kind, code = "still life", apgcode("s", population, boxes, rule)
    return {
        "kind": kind,
        "period": period,
        "dx": dx,
        "dy": dy,
        "speed": speed(period, dx, dy),
        "apgcode": None if rule.torus else code,
    }


def speed(period: int, dx: int, dy: int) -> str | None:
    """Such as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`, in lowest terms."""
    if not dx and not dy:
        return None
    common = gcd(period, dx, dy)
    minor, major = sorted((abs(dx) // common, abs(dy) // common))
    per = f"c/{period // common}" if period > common else "c"
    if minor not in (0, major):
        return f"({major},{minor}){per} oblique"
    return f"{major if major > 1 else ''}{per} {'diagonal' if minor else 'orthogonal'}"


def describe(fields: Mapping[str, Any]) -> str:
    """A label in one line, such as `spaceship, c/4 diagonal, xq4_153`."""
    words = [fields["kind"]]
    if fields["speed"]:
        words.append(fields["speed"])
    # The speed tells the period, unless it was reduced to lowest terms.
    if gcd(fields["period"], fields["dx"], fields["dy"]) > 1:
        words.append(f"period {fields['period']}")
    if fields["apgcode"]:
        words.append(fields["apgcode"])
    return ", ".join(words)


def caption(fields: Mapping[str, Any], population: int) -> str:
    """The line that stands beside an answer of any kind of query."""
    name = describe(fields) if "period" in fields else fields["kind"]
    box = ", box {} x {}".format(*fields["box"]) if "box" in fields else ""
    return f"{name}, population {population}{box}" + ", composite" * bool(fields.get("composite"))
