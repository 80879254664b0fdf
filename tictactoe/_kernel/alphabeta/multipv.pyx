"""A root that gives several of the best moves a score and a line each, for analysis.

The usual root asks of a later move only whether it beats the best. This one asks whether it beats
the last of the `count` best, and if so searches it fully. Every legal move is tried. A depth counts
only once it is finished, so all the scores come from one depth, and compare.
"""

cimport cython
from libc.stdlib cimport abs, free

from ..base.bitboard cimport Bit, Bitboard, has_bit
from ..base.hashing cimport same_key
from ..base.limits cimport Limits
from ..base.scores cimport DECISIVE, INFINITE, WIN
from ..base.table cimport TableMemory
from ..game.geometry cimport MAX_CELLS, Geometry
from ..game.moves cimport legal_bits
from ..game.snapshot cimport Snapshot
from ..network.evaluator cimport update, value
from ..network.line_net cimport Weights
from ..tactics.ladder cimport CAN_WIN, STALEMATED, Rung, rung_of, winning_cells
from ..tactics.patterns cimport make, unmake
from ..tactics.ranking cimport RankedMove, Ranking, bit_of, prior_of, take_best
from .ordering cimport order_moves
from .pvs cimport late_move_reduction, search_move
from .state cimport (
    MAX_ITERATIONS,
    NODES_PER_BATCH,
    Searcher,
    Variation,
    new_searcher,
    set_variation,
)
from .tuning cimport ASPIRATION_MARGIN, ASPIRATION_PLIES, PLY

from ..base.outcome import Outcome

cdef struct ScoredMove:
    Bit bit
    int prior_gap   # How far its prior is below the best.
    int score
    bint is_exact   # If not, the true score is no higher, and the variation means nothing.
    bint is_pinned  # It gets an exact score even if it is not among the best.
    bint is_fixed   # Its score is known for good, so it is not searched.
    Variation variation

cdef struct Standings:
    int depth  # In plies.
    int size
    ScoredMove moves[MAX_CELLS]  # The best comes first.


cdef void search_depth(
    Searcher* searcher, const Standings* last, Standings* new, int count
) noexcept nogil:
    """Fill `new` from a search one ply deeper. It means nothing if the slice ends."""
    cdef ScoredMove move
    cdef int i
    new.depth, new.size = last.depth + 1, 0
    for i in range(last.size):
        move = last.moves[i]
        if move.is_fixed:
            pass
        elif i < count or move.is_pinned:
            score_exactly(searcher, &move, new.depth)
        else:
            score_above(searcher, &move, new.moves[count - 1].score, i + 1, new.depth)
        if searcher.meter.stopped:
            return
        enter(new, &move)


cdef void score_exactly(Searcher* searcher, ScoredMove* move, int depth) noexcept nogil:
    """Start with a window round the move's last score, and widen it until the new one is inside."""
    cdef int alpha, beta, margin = 2 * INFINITE
    if depth >= ASPIRATION_PLIES and abs(move.score) < DECISIVE:
        margin = ASPIRATION_MARGIN
    while True:
        alpha, beta = max(move.score - margin, -INFINITE), min(move.score + margin, INFINITE)
        move.score = search_move(searcher, move.bit, alpha, beta, (depth - 1) * PLY, 0, True)
        if searcher.meter.stopped or alpha < move.score < beta:
            break
        margin = 2 * margin if abs(move.score) < DECISIVE else 2 * INFINITE
    take_variation(searcher, move)


cdef void score_above(
    Searcher* searcher, ScoredMove* move, int floor, int rank, int depth
) noexcept nogil:
    """Find the move's exact score only if that is above `floor`."""
    cdef int reduction = late_move_reduction(&searcher.selectivity, move.prior_gap, rank, depth)
    reduction = reduction * searcher.selectivity.root_reduction_percent // 100
    move.score = search_move(
        searcher, move.bit, floor, INFINITE, (depth - 1) * PLY, reduction, False
    )
    move.is_exact = False
    if move.score > floor:
        take_variation(searcher, move)


cdef inline void take_variation(Searcher* searcher, ScoredMove* move) noexcept nogil:
    set_variation(searcher.frames, move.bit)
    move.variation, move.is_exact = searcher.frames[0].variation, True


cdef void enter(Standings* standings, const ScoredMove* move) noexcept nogil:
    """Put a move in its place, which is after those that score the same."""
    cdef int place = standings.size
    while place and standings.moves[place - 1].score < move.score:
        standings.moves[place] = standings.moves[place - 1]
        place -= 1
    standings.moves[place] = move[0]
    standings.size += 1


cdef int static_score(Searcher* searcher, Bit bit) noexcept:
    """Of a move that does not win at once."""
    cdef int score = 0
    make(&searcher.board, bit)
    update(&searcher.evaluator, &searcher.board)
    cdef Rung rung = rung_of(&searcher.board)
    if rung == CAN_WIN:
        score = 2 - WIN
    elif searcher.board.pos.empties and rung != STALEMATED:
        score = -value(&searcher.evaluator, &searcher.board)
    unmake(&searcher.board)
    return score


cdef void stand_at_depth_zero(Searcher* searcher, Standings* standings) noexcept:
    cdef Bitboard legal = legal_bits(&searcher.board.pos)
    cdef Bitboard wins = winning_cells(&searcher.board, searcher.board.pos.side)
    cdef Ranking* ranking = &searcher.frames[0].ranking
    cdef RankedMove ranked
    cdef ScoredMove move
    cdef int top_prior = -INFINITE
    order_moves(searcher, searcher.frames, &legal)
    while ranking.count:
        ranked = take_best(ranking)
        top_prior = max(top_prior, prior_of(ranked))
        move.bit, move.prior_gap = bit_of(ranked), top_prior - prior_of(ranked)
        move.is_exact, move.is_pinned, move.is_fixed = True, False, has_bit(&wins, move.bit)
        move.score = WIN - 1 if move.is_fixed else static_score(searcher, move.bit)
        move.variation.moves[0], move.variation.length = move.bit, 1
        enter(standings, &move)


@cython.final
cdef class MultiPvSearch:
    """One thread's search for the `count` best moves of an unfinished game."""

    cdef Searcher* searcher
    cdef TableMemory memory
    cdef Weights weights
    cdef int count
    cdef Standings standings  # After the last depth that was finished.
    cdef Standings unfinished

    def __cinit__(
        self, Snapshot game not None, TableMemory memory not None, Weights weights,
        int count,
    ):
        self.searcher, self.memory = new_searcher(game, memory, weights), memory
        self.weights, self.count = weights, max(count, 1)
        stand_at_depth_zero(self.searcher, &self.standings)

    def __dealloc__(self):
        free(self.searcher)

    def run(self, Limits limits not None, int thread=0):
        """Search one ply deeper. If the slice ends first, the outcome is PAUSED and none is."""
        if self.standings.depth == MAX_ITERATIONS:
            return Outcome.INCONCLUSIVE
        limits.open_meter(&self.searcher.meter, NODES_PER_BATCH, thread == 0)
        with nogil:
            search_depth(self.searcher, &self.standings, &self.unfinished, self.count)
        limits.close_meter(&self.searcher.meter)
        if self.searcher.meter.stopped:
            return Outcome.PAUSED
        self.standings = self.unfinished
        return Outcome.INCONCLUSIVE

    def follow(self, MultiPvSearch leader not None):
        """Take over the result of another thread's search of the same position."""
        if not same_key(self.searcher.board.key, leader.searcher.board.key):
            raise ValueError("that search is of another position")
        self.standings = leader.standings

    def pin(self, int cell):
        """From the next depth on, score a move exactly even if it is not among the best."""
        self.find(cell).is_pinned = True

    def fix(self, int cell, int score):
        """From the next depth on, give a move this score without searching it."""
        cdef ScoredMove* move = self.find(cell)
        move.score, move.is_fixed, move.is_exact = max(-WIN, min(score, WIN)), True, True

    cdef ScoredMove* find(self, int cell) except NULL:
        cdef int i
        for i in range(self.standings.size):
            if self.searcher.board.pos.geometry.cell_of[self.standings.moves[i].bit] == cell:
                return &self.standings.moves[i]
        raise ValueError(f"{cell} is not a legal move")

    @property
    def depth(self):
        return self.standings.depth

    @property
    def lines(self):
        """The score and the variation of each move that has exact ones, the best first."""
        cdef const Geometry* geometry = self.searcher.board.pos.geometry
        cdef const ScoredMove* move
        cdef const Variation* variation
        cdef int i
        found = []
        for i in range(self.standings.size):
            move = &self.standings.moves[i]
            if move.is_exact:
                variation = &move.variation
                line = [geometry.cell_of[variation.moves[ply]] for ply in range(variation.length)]
                found.append((move.score, tuple(line)))
        return found
