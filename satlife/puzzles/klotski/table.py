"""The best move of every standard board, and the file that stores it.

The file is MAGIC, a version byte, the CRC-32 of the entries (big-endian), and the entries as
one xz stream. There is one entry, a byte, for each rank: SOLVED, NO_SOLUTION, or
4 * blank + direction, where blank 0 or 1 (in reading order) goes left, up, right or down
(0 to 3) and the piece that was there slides the opposite way.
"""

from __future__ import annotations

import lzma
import struct
import zlib
from dataclasses import dataclass

import numpy as np

from satlife.errors import InputError
from satlife.puzzles.klotski import keys
from satlife.puzzles.klotski.board import CELLS, Board, Direction, Step
from satlife.puzzles.klotski.family import UNSOLVABLE, Family
from satlife.puzzles.klotski.rank import STANDARD_SET, family_size, rank
from satlife.puzzles.klotski.search import shortest_solution

MAGIC = b"satlife klotski\n"
VERSION = 1
SOLVED, NO_SOLUTION = 8, 9
LARGEST_FILE = 1 << 20

_HEADER = struct.Struct(f">{len(MAGIC)}sBI")
_DIRECTIONS = (Direction.LEFT, Direction.UP, Direction.RIGHT, Direction.DOWN)
_REMEDY = "write a new one with: satlife klotski table FILE"


@dataclass(frozen=True)
class MoveTable:
    entries: bytes

    @staticmethod
    def compute(family: Family) -> MoveTable:
        distances = family.distances
        entries = np.where(distances == UNSOLVABLE, NO_SOLUTION, SOLVED).astype(np.uint8)
        first_blank = np.zeros(len(entries), dtype=np.intp)
        for index in reversed(range(len(CELLS))):
            first_blank[family.keys & keys.field([CELLS[index]]) == 0] = index
        for step, (sources, targets) in family.edges.items():
            best = sources[distances[targets] == distances[sources] - 1]
            entered = min(map(CELLS.index, set(step.arrival.cells) - set(step.piece.cells)))
            second = first_blank[best] != entered
            entries[best] = 4 * second + _DIRECTIONS.index(step.direction.opposite)
        return MoveTable(entries.tobytes())

    def to_bytes(self) -> bytes:
        return _HEADER.pack(MAGIC, VERSION, zlib.crc32(self.entries)) + lzma.compress(self.entries)

    @staticmethod
    def from_bytes(data: bytes) -> MoveTable:
        if len(data) < _HEADER.size or not data.startswith(MAGIC):
            raise InputError(f"this is not a Klotski table; {_REMEDY}")
        _, version, checksum = _HEADER.unpack_from(data)
        if version != VERSION:
            raise InputError(
                f"the table has format version {version}, and this satlife reads version "
                f"{VERSION}; upgrade satlife, or {_REMEDY}"
            )
        stream = lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=1 << 27)
        try:
            entries = stream.decompress(data[_HEADER.size :], max_length=family_size() + 1)
        except lzma.LZMAError:
            raise _damaged("it cannot be decompressed") from None
        if len(entries) != family_size() or not stream.eof or stream.unused_data:
            raise _damaged("it has the wrong length")
        if zlib.crc32(entries) != checksum:
            raise _damaged("its checksum is wrong")
        return MoveTable(entries)

    def solution(self, board: Board) -> list[Step] | None:
        """The steps that the table gives, or None if the board has no solution."""
        if not board.is_standard:
            raise InputError(
                f"the table covers only boards with {STANDARD_SET}; solve this one without it"
            )
        steps: list[Step] = []
        seen = set()
        while not board.is_solved:
            entry = self.entries[rank(board)]
            if entry == NO_SOLUTION and not steps:
                # A file proves nothing, and a board with no solution reaches few others.
                if shortest_solution(board) is not None:
                    raise _damaged("it has no move for a board that can be solved")
                return None
            step = step_of_entry(board, entry)
            if step is None or board in seen:
                raise _damaged("its moves do not lead to the goal")
            seen.add(board)
            steps.append(step)
            board = board.after(step)
        return steps


def step_of_entry(board: Board, entry: int) -> Step | None:
    """The step that an entry stands for, if it is one that the board allows."""
    if entry >= SOLVED:
        return None
    (x, y), direction = board.blanks[entry // 4], _DIRECTIONS[entry % 4]
    piece = board.owners.get((x + direction.value[0], y + direction.value[1]))
    if piece is None or not board.allows(step := Step(piece, direction.opposite)):
        return None
    return step


def _damaged(cause: str) -> InputError:
    return InputError(f"the table is damaged: {cause}; {_REMEDY}")
