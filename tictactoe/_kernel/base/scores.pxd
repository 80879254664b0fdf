# The engine's scores, and how its table holds one. The threat search reads that table for hints.
#
# A score is for the side to move. An ordinary one is SCORE_UNIT times the logarithm of the odds of
# winning. One from DECISIVE up says that the search sees a win, in WIN - score plies.
from libc.stdint cimport int16_t, uint64_t

cdef enum:
    SCORE_UNIT = 200
    MAX_ORDINARY = 5000
    DECISIVE = 29000
    WIN = 30000
    INFINITE = 31000

cdef enum Bound:
    # What a stored score says of the true one.
    AT_LEAST = 1
    AT_MOST = 2
    EXACT = AT_LEAST | AT_MOST

cdef struct ScoreEntry:
    int16_t score  # A decisive one counts its plies from the entry's position, not from the root.
    int16_t depth
    int16_t move   # The best, or NO_BIT.
    int16_t bound

cdef union PackedScore:
    ScoreEntry entry
    uint64_t data
