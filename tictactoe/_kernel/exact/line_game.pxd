# "Can the attacker force a win?", put in terms of live lines alone. Theorists call a set of cells
# with the lines that win on it a hypergraph.
#
# A board of at most 64 cells keeps its cell numbers, so that table entries serve any position on
# it. So does one of at most 128 while its live cells need two words anyway. Otherwise the empty
# cells on live lines are numbered afresh from 0. A crowded 20×20 board then still fits in one word.
cimport cython
from libc.stdint cimport int64_t

from ..base.bitboard cimport Bitboard
from ..base.hashing cimport Key
from ..game.geometry cimport MAX_CELLS
from ..game.rules cimport Rules
from ..game.symmetry cimport MAX_SYMMETRIES

cdef enum:
    # The two roles. Either may be X.
    ATTACKER = 0
    DEFENDER = 1

cdef enum:
    NO_DEADLINE = 255
    LOSSLESS_CELLS = 36   # On a board of up to this many cells, a table key is the position itself.

cdef struct Span:
    # A window on the board: its first bit, and the step to the next.
    short start, step

cdef struct Hypergraph:
    const Rules* rules
    bint is_renumbered
    int width                  # Cells are numbered from 0 to width - 1.
    short cells[MAX_CELLS]     # The board's cell for each number.
    Bitboard empty
    int counts[2]              # By role: how many lines it has.
    Bitboard* windows          # Each line's cells: the attacker's first, in order along each track.
    Span* spans                # Where each line lies on the board.
    int mover                  # A role.
    int deadline               # How many moves the attacker may make, or NO_DEADLINE.

    bint has_lossless_keys
    int size_code              # For lossless keys: rows, cols and k as one number of 13 bits.
    Key key                    # For the others: a hash of the rules and of what the numbers mean.
    Key located_key          # It also fixes where the cells and lines lie, as a lemma does.

    int symmetries             # How many the position has, apart from the identity.
    short images[MAX_SYMMETRIES][MAX_CELLS]  # For each of them, the image of each number.
    int symmetry_names[MAX_SYMMETRIES]       # And its number among the board's.
    short centrality[MAX_CELLS]  # From 1 to 39. It breaks ties between moves.
    int64_t* busy              # For `busy_counter`, or NULL if only one thread will search.


@cython.final
cdef class LineGame:
    cdef Hypergraph graph
