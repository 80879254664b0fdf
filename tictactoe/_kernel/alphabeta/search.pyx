"""The engine's search: iterative deepening on a clock."""

cimport cython
from libc.math cimport exp, log
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport abs, free, malloc
from libc.string cimport memcpy, memset

from ..base.bitboard cimport *
from ..game.geometry cimport *
from ..base.hashing cimport *
from ..network.weights cimport *
from ..base.limits cimport Limits, spend_node
from ..tactics.patterns cimport *
from ..game.pente cimport *
from ..base.platform cimport atomic_add, atomic_read, count_bits
from ..game.position cimport *
from ..tactics.shapes cimport *
from ..game.snapshot cimport Snapshot
from ..base.table cimport Entry, TableMemory, busy_counter, prefetch_entry, probe, store
from ..network.walk cimport *

include "captures.pxi"
include "pvs.pxi"

cdef enum:
    MAX_DEPTH = 64
    NODES_BETWEEN_CLOCKS = 64

DEEPEST = MAX_DEPTH
DECISIVE_SCORE = DECISIVE
WIN_SCORE = WIN

cdef struct RootMove:
    Bit bit
    int prior
    int noise  # Added to its score: how weak levels misjudge.
    bint done

cdef struct Root:
    int count
    RootMove moves[MAX_CELLS]  # The best so far comes first.
    int score
    int depth                  # The last that was finished.
    int line_length
    short line[MAX_PLY]


cdef int search_root(Worker* worker, Root* root, int alpha, int beta, int depth) noexcept nogil:
    cdef Frame* frame = worker.frames
    cdef RootMove move
    cdef int i, j, turn, score, noise, reduction, best = -INFINITE
    for i in range(root.count):
        root.moves[i].done = False
    # The second time round is for the moves that another thread was on.
    for turn in range(2 * root.count):
        i = turn % root.count
        move = root.moves[i]
        if move.done or (0 < turn == i and is_busy(worker, move.bit, depth * PLY)):
            continue
        move.done = root.moves[i].done = True
        reduction = (
            (max(0, -move.prior) * PRIOR_REDUCTION // PRIOR_UNIT)
            + (LOGARITHM[i + 1] * LOGARITHM[depth] * LATE_REDUCTION >> 8)
        ) * 3 // 4
        noise = move.noise if abs(alpha) < DECISIVE else 0
        score = search_move(
            worker, frame, move.bit, alpha - noise, beta - noise, (depth - 1) * PLY, reduction, i == 0
        )
        if worker.meter.stopped:
            break
        if abs(score) < DECISIVE:
            score += move.noise
        best = max(best, score)
        if score > alpha:
            alpha = root.score = score
            for j in range(i, 0, -1):
                root.moves[j] = root.moves[j - 1]
            root.moves[0] = move
            extend_line(frame, move.bit)
            root.line_length = frame.line_length
            memcpy(root.line, frame.line, sizeof(root.line))
        if score >= beta:
            break
    return best


cdef void deepen(Worker* worker, Root* root, int last_depth) noexcept nogil:
    cdef int depth, alpha, beta, score, margin
    while root.depth < last_depth:
        depth = root.depth + 1
        margin = WINDOW if depth > 3 and abs(root.score) < DECISIVE else INFINITE * 2
        alpha, beta = max(root.score - margin, -INFINITE), min(root.score + margin, INFINITE)
        while True:
            score = search_root(worker, root, alpha, beta, depth)
            if worker.meter.stopped:
                return
            if alpha < score < beta:
                break
            margin *= 2
            if score <= alpha:
                alpha = max(score - margin, -INFINITE) if score > -DECISIVE else -INFINITE
            else:
                beta = min(score + margin, INFINITE) if score < DECISIVE else INFINITE
        root.depth = depth
        if score >= DECISIVE or (score <= -DECISIVE and depth >= WIN + score):
            return


cdef Bitboard root_candidates(Worker* worker) noexcept:
    cdef Patterns* board = &worker.board
    cdef Side side = board.pos.side
    cdef Bitboard bits, near
    if worker.pente:
        bits = pente_wins(worker, side)
        if any_bit(&bits) or pente_answers(worker, &bits):
            return bits
        bits = near_stones(&board.pos)
        add_at_least(&bits, board, side, MAKES_FOUR)
        return pente_openings(worker, bits)
    if count_of(board, side, MAKES_WIN):
        return board.by_threat[side][MAKES_WIN]
    if count_of(board, side ^ 1, MAKES_WIN):
        return board.by_threat[side ^ 1][MAKES_WIN]
    if count_of(board, side, MAKES_TWO_FOURS):
        return board.by_threat[side][MAKES_TWO_FOURS]
    if board.pos.empties == board.pos.geometry.cells:
        return central_bits(board.pos.geometry)
    bits = candidates(board, True)
    if board.pos.rules.k < 5 and count_of(board, side ^ 1, MAKES_TWO_FOURS) == 0:
        near = near_stones(&board.pos)  # With so short a k, every cell looks like a candidate.
        if any_bit(&near):
            bits = near
    return bits if any_bit(&bits) else board.by_threat[side ^ 1][MAKES_TWO_FOURS]


cdef Bitboard pente_openings(Worker* worker, Bitboard bits) noexcept:
    """Those of `bits` that the opening rules allow, or else all that they allow."""
    cdef Bitboard allowed = empty_bits(&worker.board.pos)
    cdef Bit bit
    for bit in range(MAX_BITS):
        if not pente_allows(&worker.board.pos, bit):
            drop_bit(&allowed, bit)
    keep_only(&bits, &allowed)
    return bits if any_bit(&bits) else allowed


cdef Bitboard central_bits(const Geometry* geometry) noexcept:
    cdef Bitboard bits
    cdef int row, col
    clear_bits(&bits)
    for row in range((geometry.rows - 1) // 2, geometry.rows // 2 + 1):
        for col in range((geometry.cols - 1) // 2, geometry.cols // 2 + 1):
            add_bit(&bits, row * geometry.stride + col)
    return bits


@cython.final
cdef class AlphaBetaSearch:
    """One thread's search of an unfinished Board or Pente. It can be run in several slices."""

    cdef Worker* worker
    cdef Root root
    cdef TableMemory memory
    cdef Weights weights
    cdef public int target  # The depth at which `run` stops.

    def __cinit__(
        self, Snapshot game not None, TableMemory memory not None, Weights weights not None,
        uint64_t seed, int noise=0,
    ):
        if is_finished(&game.pos):
            raise ValueError("the game is over")
        cdef Worker* worker = <Worker*>malloc(sizeof(Worker))
        if worker == NULL:
            raise MemoryError
        self.worker, self.memory, self.weights, self.target = worker, memory, weights, MAX_DEPTH
        worker.table, worker.random = &memory.table, seed
        start_walk(worker, game, &weights.network)
        self.list_root_moves(noise)

    def __dealloc__(self):
        free(self.worker)

    cdef void list_root_moves(self, int noise) noexcept:
        cdef Worker* worker = self.worker
        cdef Root* root = &self.root
        cdef Moves* moves = &worker.frames[0].moves
        cdef Bitboard bits = root_candidates(worker)
        cdef int i, ranked, top = 0
        order_moves(worker, worker.frames, &bits, False)
        for i in range(moves.count):
            moves.ranked[i] += 512 * random_below(&worker.random, 16)  # Equal moves, at random.
        root.count = moves.count
        for i in range(root.count):
            ranked = take_best(moves)
            top = top if i else prior_of_ranked(ranked)
            root.moves[i] = RootMove(
                bit_of_ranked(ranked), prior_of_ranked(ranked) - top,
                random_below(&worker.random, max(0, min(noise, MAX_OPINION)) + 1), False,
            )
        root.line[0], root.line_length = root.moves[0].bit, 1
        root.score = evaluate(worker, worker.frames)
        bits = worker.board.by_threat[worker.board.pos.side][MAKES_WIN]
        if worker.pente:
            bits = pente_wins(worker, worker.board.pos.side)
        if any_bit(&bits):
            root.score, root.depth = WIN - 1, MAX_DEPTH

    def run(self, Limits limits not None, int thread=0):
        """Search on to `target`, or until the game looks decided. None if the slice ends first."""
        limits.open_meter(&self.worker.meter, NODES_BETWEEN_CLOCKS, thread == 0)
        with nogil:
            deepen(self.worker, &self.root, min(self.target, MAX_DEPTH))
        limits.close_meter(&self.worker.meter)
        return None if self.worker.meter.stopped else True

    def follow(self, AlphaBetaSearch leader not None):
        """Take over the result of another thread's search of the same position."""
        if not same_key(key_of(self.worker), key_of(leader.worker)):
            raise ValueError("that search is of another position")
        self.root = leader.root

    def prove_pente(self, Limits limits not None, int plies):
        """A move that wins within `plies` whatever the defence, or None; and if it finished."""
        cdef Worker* worker = self.worker
        cdef bint wins
        if not worker.pente or worker.board.pos.geometry.cells - worker.board.pos.empties < 3:
            return None, True  # The proof does not know the opening rules.
        limits.open_meter(&worker.meter, NODES_BETWEEN_CLOCKS, True)
        with nogil:
            wins = pente_forces_win(worker, worker.frames, min(plies, MAX_DEPTH))
        limits.close_meter(&worker.meter)
        move = worker.board.pos.geometry.cell_of[worker.frames[0].line[0]] if wins else None
        return move, not worker.meter.stopped

    @property
    def line(self):
        cdef const Geometry* geometry = self.worker.board.pos.geometry
        return tuple([geometry.cell_of[self.root.line[i]] for i in range(self.root.line_length)])

    @property
    def score(self):
        return self.root.score

    @property
    def depth(self):
        return 1 if self.root.score == WIN - 1 else self.root.depth

    @property
    def choices(self):
        """The cells that the root considers, the best so far first."""
        cdef const Geometry* geometry = self.worker.board.pos.geometry
        return [geometry.cell_of[self.root.moves[i].bit] for i in range(self.root.count)]

    def instincts(self, double defence_weight):
        """Odds for the cells near the stones, at a glance. `defence_weight` weighs the opponent's lines."""
        cdef Patterns* board = &self.worker.board
        cdef const Network* net = self.worker.net
        cdef Bitboard bits = near_stones(&board.pos)
        cdef Side side = board.pos.side
        cdef double prior
        if self.worker.pente:
            bits = pente_openings(self.worker, bits)
        elif not any_bit(&bits):
            bits = central_bits(board.pos.geometry)
        odds = {}
        cdef Bit bit = take_bit(&bits)
        while bit != NO_BIT:
            prior = net.priors[0][0][board.profiles[bit][side] >> 4]
            prior += defence_weight * net.priors[0][1][board.profiles[bit][side ^ 1] >> 4]
            if self.worker.frames[0].move != NO_BIT:
                prior += 2 * nearness(net, board, 0, self.worker.frames[0].move, bit)
            odds[board.pos.geometry.cell_of[bit]] = exp(prior / <double>PRIOR_UNIT)
            bit = take_bit(&bits)
        return odds

    def combinations(self):
        """For fitting: each cell's combination for the mover, then for the opponent, as uint16."""
        cdef Patterns* board = &self.worker.board
        cdef const Geometry* geometry = board.pos.geometry
        cdef Profile[2][MAX_CELLS] numbers
        cdef int cell, role
        memset(numbers, 0, sizeof(numbers))
        for role in range(2):
            for cell in range(geometry.cells):
                numbers[role][cell] = (
                    board.profiles[geometry.bit_of[cell]][board.pos.side ^ role] >> 4
                )
        return (<char*>numbers)[:sizeof(numbers)]
