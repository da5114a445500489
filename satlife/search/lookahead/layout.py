"""The memory that a worker shares with the compiled code. It loads neither numpy nor numba.

Every field is a 64-bit integer. Those that hold an address name what lies there.
"""

from __future__ import annotations

from ctypes import Structure, c_int64

BUILD, BEGIN, WALK = range(3)  # what the compiled code is asked to do
DONE, PAUSED, SHIP, HORIZON = range(4)  # why it has stopped
ITSELF = 1  # in place of the number of a set: the row being chosen. The empty set has 0
SIGNATURE = 16  # words
BLOCKS, CHOICES, INTERNED = 1 << 8, 1 << 12, 1 << 16  # entries of the three caches
SIGNATURES = 2 * CHOICES
MOST_HALF_ROWS = 256
STACK = 1 << 17


def _integers(names: str) -> list[tuple[str, type]]:
    return [(name, c_int64) for name in names.split()]


class Half(Structure):
    """One side of the strip. A half row has `size` cells from the edge on, and the next one."""

    _fields_ = _integers(
        "size side words"
        " rule"  # uint8 [3 cells above, 3 cells, 3 cells below]: the middle one's next state
        " outer"  # uint16 [half row]: with the two cells beyond the edge before it
        " spill"  # 1 if the cell just beyond the edge must stay dead
        " of_row"  # uint8 [flipped, row]: its half row
        " in_row"  # uint16 [half row]: its cells in a row
        " bit"  # uint8 [half row]: its place in a set, which is word * 64 + seam * 16 + the rest
        " of_bit"  # uint8 [place in a set]: the half row
        " next"  # uint8 [above, middle, below]: the middle's next state; 1 << size if it spills
        " below"  # int32 [above, middle, next state]: the number of the set of those below
        " results"  # int64 [above, middle, word]: the set of the middle's possible next states
        " single"  # int32 [half row]: the number of the set of it alone; then that of all
        " sets set_count interned"  # int64 [number, word]; int32 [hash]: a recent number
        " first last"  # the choices that were last looked up
    )


class Step(Structure):
    """How far back the rows are that bear on a new row. One for each place in the period."""

    _fields_ = _integers(
        "result result_flip"  # the next generation of the row above; 0 if it is not yet chosen
        " back1 flip1 back2 flip2 back3 flip3"  # the new row's place 1, 2 and 3 generations ago
    )


class Level(Structure):
    """What is known of the path up to one of its rows."""

    _fields_ = _integers(
        "hash"  # of the window: it finds a remembered state, and never stands for one
        " live"  # the last row that is not empty
        " shown"  # a bit for each shorter period that the path has ruled out
        " symmetric"  # the path is its own mirror image, so only one of two images need follow
        " population"  # of this row's generation
        " entered"  # the count of nodes when the walk came here
    )


class Walk(Structure):
    _fields_ = _integers(
        "command"
        " period group phases"  # states are alike only at the same row modulo `phases`
        " halves steps"
        " reverse weight"  # uint16 and uint8 [row]: its mirror image, and its population
        " differences difference_count"  # int64 [n, 2]: how far back, and whether flipped
        " start"  # the first row after the empty ones that lead in
        " front mirrors"  # whether that row is live; whether a ship's mirror image will do
        " on off"  # uint16 [index]: the cells that are given
        " last_on free"  # the last row with a live cell given; the first with nothing given
        " end"  # the rows from here on are empty; 0 if there is no such bound
        " most"  # the bound on population, or -1
        " any_ship"  # one ship is enough, and states that are still open may be skipped
        " horizon stop"  # the row at which a path is handed back; the effort at which to pause
        " path levels visits at root"  # uint16, Level and int64 [index]; two indices
        " stack top"  # int64: index << 16 | row
        " nodes effort open_at"  # the last is `nodes` when something was last left unrefuted
        " best deepest"  # uint16 [index]: the longest path; its last index
        " power"  # the weight in a window's hash of the row that has just left it
        " tags states slots worth"  # uint16: remembered states; the nodes that earn a slot
        " blocks block_keys block_size"  # int64: a cache of the triangles' oldest generations
        " choices rows signatures used"  # a cache of half rows: int64 keys, uint16, int64
        " scratch"
    )
