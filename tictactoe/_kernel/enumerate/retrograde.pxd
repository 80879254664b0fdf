# The exact score of each move in a tiny game, from a table that is made on first use.
from ..game.rules cimport FILLING_GAME, THREE_STONES_SLIDE, Rules, gives
from ..game.snapshot cimport Snapshot
from ..game.terni cimport MAX_TERNI_MOVES, POINTS

cdef struct Scores:
    int count
    short moves[MAX_TERNI_MOVES]  # In the order of `list_moves`.
    int scores[MAX_TERNI_MOVES]   # +n wins on ply n, -n loses on it, and 0 draws.
    int codes[MAX_TERNI_MOVES]    # Of the positions after the moves.


cdef inline bint is_tiny_game(const Rules* rules) noexcept:
    return gives(rules, THREE_STONES_SLIDE) or (
        gives(rules, FILLING_GAME) and rules.geometry.cells <= POINTS
    )


cdef int find_scores(Snapshot game, Scores* found) except -1
