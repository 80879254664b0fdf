# Many games under the same rules, in flat arrays, so that a step of them all stays in the cache.
#
# Each game is kept twice over. Its two bitboards, X's and O's, serve the test for a win. Its two
# planes, the mover's and then the opponent's, have no spare bits: bit i is cell i, so that a plane
# spreads straight into an observation. Both take only the words that the board's size needs:
#
#     stones   | game 0: X | game 0: O | game 1: X | ...
#     planes   | game 0: mover | game 0: opponent | game 1: mover | ...
#
# A step here only fills a cell, so the rules must be those of a GOMOKU_GAME.
from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t, uint64_t

from ..base.bitboard cimport Word
from ..game.geometry cimport Geometry
from ..game.position cimport Position
from ..game.rules cimport Rules

cdef enum:
    STALEMATE = 2

cdef struct Status:
    # These fields of a game's Position. `winner` is STALEMATE for one that `is_drawn`.
    int16_t empties
    int8_t side
    int8_t winner

cdef struct BatchState:
    const Rules* rules        # NULL until `allocate_games`.
    const Geometry* geometry
    int64_t count
    int plane_words           # The words in one plane.
    Word* planes
    Word* stones
    Status* status
    uint64_t random           # The state of the random numbers.


cdef bint allocate_games(BatchState* games, const Rules* rules, int64_t count) noexcept nogil
cdef void free_games(BatchState* games) noexcept nogil
cdef void reset_games(BatchState* games, const uint8_t* where) noexcept nogil
cdef void load_game(BatchState* games, int64_t game, const Position* pos) noexcept nogil
cdef void unload_game(const BatchState* games, int64_t game, Position* pos) noexcept nogil
cdef int64_t first_illegal(const BatchState* games, const int64_t* cells) noexcept nogil
cdef void step_games(BatchState* games, const int64_t* cells) noexcept nogil
cdef void draw_moves(BatchState* games, int64_t* cells) noexcept nogil
cdef void write_masks(const BatchState* games, uint8_t* out) noexcept nogil
cdef void write_planes(const BatchState* games, uint8_t* out) noexcept nogil


cdef inline bint is_going(Status status) noexcept nogil:
    return (status.winner < 0) & (status.empties > 0)
