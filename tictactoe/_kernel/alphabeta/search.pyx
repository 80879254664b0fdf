"""Iterative deepening at the root, and the class that Python calls.

The root is searched one ply deeper each time, best move first, so that there is always an answer
when the clock runs out. Each depth starts with an aspiration window round the last score, which is
widened until the new score falls inside it.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport abs, free

from ..base.bitboard cimport Bit, Bitboard, any_bit, keep_only
from ..base.hashing cimport random_below, same_key
from ..base.limits cimport Limits
from ..base.scores cimport DECISIVE, INFINITE, MAX_ORDINARY, WIN
from ..base.table cimport TableMemory
from ..game.geometry cimport MAX_CELLS, Geometry
from ..game.moves cimport has_captures, legal_bits
from ..game.position cimport is_blank
from ..game.rules cimport TACTICAL_GAME
from ..game.snapshot cimport Snapshot
from ..network.line_net cimport Weights
from ..tactics.ladder cimport CAN_WIN, MUST_DEFEND, UNFORCED, Rung, forced_moves, rung_of
from ..tactics.nearby cimport natural_moves
from ..tactics.patterns cimport Patterns, add_at_least
from ..tactics.ranking cimport RankedMove, Ranking, bit_of, prior_of, raise_prior, take_best
from ..tactics.shapes cimport MAKES_FOUR, MAKES_DOUBLE_FOUR
from .ordering cimport candidates, order_moves
from .pvs cimport is_busy, late_move_reduction, search_move
from .state cimport (
    MAX_ITERATIONS,
    NODES_PER_BATCH,
    Frame,
    Searcher,
    Variation,
    new_searcher,
    set_variation,
)
from .tuning cimport ASPIRATION_MARGIN, ASPIRATION_PLIES, PLY, TIE_BREAK, Selectivity

from ..base.outcome import Outcome

cdef enum:
    TWOS_NEED_K = 5  # With a shorter k, nearly every cell makes twos.

NEEDS = <int>TACTICAL_GAME
DEEPEST = <int>MAX_ITERATIONS
DECISIVE_SCORE = <int>DECISIVE
WIN_SCORE = <int>WIN

cdef struct RootMove:
    Bit bit
    int prior_gap  # How far its prior is below the best.
    int noise      # Added to its score, which is how the weak levels misjudge.
    bint is_searched

cdef struct Root:
    int count
    RootMove moves[MAX_CELLS]  # The best so far comes first.
    int score
    int depth                  # In plies: the last that was finished.
    int enough                 # The search ends as soon as any move scores so much.
    Variation variation


cdef void deepen(Searcher* searcher, Root* root, int last_depth) noexcept nogil:
    """Search each depth up to `last_depth`, until the slice ends or the game looks decided."""
    cdef int depth, alpha, beta, score, margin
    while root.depth < last_depth:
        depth, margin = root.depth + 1, 2 * INFINITE
        if depth >= ASPIRATION_PLIES and abs(root.score) < DECISIVE:
            margin = ASPIRATION_MARGIN
        alpha, beta = max(root.score - margin, -INFINITE), min(root.score + margin, INFINITE)
        while True:
            score = search_root(searcher, root, alpha, beta, depth)
            if searcher.meter.stopped or score >= root.enough:
                return
            if alpha < score < beta:
                break
            margin *= 2
            if score <= alpha:
                alpha = max(score - margin, -INFINITE) if score > -DECISIVE else -INFINITE
            else:
                beta = min(score + margin, INFINITE) if score < DECISIVE else INFINITE
        root.depth = depth
        # A loss is believed only at a depth that reaches it, since a defence may have been pruned.
        if score >= DECISIVE or (score <= -DECISIVE and depth >= WIN + score):
            return


cdef int search_root(Searcher* searcher, Root* root, int alpha, int beta, int depth) noexcept nogil:
    cdef int i, score, best = -INFINITE
    cdef bint may_defer
    for i in range(root.count):
        root.moves[i].is_searched = False
    for may_defer in (True, False):  # The second time is for the moves that another thread was on.
        for i in range(root.count):
            if root.moves[i].is_searched or (
                may_defer and i > 0 and is_busy(searcher, root.moves[i].bit, depth * PLY)
            ):
                continue
            score = search_root_move(searcher, root, i, alpha, beta, depth)
            if searcher.meter.stopped:
                return best
            best = max(best, score)
            if score > alpha:
                alpha = score
                promote(searcher, root, i, score)
            if score >= min(beta, root.enough):
                return best
    return best


cdef int search_root_move(
    Searcher* searcher, Root* root, int index, int alpha, int beta, int depth
) noexcept nogil:
    """The move's score with its noise, which never changes a win or a loss."""
    cdef RootMove* move = &root.moves[index]
    cdef const Selectivity* tuned = &searcher.selectivity
    cdef int reduction = late_move_reduction(tuned, move.prior_gap, index + 1, depth)
    cdef int shift = move.noise if abs(alpha) < DECISIVE else 0
    cdef int score = search_move(
        searcher, move.bit, alpha - shift, beta - shift, (depth - 1) * PLY,
        reduction * tuned.root_reduction_percent // 100, index == 0,
    )
    move.is_searched = True
    return score + move.noise if abs(score) < DECISIVE else score


cdef void promote(Searcher* searcher, Root* root, int index, int score) noexcept nogil:
    """Make the move that has just been searched the best."""
    cdef RootMove move = root.moves[index]
    cdef int i
    for i in range(index, 0, -1):
        root.moves[i] = root.moves[i - 1]
    set_variation(searcher.frames, move.bit)
    root.moves[0], root.score, root.variation = move, score, searcher.frames[0].variation


cdef Bitboard root_candidates(const Patterns* board, Rung rung) noexcept:
    """The moves that the root considers. There is always one."""
    cdef Bitboard bits
    if rung != UNFORCED and rung != MUST_DEFEND:
        return legal_among(forced_moves(board, rung), board)
    if has_captures(board.pos.rules):  # Any of these may turn out to be a defence.
        bits = natural_moves(&board.pos)
        add_at_least(&bits, board, board.pos.side, MAKES_FOUR)
        return bits
    if rung == MUST_DEFEND:
        bits = forced_moves(board, rung)
        if any_bit(&bits):
            return bits
        return legal_among(board.by_threat[board.pos.side ^ 1][MAKES_DOUBLE_FOUR], board)
    if is_blank(&board.pos) or board.pos.rules.k < TWOS_NEED_K:
        return natural_moves(&board.pos)
    return candidates(board, rung, True)


cdef Bitboard legal_among(Bitboard bits, const Patterns* board) noexcept:
    """In a lost position every block may be forbidden, and then another move has to do."""
    cdef Bitboard legal = legal_bits(&board.pos)
    keep_only(&bits, &legal)
    return bits if any_bit(&bits) else natural_moves(&board.pos)


cdef void set_up_root(Searcher* searcher, Root* root, uint64_t random, int noise) noexcept:
    cdef Rung rung = rung_of(&searcher.board)
    cdef Bitboard bits = root_candidates(&searcher.board, rung)
    cdef Frame* frame = searcher.frames
    cdef Ranking* ranking = &frame.ranking
    cdef RankedMove move
    cdef int i, top_prior = 0
    order_moves(searcher, frame, &bits)
    for i in range(ranking.count):
        raise_prior(&ranking.moves[i], random_below(&random, TIE_BREAK))
    root.count = ranking.count
    for i in range(root.count):
        move = take_best(ranking)
        if i == 0:
            top_prior = prior_of(move)
        root.moves[i] = RootMove(
            bit_of(move), top_prior - prior_of(move), random_below(&random, noise + 1), False
        )
    root.variation.moves[0], root.variation.length = root.moves[0].bit, 1
    root.score = frame.static_score
    if rung == CAN_WIN:  # It needs no search, so every depth is marked as done.
        root.score, root.depth = WIN - 1, MAX_ITERATIONS


@cython.final
cdef class AlphaBetaSearch:
    """One thread's search of an unfinished game. It can be run in several slices.

    `seed` breaks ties between moves. Each move's score is off by a random amount up to `noise`.
    With `any_win` it ends at the first win that it sees, and does not look for a quicker one.
    """

    cdef Searcher* searcher
    cdef Root root
    cdef TableMemory memory
    cdef Weights weights
    cdef public int target  # The depth at which `run` stops.

    def __cinit__(
        self, Snapshot game not None, TableMemory memory not None, Weights weights,
        uint64_t seed, int noise=0, bint any_win=False,
    ):
        self.searcher, self.memory = new_searcher(game, memory, weights), memory
        self.weights = weights
        self.target = MAX_ITERATIONS
        self.root.enough = DECISIVE if any_win else INFINITE
        set_up_root(self.searcher, &self.root, seed, max(0, min(noise, MAX_ORDINARY)))

    def __dealloc__(self):
        free(self.searcher)

    def run(self, Limits limits not None, int thread=0):
        """Search on to `target`, or until the game looks decided. That is never conclusive."""
        limits.open_meter(&self.searcher.meter, NODES_PER_BATCH, thread == 0)
        with nogil:
            deepen(self.searcher, &self.root, min(self.target, MAX_ITERATIONS))
        limits.close_meter(&self.searcher.meter)
        return Outcome.PAUSED if self.searcher.meter.stopped else Outcome.INCONCLUSIVE

    def follow(self, AlphaBetaSearch leader not None):
        """Take over the result of another thread's search of the same position."""
        if not same_key(self.searcher.board.key, leader.searcher.board.key):
            raise ValueError("that search is of another position")
        self.root = leader.root

    @property
    def line(self):
        """The principal variation, which has at least the best move."""
        cdef const Geometry* geometry = self.searcher.board.pos.geometry
        cdef const Variation* variation = &self.root.variation
        return tuple([geometry.cell_of[variation.moves[i]] for i in range(variation.length)])

    @property
    def score(self):
        return self.root.score

    @property
    def depth(self):
        """The last depth that was finished, and 1 for a win at once."""
        return 1 if self.root.score == WIN - 1 else self.root.depth

    @property
    def choices(self):
        """The cells that the root considers, the best so far first."""
        cdef const Geometry* geometry = self.searcher.board.pos.geometry
        return [geometry.cell_of[self.root.moves[i].bit] for i in range(self.root.count)]
