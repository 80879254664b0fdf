"""Iterative deepening at the root, and the class that Python calls.

The root is searched one ply deeper each time, best move first, so that there is always an answer
when the clock runs out. Each depth starts with an aspiration window round the last score, which is
widened until the new score falls inside it.

In play, a later move is asked only whether it beats the best. With a `count` (multi-PV), that many
moves get exact scores, and a later one is asked whether it beats the last of them.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport abs, free

from ..base.bitboard cimport Bit, Bitboard, any_bit, has_bit, keep_only
from ..base.hashing cimport random_below, same_key
from ..base.limits cimport Limits
from ..base.scores cimport DECISIVE, INFINITE, MAX_ORDINARY, WIN
from ..base.table cimport TableMemory
from ..game.geometry cimport MAX_CELLS, Geometry
from ..game.moves cimport has_captures, legal_bits
from ..game.position cimport is_blank
from ..game.rules cimport TACTICAL_GAME
from ..game.snapshot cimport Snapshot
from ..network.evaluator cimport update, value
from ..network.inference cimport Weights
from ..tactics.forcing cimport (
    CAN_WIN,
    MUST_DEFEND,
    STALEMATED,
    UNFORCED,
    Forcing,
    forced_moves,
    forcing_of,
    winning_cells,
)
from ..tactics.nearby cimport natural_moves
from ..tactics.patterns cimport Patterns, add_at_least, make, unmake
from ..tactics.ranking cimport RankedMove, Ranking, bit_of, prior_of, raise_prior, take_best
from ..tactics.shapes cimport MAKES_DOUBLE_FOUR, MAKES_FOUR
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
    UNSCORED = -1

NEEDS = <int>TACTICAL_GAME
DEEPEST = <int>MAX_ITERATIONS
DECISIVE_SCORE = <int>DECISIVE
WIN_SCORE = <int>WIN

cdef struct RootMove:
    Bit bit
    int prior_gap    # How far its prior is below the best.
    int noise        # Added to its score, which is how the weak levels misjudge.
    int score
    int exact_depth  # The last depth at which `score` was exact, or UNSCORED.
    bint is_pinned   # It gets an exact score even if it is not among the best.
    bint is_searched

cdef struct Root:
    int count      # How many of the best moves get exact scores. It is 0 in play.
    int depth      # In plies: the last that was finished.
    int max_depth
    int enough     # The search ends as soon as any move scores this much.
    int size
    RootMove moves[MAX_CELLS]  # The best so far come first.


cdef void deepen(Searcher* searcher, Root* root, int last_depth) noexcept nogil:
    """Search each depth up to `last_depth`, until the slice ends or the game looks decided."""
    cdef int score
    while root.depth < last_depth and search_depth(searcher, root, root.depth + 1):
        root.depth, score = root.depth + 1, root.moves[0].score
        # A loss is believed only at a depth that reaches it, since a defence may have been pruned.
        if score >= DECISIVE or (score <= -DECISIVE and root.depth >= WIN + score):
            return


cdef bint search_depth(Searcher* searcher, Root* root, int depth) noexcept nogil:
    """Put the best moves first, in order. Return False if the search was cut short."""
    cdef int i
    if root.count == 0:
        return find_best(searcher, root, 0, root.size, depth)
    for i in range(root.size):
        if i < root.count or root.moves[i].is_pinned:
            find_best(searcher, root, i, i + 1, depth)
        elif root.moves[i].exact_depth < depth:
            score_above(searcher, root, i, root.moves[root.count - 1].score, depth)
        if searcher.meter.stopped:
            return False
        move_up(root, i)
    return True


cdef void score_above(
    Searcher* searcher, Root* root, int index, int floor, int depth
) noexcept nogil:
    """Give a move its exact score if that is above `floor`, and otherwise an upper bound."""
    cdef RootMove* move = &root.moves[index]
    move.score = search_root_move(searcher, root, index, floor, INFINITE, depth, False)
    move.exact_depth = UNSCORED
    if move.score > floor and not searcher.meter.stopped:
        keep_result(searcher, move, move.score)
        move.exact_depth = depth


cdef void move_up(Root* root, int index) noexcept nogil:
    """Put a move ahead of those before it that score less."""
    cdef int place = index
    while place and root.moves[place - 1].score < root.moves[index].score:
        place -= 1
    shift_move(root, index, place)


cdef void shift_move(Root* root, int index, int earlier) noexcept nogil:
    cdef RootMove move = root.moves[index]
    cdef int i
    for i in range(index, earlier, -1):
        root.moves[i] = root.moves[i - 1]
    root.moves[earlier] = move


cdef bint find_best(Searcher* searcher, Root* root, int first, int end, int depth) noexcept nogil:
    """Put the best of `moves[first:end]` at `first`, with its exact score. False if cut short."""
    cdef int alpha, beta, score = root.moves[first].score, margin = 2 * INFINITE
    if depth >= ASPIRATION_PLIES and abs(score) < DECISIVE:
        margin = ASPIRATION_MARGIN
    alpha, beta = max(score - margin, -INFINITE), min(score + margin, INFINITE)
    while True:
        score = search_root(searcher, root, first, end, alpha, beta, depth)
        if searcher.meter.stopped or score >= root.enough:
            return False
        if alpha < score < beta:
            root.moves[first].exact_depth = max(root.moves[first].exact_depth, depth)
            return True
        margin *= 2
        if score <= alpha:
            alpha = max(score - margin, -INFINITE) if score > -DECISIVE else -INFINITE
        else:
            beta = min(score + margin, INFINITE) if score < DECISIVE else INFINITE


cdef int search_root(
    Searcher* searcher, Root* root, int first, int end, int alpha, int beta, int depth
) noexcept nogil:
    """Return the best score of `moves[first:end]`. A move that raises alpha goes to `first`."""
    cdef int i, score, best = -INFINITE
    cdef bint may_defer
    for i in range(first, end):
        root.moves[i].is_searched = False
    for may_defer in (True, False):  # The second time is for the moves that another thread was on.
        for i in range(first, end):
            if root.moves[i].is_searched or (
                may_defer and i > first and is_busy(searcher, root.moves[i].bit, depth * PLY)
            ):
                continue
            score = search_root_move(searcher, root, i, alpha, beta, depth, i == first)
            if searcher.meter.stopped:
                return best
            best = max(best, score)
            if score > alpha:
                alpha = score
                if root.moves[i].exact_depth < depth:
                    keep_result(searcher, &root.moves[i], score)
                shift_move(root, i, first)
            if score >= min(beta, root.enough):
                return best
    return best


cdef int search_root_move(
    Searcher* searcher, Root* root, int index, int alpha, int beta, int depth, bint is_first
) noexcept nogil:
    """Return the move's score with its noise, which never changes a win or a loss."""
    cdef RootMove* move = &root.moves[index]
    move.is_searched = True
    if move.exact_depth >= depth:
        return move.score
    cdef const Selectivity* tuned = &searcher.selectivity
    cdef int reduction = late_move_reduction(tuned, move.prior_gap, index + 1, depth)
    cdef int shift = move.noise if abs(alpha) < DECISIVE else 0
    cdef int score = search_move(
        searcher, move.bit, alpha - shift, beta - shift, (depth - 1) * PLY,
        reduction * tuned.root_reduction_percent // 100, is_first,
    )
    return score + move.noise if abs(score) < DECISIVE else score


cdef void keep_result(Searcher* searcher, RootMove* move, int score) noexcept nogil:
    """Keep the score and the variation of the move that has just been searched."""
    set_variation(searcher.frames, move.bit)
    move.score, searcher.root_variations[move.bit] = score, searcher.frames[0].variation


cdef Bitboard root_candidates(const Patterns* board, Forcing forcing) noexcept:
    """The moves that the root considers. There is always one."""
    cdef Bitboard bits
    if forcing != UNFORCED and forcing != MUST_DEFEND:
        return legal_among(forced_moves(board, forcing), board)
    if has_captures(board.pos.rules):  # Any of these may turn out to be a defence.
        bits = natural_moves(&board.pos)
        add_at_least(&bits, board, board.pos.side, MAKES_FOUR)
        return bits
    if forcing == MUST_DEFEND:
        bits = forced_moves(board, forcing)
        if any_bit(&bits):
            return bits
        return legal_among(board.by_threat[board.pos.side ^ 1][MAKES_DOUBLE_FOUR], board)
    if is_blank(&board.pos) or board.pos.rules.k < TWOS_NEED_K:
        return natural_moves(&board.pos)
    return candidates(board, forcing, True)


cdef Bitboard legal_among(Bitboard bits, const Patterns* board) noexcept:
    """In a lost position every block may be forbidden, and then another move has to do."""
    cdef Bitboard legal = legal_bits(&board.pos)
    keep_only(&bits, &legal)
    return bits if any_bit(&bits) else natural_moves(&board.pos)


cdef void list_root_moves(
    Searcher* searcher, Root* root, Bitboard bits, uint64_t random, int noise
) noexcept:
    """List the moves by their priors. Each starts with the position's static score."""
    cdef Frame* frame = searcher.frames
    cdef Ranking* ranking = &frame.ranking
    cdef RankedMove move
    cdef int i, top_prior = 0
    order_moves(searcher, frame, &bits)
    for i in range(ranking.count):
        raise_prior(&ranking.moves[i], random_below(&random, TIE_BREAK))
    root.size = ranking.count
    for i in range(root.size):
        move = take_best(ranking)
        if i == 0:
            top_prior = prior_of(move)
        root.moves[i] = RootMove(
            bit=bit_of(move), prior_gap=top_prior - prior_of(move),
            noise=random_below(&random, noise + 1), score=frame.static_score,
            exact_depth=UNSCORED, is_pinned=False, is_searched=False,
        )
    start_variation(searcher, root.moves[0].bit)


cdef inline void start_variation(Searcher* searcher, Bit bit) noexcept:
    searcher.root_variations[bit].moves[0], searcher.root_variations[bit].length = bit, 1


cdef void score_statically(Searcher* searcher, Root* root) noexcept:
    """Give every move its score at depth 0, and sort them. A win at once is never searched."""
    cdef Bitboard wins = winning_cells(&searcher.board, searcher.board.pos.side)
    cdef RootMove* move
    cdef int i
    for i in range(root.size):
        move = &root.moves[i]
        start_variation(searcher, move.bit)
        if has_bit(&wins, move.bit):
            move.score, move.exact_depth = WIN - 1, MAX_ITERATIONS
        else:
            move.score, move.exact_depth = static_score_after(searcher, move.bit), 0
        move_up(root, i)


cdef int static_score_after(Searcher* searcher, Bit bit) noexcept:
    cdef int score = 0
    make(&searcher.board, bit)
    update(&searcher.evaluator, &searcher.board)
    cdef Forcing forcing = forcing_of(&searcher.board)
    if forcing == CAN_WIN:
        score = 2 - WIN
    elif searcher.board.pos.empties and forcing != STALEMATED:
        score = -value(&searcher.evaluator, &searcher.board)
    unmake(&searcher.board)
    return score


@cython.final
cdef class AlphaBetaSearch:
    """One thread's search of an unfinished game. It can be run in several slices.

    `seed` breaks ties between moves. Each move's score is off by a random amount up to `noise`.
    With `any_win` it ends at the first win that it sees, and does not look for a quicker one.
    With a `count` it considers every legal move, and scores that many of the best exactly.
    """

    cdef Searcher* searcher
    cdef Root root
    cdef TableMemory memory
    cdef Weights weights
    cdef public int target  # The depth at which `run` stops.

    def __cinit__(
        self, Snapshot game not None, TableMemory memory not None, Weights weights,
        uint64_t seed=0, int noise=0, bint any_win=False, count=None,
    ):
        cdef Searcher* searcher = new_searcher(game, memory, weights)
        self.searcher, self.memory, self.weights = searcher, memory, weights
        cdef Root* root = &self.root
        cdef Forcing forcing = forcing_of(&searcher.board)
        self.target = root.max_depth = MAX_ITERATIONS
        root.enough, noise = DECISIVE if any_win else INFINITE, max(0, min(noise, MAX_ORDINARY))
        if count is not None:
            root.count, root.enough = max(count, 1), INFINITE
            list_root_moves(searcher, root, legal_bits(&game.pos), seed, noise)
            score_statically(searcher, root)
            return
        list_root_moves(searcher, root, root_candidates(&searcher.board, forcing), seed, noise)
        if forcing == CAN_WIN:  # That needs no search.
            root.moves[0].score, root.depth, root.max_depth = WIN - 1, 1, 1

    def __dealloc__(self):
        free(self.searcher)

    def run(self, Limits limits not None, int thread=0):
        """Search on to `target`, or until the game looks decided. That is never conclusive."""
        limits.open_meter(&self.searcher.meter, NODES_PER_BATCH, thread == 0)
        with nogil:
            deepen(self.searcher, &self.root, min(self.target, self.root.max_depth))
        limits.close_meter(&self.searcher.meter)
        return Outcome.PAUSED if self.searcher.meter.stopped else Outcome.INCONCLUSIVE

    def follow(self, AlphaBetaSearch leader not None):
        """Take over the result of another thread's search of the same position."""
        cdef Bit bit
        cdef int i
        if not same_key(self.searcher.board.key, leader.searcher.board.key):
            raise ValueError("that search is of another position")
        if leader is not self:
            self.root = leader.root
            for i in range(self.root.size):
                bit = self.root.moves[i].bit
                if i == 0 or self.root.moves[i].exact_depth != UNSCORED:
                    self.searcher.root_variations[bit] = leader.searcher.root_variations[bit]

    def pin(self, int cell):
        """From the next depth on, score a move exactly even if it is not among the best."""
        self.find(cell).is_pinned = True

    def fix(self, int cell, int score):
        """Give a move this score at every depth, without searching it."""
        cdef RootMove* move = self.find(cell)
        move.score, move.exact_depth = max(-WIN, min(score, WIN)), MAX_ITERATIONS
        start_variation(self.searcher, move.bit)

    def rule_out(self, int cell):
        """Make a move count as a loss of unknown length, and start the depths again without it."""
        cdef Root* root = &self.root
        cdef int i
        self.fix(cell, -DECISIVE)
        for i in range(self.find(cell) - root.moves + 1, root.size):
            shift_move(root, i, i - 1)
        for i in range(root.size):
            if root.moves[i].exact_depth != MAX_ITERATIONS:
                root.moves[i].exact_depth = UNSCORED
        root.depth = 0
        start_variation(self.searcher, root.moves[0].bit)

    cdef RootMove* find(self, int cell) except NULL:
        cdef int i
        for i in range(self.root.size):
            if self.searcher.board.pos.geometry.cell_of[self.root.moves[i].bit] == cell:
                return &self.root.moves[i]
        raise ValueError(f"{cell} is not one of the root's moves")

    cdef tuple line_of(self, int index):
        cdef const Geometry* geometry = self.searcher.board.pos.geometry
        cdef const Variation* variation = &self.searcher.root_variations[self.root.moves[index].bit]
        return tuple([geometry.cell_of[variation.moves[i]] for i in range(variation.length)])

    @property
    def line(self):
        """The principal variation, which has at least the best move."""
        return self.line_of(0)

    @property
    def score(self):
        return self.root.moves[0].score

    @property
    def lines(self):
        """The score and the variation of each move that has exact ones, the best first.

        Read it just after a depth is finished. Later, some scores may come from the next.
        """
        return [
            (self.root.moves[i].score, self.line_of(i))
            for i in range(self.root.size)
            if self.root.moves[i].exact_depth >= self.root.depth
        ]

    @property
    def depth(self):
        """The last depth that was finished."""
        return self.root.depth

    @property
    def choices(self):
        """The cells that the root considers, the best so far first."""
        cdef const Geometry* geometry = self.searcher.board.pos.geometry
        return [geometry.cell_of[self.root.moves[i].bit] for i in range(self.root.size)]
