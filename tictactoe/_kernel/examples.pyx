"""Shows training and the tests what the networks see. Nothing in the package imports it."""

from libc.stdint cimport uint8_t, uint16_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from .alphabeta.ordering cimport candidates
from .base.bitboard cimport Bit, Bitboard, has_bit
from .game.geometry cimport DIRECTIONS, MAX_CELLS, Geometry
from .game.position cimport Side, is_finished
from .game.rules cimport GOMOKU_GAME, require
from .game.snapshot cimport Snapshot
from .network.inputs cimport (
    col_of,
    distance_from,
    is_active,
    margins_of,
    profile_row,
    row_of,
    shape_pairs,
)
from .tactics.ladder cimport rung_of
from .tactics.patterns cimport RECENT_MOVES, Patterns, load_patterns, recent_move
from .tactics.shapes cimport combination_of

cdef struct Described:
    uint16_t own
    uint16_t other
    uint8_t pairs[DIRECTIONS]
    uint8_t distances[RECENT_MOVES]
    uint8_t row
    uint8_t col
    uint8_t margins
    uint8_t flags

cdef enum:
    ACTIVE_FLAG = 1
    CANDIDATE_FLAG = 2

ACTIVE, CANDIDATE = <int>ACTIVE_FLAG, <int>CANDIDATE_FLAG
# The same struct, as NumPy takes it.
CELL_FIELDS = [
    ("own", "u2"),
    ("other", "u2"),
    ("pairs", "u1", <int>DIRECTIONS),
    ("distances", "u1", <int>RECENT_MOVES),
    ("row", "u1"),
    ("col", "u1"),
    ("margins", "u1"),
    ("flags", "u1"),
]


def describe(Snapshot game not None):
    """The inputs of each cell that is active or is a candidate move, as bytes of CELL_FIELDS."""
    cdef Patterns* board = new_patterns(game)
    cdef Described cells[MAX_CELLS]
    cdef int count = list_cells(board, cells)
    free(board)
    return (<char*>cells)[:count * sizeof(Described)]


def combinations(Snapshot game not None):
    """For the pattern network: 2 × 400 of uint16, by cell for the mover and then the opponent."""
    cdef Patterns* board = new_patterns(game)
    cdef uint16_t[2][MAX_CELLS] found
    cdef int cell, whose
    memset(found, 0, sizeof(found))
    for whose in range(2):
        for cell in range(board.pos.geometry.cells):
            found[whose][cell] = combination_of(
                board.profiles[board.pos.geometry.bit_of[cell]][board.pos.side ^ whose]
            )
    free(board)
    return (<char*>found)[:sizeof(found)]


cdef Patterns* new_patterns(Snapshot game) except NULL:
    require(game.pos.rules, GOMOKU_GAME, "training")
    if is_finished(&game.pos):
        raise ValueError("the game is over")
    cdef Patterns* board = <Patterns*>malloc(sizeof(Patterns))
    if board == NULL:
        raise MemoryError
    load_patterns(board, game)
    return board


cdef int list_cells(const Patterns* board, Described* cells) noexcept:
    cdef Bitboard moves = candidates(board, rung_of(board), True)
    cdef int cell, flags, count = 0
    cdef Bit bit
    for cell in range(board.pos.geometry.cells):
        bit = board.pos.geometry.bit_of[cell]
        flags = ACTIVE_FLAG * is_active(board.quads[bit]) + CANDIDATE_FLAG * has_bit(&moves, bit)
        if flags:
            cells[count] = inputs_of(board, bit, flags)
            count += 1
    return count


cdef Described inputs_of(const Patterns* board, Bit bit, int flags) noexcept:
    cdef const Geometry* geometry = board.pos.geometry
    cdef Side mover = board.pos.side
    cdef Described cell
    cdef int direction, age
    cell.own = profile_row(board.profiles[bit][mover])
    cell.other = profile_row(board.profiles[bit][mover ^ 1])
    for direction in range(DIRECTIONS):
        cell.pairs[direction] = <uint8_t>(shape_pairs(board.quads[bit], mover) >> 8 * direction)
    for age in range(RECENT_MOVES):
        cell.distances[age] = distance_from(geometry, recent_move(board, age), bit)
    cell.row, cell.col = row_of(geometry, bit), col_of(geometry, bit)
    cell.margins, cell.flags = margins_of(geometry, bit), flags
    return cell
