# Many games of one shape, in flat arrays.
#
# A game has two planes: the mover's stones, then the other's. Unlike a bitboard, a plane has no
# spare bits: bit i is cell i, so that it spreads straight into an observation. X's and O's
# bitboards are kept too, for the win check.
from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t, uint64_t

from ..base.bitboard cimport Word
from ..game.geometry cimport Geometry
from ..game.position cimport Position

cdef struct Status:
    int16_t empties
    int8_t side
    int8_t winner

cdef struct BatchState:
    const Geometry* geometry
    int64_t count
    int plane_words
    Word* planes
    Word* stones
    Status* status
    uint64_t random


cdef bint allocate_games(BatchState* games, const Geometry* geometry, int64_t count) noexcept nogil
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
