"""Which literal stands for which cell: all that is needed to read a model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from satlife.errors import InputError
from satlife.pattern import Cells
from satlife.sat.cnf.formula import FALSE, TRUE, Literals, literal_values


@dataclass(frozen=True)
class CellMap:
    literals: Literals  # [generation, y, x, state - 1]; a cell with none of them true is dead

    def decode(self, models: Sequence[bytes]) -> Cells:
        """[model, generation, y, x]"""
        table = np.frombuffer(b"".join(models), np.uint8).reshape(len(models), len(models[0]))
        states = np.arange(1, self.literals.shape[-1] + 1, dtype=np.uint8)
        cells: Cells = (literal_values(self.literals, table) * states).max(axis=-1)
        return cells

    def records(self) -> Iterator[dict[str, Any]]:
        """One JSON object for each row and state, with true or false for a cell that is fixed."""
        constants: dict[int, object] = {TRUE: True, FALSE: False}
        generations, height, _, states = self.literals.shape
        for t, state, y in np.ndindex(generations, states, height):
            row = [constants.get(x, x) for x in self.literals[t, y, :, state].tolist()]
            yield {"t": t, "state": state + 1, "y": y, "literals": row}

    @staticmethod
    def from_records(records: list[Any], variable_count: int) -> CellMap:
        damaged = InputError("the cell-to-variable map of the CNF file is missing or damaged")
        try:
            rows = {(row["t"], row["state"] - 1, row["y"]): row["literals"] for row in records}
            shape = [1 + max(key[axis] for key in rows) for axis in range(3)]
            if shape[0] * shape[1] * shape[2] != len(records):
                raise damaged
            table = [[_literal(x, variable_count) for x in rows[k]] for k in np.ndindex(*shape)]
            return CellMap(np.moveaxis(np.array(table, np.int32).reshape(*shape, -1), 1, -1))
        except (TypeError, KeyError, ValueError):
            raise damaged from None


def _literal(value: object, variable_count: int) -> int:
    if isinstance(value, bool):
        return TRUE if value else FALSE
    if not isinstance(value, int) or not 0 < abs(value) <= variable_count:
        raise ValueError(value)
    return value
