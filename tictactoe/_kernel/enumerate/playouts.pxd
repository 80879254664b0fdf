from libc.stdint cimport uint64_t, uint8_t

from ..game.position cimport Position, Side


# The winner of one uniformly random game, or NOBODY. `visits` is NULL unless repetition can draw,
# and is left as it was found.
cdef Side random_winner(const Position* pos, uint8_t* visits, uint64_t random) noexcept nogil
