"""Recognising the formula that a state's cubes belong to."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from satlife.encode.encoder import Encoding, encode
from satlife.query import BaseQuery, Settings
from satlife.query.settings import ORDERS
from satlife.search.state.journal import Journal


def fingerprint(encoding: Encoding) -> str:
    import hashlib

    digest = hashlib.sha256(encoding.cells.literals.tobytes())
    for block in encoding.formula.blocks():
        digest.update(b"%d %d " % (block.shape[1], block.nbytes))
        digest.update(block.tobytes())
    return digest.hexdigest()[:32]


def encode_as_begun(
    query: BaseQuery, settings: Settings, journal: Journal, check_time: Callable[[], None]
) -> tuple[Encoding, Settings]:
    """Unless a scan is asked for, keep the one that the state has cubes for: another release may
    have chosen another. Every later formula of the search must have the settings returned."""
    usual = encode(query, settings, None, check_time)
    begun = journal.formulas()
    if settings.order == "automatic" and begun and fingerprint(usual) not in begun:
        for order in ORDERS:
            if order != "automatic":  # even in the usual order, it may start from the other end
                earlier = replace(settings, order=order)
                encoding = encode(query, earlier, None, check_time)
                if fingerprint(encoding) in begun:
                    return encoding, earlier
    return usual, settings
