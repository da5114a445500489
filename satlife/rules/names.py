"""The names by which well-known rules go, in Golly's help and on the LifeWiki."""

import re

NAMES = {
    "B3/S23": "Life, Conway, Conway's Life, Game of Life, Conway's Game of Life, CGoL",
    "B36/S125": "2x2",
    "B34/S34": "34 Life",
    "B357/S1358": "Amoeba",
    "B4678/S35678": "Anneal",
    "B0123478/S01234678": "AntiLife",
    "B345/S4567": "Assimilation",
    "B378/S235678": "Coagulations",
    "B3/S45678": "Coral",
    "B3678/S34678": "Day & Night",
    "B35678/S5678": "Diamoeba",
    "B3/S023": "DotLife",
    "B37/S23": "DryLife",
    "B3/S238": "EightLife",
    "B3/S12": "Flock",
    "B1357/S02468": "Fredkin",
    "B1/S1": "Gnarl",
    "B36/S23": "HighLife",
    "B38/S238": "HoneyLife",
    "B3/S012345678": "Life without Death, LWoD",
    "B2/S0": "Live Free or Die",
    "B345/S5": "LongLife",
    "B368/S238": "LowDeath",
    "B3/S13": "LowLife",
    "B3/S12345": "Maze",
    "B3/S1234": "Mazectric",
    "B368/S245": "Morley, Move",
    "B38/S23": "Pedestrian Life",
    "B357/S238": "Pseudo Life",
    "B1357/S1357": "Replicator",
    "B2/S": "Seeds",
    "B234/S": "Serviettes, Persian Rug",
    "B3678/S235678": "Stains",
    "B45678/S2345": "Walled Cities",
    "B2-a/S12": "Just Friends",
    "B2n3/S23-q": "LeapLife",
    "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e": "Snowflakes",
    "B3/S2-i34q": "tlife",
    "B3/S23-a5": "Travelling Ts",
    "2367/3457/5": "Banners",
    "234/34678/24": "Bloomerang",
    "/2/3": "Brian's Brain",
    "124567/378/4": "Caterpillars",
    "23/2/8": "Cooties",
    "2/13/21": "Fireworks",
    "12/34/3": "Frogs",
    "12345/45678/8": "Lava",
    "012345/458/3": "Lines",
    "345/2/4": "Star Wars",
    "3456/2/6": "Sticks",
    "345/26/5": "Transers",
    "1456/2356/16": "Xtasy",
}


def _bare(name: str) -> str:
    return re.sub(r"[-_\s'\u2019]|&(?:amp;)?|and", "", name.lower())


_RULES = {_bare(name): rule for rule, names in NAMES.items() for name in names.split(", ")}


def named_rule(name: str) -> str | None:
    """The rule string for a name, whatever its case, spaces and punctuation."""
    return _RULES.get(_bare(name))
