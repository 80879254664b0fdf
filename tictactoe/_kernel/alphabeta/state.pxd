# What one thread of the alpha-beta search keeps. It is on the heap, so a small stack will do.
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from ..base.bitboard cimport MAX_BITS, NO_BIT, Bit
from ..base.limits cimport Meter
from ..base.table cimport Table, TableMemory
from ..game.position cimport is_finished
from ..game.rules cimport TACTICAL_GAME, require
from ..game.snapshot cimport Snapshot
from ..network.evaluator cimport Evaluator, refresh, value
from ..network.inference cimport Weights
from ..tactics.patterns cimport MAX_PLY, Patterns, load_patterns
from ..tactics.ranking cimport Ranking
from .tuning cimport MAX_DEFERRED, Selectivity, selectivity_for

cdef enum:
    MAX_ITERATIONS = 64
    NODES_PER_BATCH = 64

cdef struct Variation:
    # The principal variation: the best play for both sides that the search has found.
    int length
    short moves[MAX_PLY]

cdef struct DeferredMove:
    Bit bit
    int reduction

cdef struct Frame:
    # One ply of the present path.
    Bit killer         # The quiet move that last caused a cutoff at this ply, or NO_BIT.
    int static_score   # With its correction. A forced node has minus its parent's.
    bint is_evaluated  # Whether that is its own.
    int rise, fall     # How far a search may well move the static score.
    Ranking ranking    # The moves that are still to be tried.
    DeferredMove deferred[MAX_DEFERRED]  # Moves that another thread was on, to be tried last.
    Variation variation

cdef struct Searcher:
    Table* table
    Meter meter
    short history[2][MAX_BITS]  # By side and cell: how well the move has done anywhere in the tree.
    short counters[2][MAX_BITS]  # By side and the opponent's cell: its last refutation, or NO_BIT.
    short errors[2][MAX_BITS]    # Likewise: the static score's usual error. See correction.pxd.
    Selectivity selectivity
    Evaluator evaluator
    Frame frames[MAX_PLY + 1]
    Variation root_variations[MAX_BITS]  # By root move, once it has had a score of its own.
    Patterns board


cdef inline Searcher* new_searcher(Snapshot game, TableMemory memory, Weights weights) except NULL:
    """The caller must free it, and keep the table and the weights alive until then."""
    require(game.pos.rules, TACTICAL_GAME, "the engine's search")
    if is_finished(&game.pos):
        raise ValueError("the game is over")
    cdef Searcher* searcher = <Searcher*>malloc(sizeof(Searcher))
    cdef int ply
    if searcher == NULL:
        raise MemoryError
    searcher.table = &memory.table
    memset(searcher.history, 0, sizeof(searcher.history))
    memset(searcher.counters, NO_BIT, sizeof(searcher.counters))
    memset(searcher.errors, 0, sizeof(searcher.errors))
    for ply in range(MAX_PLY + 1):
        searcher.frames[ply].killer = NO_BIT
    load_patterns(&searcher.board, game)
    try:
        refresh(&searcher.evaluator, weights, &searcher.board, searcher.table)
    except MemoryError:
        free(searcher)
        raise
    searcher.selectivity = selectivity_for(searcher.evaluator.has_network)
    searcher.frames[0].static_score = value(&searcher.evaluator, &searcher.board)
    searcher.frames[0].is_evaluated = True
    return searcher


cdef inline void set_variation(Frame* frame, Bit bit) noexcept nogil:
    """Make the frame's variation a move that has just been searched, and that move's own."""
    cdef const Variation* rest = &(frame + 1).variation
    frame.variation.moves[0], frame.variation.length = bit, rest.length + 1
    memcpy(&frame.variation.moves[1], rest.moves, rest.length * sizeof(short))
