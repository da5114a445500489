"""A few well-known patterns, for a first try. No search consults them."""

from __future__ import annotations

import re

CLASSICS = {
    "glider": "bo$2bo$3o!",
    "gosper-gun": (
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$"
        "10bo5bo7bo$11bo3bo$12b2o!"
    ),
    "simkin-gun": (
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$"
        "21b3o$23bo!"
    ),
    "pulsar": (
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$"
        "o4bobo4bo2$2b3o3b3o!"
    ),
    "pentadecathlon": "2bo4bo$2ob4ob2o$2bo4bo!",
}


def classic(name: str) -> str | None:
    """The RLE of a classic. `Gosper glider gun`, `gosper-gun` and `gosper` name the same one."""
    word = re.sub(r"[-_ ]", "", name.lower())
    word = re.sub(r"^(gosper|simkin)(glider)?(gun)?$", r"\1-gun", word)
    return f"#N {word}\n{CLASSICS[word]}" if word in CLASSICS else None
