"""Every rule notation, read into one `Rule`."""

from satlife.rules.notation import parse_rule
from satlife.rules.rule import ALIVE, DEAD, HEXAGONAL, MOORE, VON_NEUMANN, Rule

__all__ = ["ALIVE", "DEAD", "HEXAGONAL", "MOORE", "VON_NEUMANN", "Rule", "parse_rule"]
