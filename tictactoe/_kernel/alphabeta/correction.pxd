# Correction history: the static score's mean error after each move, learnt during one search.
#
# What the network overlooks about a move, such as a chain of threats that it starts, is mostly
# still there when the same move is made elsewhere in the tree.
from ..tactics.patterns cimport recent_move
from .state cimport Searcher
from .tuning cimport CORRECTION_DEPTHS, MAX_CORRECTION_ERROR, PLY


cdef inline int corrected(Searcher* searcher, int raw_score) noexcept nogil:
    return raw_score + mean_error(searcher)[0] * searcher.selectivity.correction_percent // 100


cdef inline void learn_error(Searcher* searcher, int error, int depth) noexcept nogil:
    """`error` is a search's score less the network's. A deeper search counts for more."""
    cdef short* mean = mean_error(searcher)
    cdef int weight = min(max(depth, 0) + PLY, CORRECTION_DEPTHS // 2)
    error = max(-MAX_CORRECTION_ERROR, min(error, MAX_CORRECTION_ERROR))
    mean[0] += (error - mean[0]) * weight // CORRECTION_DEPTHS


cdef inline short* mean_error(Searcher* searcher) noexcept nogil:
    return &searcher.errors[searcher.board.pos.side][recent_move(&searcher.board, 0)]
