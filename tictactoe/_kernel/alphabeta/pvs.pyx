"""Principal-variation search: alpha-beta that expects its first move to be the best.

The first move of a node is searched with the whole window. Each later one is only asked whether it
is better, with a null window and at less depth the less likely it looks. Forced moves use up little
depth or none, so that forcing play is followed much further than quiet play.

Threads search the same tree and share the table. Each counts itself in on the move that it is
searching, and leaves for last a move that another thread is on, as in the algorithm ABDADA.
Each has its own history, and so would reduce that move by another amount, miss the table, and
search it all again. So a thread also caches the upper bound of a move that fails low, and every
search of that table trusts the bound.
"""

from libc.math cimport log
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport abs

from ..base.bitboard cimport MAX_BITS, NO_BIT, Bitboard, has_bit
from ..base.hashing cimport Key, mix
from ..base.limits cimport spend_node
from ..base.platform cimport atomic_add, atomic_read
from ..base.score_cache cimport CEILING, read_score, write_score
from ..base.scores cimport (
    AT_LEAST,
    AT_MOST,
    DECISIVE,
    EXACT,
    INFINITE,
    SCORE_UNIT,
    WIN,
    PackedScore,
)
from ..base.table cimport Entry, busy_counter, prefetch_entry, probe, store
from ..game.geometry cimport MAX_CELLS
from ..game.position cimport NOBODY, owner
from ..network.evaluator cimport opinion, prefetch_opinion, update
from ..network.inference cimport DOUBT_UNIT, Opinion
from ..tactics.forcing cimport (
    CANNOT_BLOCK,
    CAN_WIN,
    MUST_BLOCK,
    MUST_DEFEND,
    MUST_PARRY,
    STALEMATED,
    UNFORCED,
    Forcing,
    forced_move,
    forcing_of,
)
from ..tactics.patterns cimport MAX_PLY, Patterns, count_of, key_after, make, threat_at, unmake
from ..tactics.ranking cimport PRIOR_UNIT, RankedMove, bit_of, prior_of, take_best
from ..tactics.shapes cimport MAKES_DOUBLE_FOUR, MAKES_FOUR, MAKES_OPEN_THREE
from ..threats.fours cimport evident_win, likely_win
from .correction cimport corrected, learn_error
from .ordering cimport add_capture_moves, add_history, candidates, counter_move, order_moves
from .state cimport DeferredMove, Frame, set_variation
from .tuning cimport (
    DOUBLE_FOUR_BELOW,
    FAILURE_DIVISOR,
    HISTORY_PER_DEPTH,
    MAX_DEFERRED,
    MAX_DEFICIT,
    MAX_HISTORY_STEP,
    MAX_RISE,
    PARRY_BELOW,
    PLY,
    SHARED_DEPTH,
    USUAL_RISE,
    Selectivity,
)

cdef enum:
    LOG_UNIT = 16

cdef int LOGARITHMS[MAX_CELLS + 2]


cdef void fill_logarithms() noexcept:
    cdef int number
    for number in range(1, MAX_CELLS + 2):
        LOGARITHMS[number] = <int>(LOG_UNIT * log(number))


fill_logarithms()


cdef int search_node(Searcher* searcher, int alpha, int beta, int depth) noexcept nogil:
    """The score for the mover: exact if it is inside the window, and otherwise a bound."""
    cdef Patterns* board = &searcher.board
    cdef int ply = board.ply
    cdef Frame* frame = &searcher.frames[ply]
    cdef const Selectivity* tuned = &searcher.selectivity
    cdef Key key = board.key
    cdef bint is_null_window = beta - alpha == 1
    cdef Entry entry
    cdef PackedScore known
    cdef Bit best_move
    cdef int score, plies, raw_score = 0
    frame.variation.length = 0
    frame.static_score = -(frame - 1).static_score  # The root is not searched here.
    frame.is_evaluated, frame.rise, frame.fall = False, 0, 0
    if not spend_node(&searcher.meter) or board.pos.empties == 0 or ply >= MAX_PLY - 2:
        return 0

    # 1. Forced moves. A block uses up no depth.
    cdef Forcing forcing = forcing_of(board)
    if forcing == CAN_WIN:
        return WIN - ply - 1
    if forcing == CANNOT_BLOCK:
        return -WIN + ply + 2
    if forcing == STALEMATED:
        return 0
    if forcing == MUST_BLOCK:
        best_move = forced_move(board, MUST_BLOCK)
        score = search_move(searcher, best_move, alpha, beta, depth, 0, True)
        set_variation(frame, best_move)
        return score
    plies = evident_win(board, forcing)
    if plies:
        return WIN - ply - plies
    if alpha >= WIN - ply - 3:
        return alpha  # No win from here could be quicker than one that is known.

    # A double four that is left by now may fall to a capture, so it is played out.
    if count_of(board, board.pos.side, MAKES_DOUBLE_FOUR) and depth > DOUBLE_FOUR_BELOW:
        depth = max(depth, 1)
    cdef bint is_leaf = depth <= leaf_depth(tuned, forcing)

    # 2. The table. It cuts only null windows, so that the principal variation stays whole.
    best_move, known.data = NO_BIT, 0
    if (tuned.leaves_probe or not is_leaf) and probe(searcher.table, key, &entry):
        known.data = entry.data
        best_move, score = known.entry.move, shift_decisive(known.entry.score, -ply)
        if is_null_window and (known.entry.depth >= depth or abs(score) >= DECISIVE):
            if known.entry.bound & (AT_LEAST if score >= beta else AT_MOST):
                return score

    # 3. The static score, and leaves.
    if is_leaf or forcing != MUST_PARRY:
        raw_score = evaluate(searcher, frame)
    score = towards_bound(tuned, frame.static_score, known)
    if is_leaf:
        return leaf_score(searcher, score, beta)

    # 4. Reverse futility pruning and razoring: the static score is far above or below the window.
    if is_null_window and forcing != MUST_PARRY and abs(beta) < DECISIVE:
        if score - futility_margin(tuned, forcing, frame.fall, depth) >= beta:
            return beta + (score - beta) * tuned.futility_percent // 100
        if score + tuned.least_razor_margin + tuned.razor_margin * max(depth, 0) // PLY <= alpha:
            return leaf_score(searcher, score, beta)

    # 5. The moves.
    cdef Bitboard moves = candidates(board, forcing, depth >= tuned.wide_depth)
    if best_move == NO_BIT and depth >= tuned.no_hint_depth and forcing == UNFORCED:
        depth -= tuned.no_hint_reduction
    (frame + 2).killer = NO_BIT
    score = search_moves(searcher, forcing, &moves, &best_move, alpha, beta, depth)
    if searcher.meter.stopped:
        return score

    # 6. Update the correction history, unless a bound allows that the static score was right.
    known.entry.bound = AT_LEAST if score >= beta else EXACT if score > alpha else AT_MOST
    cdef int excluding_bound = AT_LEAST if score > frame.static_score else AT_MOST
    if forcing != MUST_PARRY and known.entry.bound & excluding_bound:
        learn_error(searcher, score - raw_score, depth)
    if -DECISIVE < beta <= score < DECISIVE:
        # The best of several noisy scores is too high on average.
        score = beta + (score - beta) * tuned.cutoff_percent // 100
    known.entry.score, known.entry.depth = shift_decisive(score, ply), depth
    known.entry.move = best_move
    store(searcher.table, &searcher.meter, key, known.data, table_priority(board, depth))
    return score


cdef int search_moves(
    Searcher* searcher, Forcing forcing, Bitboard* moves, Bit* best_move, int alpha, int beta,
    int depth,
) noexcept nogil:
    """`best_move` comes in as the table's move, to be tried first, and goes out as the best."""
    cdef Patterns* board = &searcher.board
    cdef Frame* frame = &searcher.frames[board.ply]
    cdef const Selectivity* tuned = &searcher.selectivity
    cdef bint is_quiet = forcing == UNFORCED
    cdef bint learns = is_quiet or tuned.learns_defences
    cdef int max_moves = tuned.min_moves + depth * depth // (3 * PLY * PLY)
    cdef int depth_after = depth - (PLY if is_quiet else tuned.defence_step)
    cdef int history_step = max(0, min(depth * HISTORY_PER_DEPTH, MAX_HISTORY_STEP))
    # What the mover gets with no defence at all: a loss in two plies or in four.
    cdef int best = -WIN + board.ply + (2 if forcing == MUST_PARRY else 4)
    cdef int node_reduction = static_reduction(searcher, alpha)
    cdef int score, extension, reduction = 0, tried = 0, deferred = 0, top_prior = -INFINITE
    cdef RankedMove move
    cdef Bit bit = best_move[0], hint = NO_BIT
    cdef bint is_ordered = False  # The hint often cuts, and then the others need no priors.
    if bit != NO_BIT and owner(&board.pos, bit) == NOBODY and (is_quiet or has_bit(moves, bit)):
        hint = bit
    while True:
        # Pick the next move: the hint, the best of the ranking, or one that was put off.
        if not is_ordered and (tried or hint == NO_BIT):
            add_capture_moves(moves, &board.pos, forcing)
            order_moves(searcher, frame, moves)
            is_ordered = True
        if is_ordered and frame.ranking.count == 0:
            if deferred == 0:
                break
            deferred -= 1
            bit, reduction = frame.deferred[deferred].bit, frame.deferred[deferred].reduction
        elif is_ordered:
            move = take_best(&frame.ranking)
            bit, top_prior = bit_of(move), max(top_prior, prior_of(move))
            if bit == hint:
                continue
            reduction = late_move_reduction(
                tuned, top_prior - prior_of(move), tried + 1, max(depth, 0) // PLY + 1
            )
            reduction = max(0, reduction + node_reduction)
            if beta - alpha == 1 and is_quiet:
                reduction += tuned.null_window_reduction
            # While every move so far loses, none is pruned, since any might be the defence.
            if tried and best > -DECISIVE and (
                depth_after - reduction < tuned.prune_below or (is_quiet and tried >= max_moves)
            ):
                frame.ranking.count = 0  # The rest are less likely still.
                continue
            if tried and deferred < MAX_DEFERRED and is_busy(searcher, bit, depth_after):
                frame.deferred[deferred] = DeferredMove(bit, reduction)
                deferred += 1
                tried += 1
                continue

        extension = threat_extension(searcher, bit) if is_quiet else 0
        if tried == 0 and beta - alpha == 1 and depth > PLY:
            extension += tuned.first_extension
        score = search_move(
            searcher, bit, alpha, beta, depth_after + extension, reduction, tried == 0
        )
        tried += 1
        if searcher.meter.stopped:
            break
        best = max(best, score)
        if score > alpha:
            alpha, best_move[0] = score, bit
            set_variation(frame, bit)
        if score >= beta:
            if is_quiet:
                frame.killer = bit
            if learns:
                counter_move(searcher)[0] = bit
                add_history(searcher, bit, history_step)
            break
        if learns:
            add_history(searcher, bit, -history_step // FAILURE_DIVISOR)
    return best


cdef int search_move(
    Searcher* searcher, Bit bit, int alpha, int beta, int depth, int reduction, bint is_first
) noexcept nogil:
    if searcher.table.shared and depth >= SHARED_DEPTH:
        return search_shared_move(searcher, bit, alpha, beta, depth, reduction, is_first)
    return play_and_search(searcher, bit, alpha, beta, depth, reduction, is_first)


cdef int search_shared_move(
    Searcher* searcher, Bit bit, int alpha, int beta, int depth, int reduction, bint is_first
) noexcept nogil:
    """Mark the move as busy during its search, and then cache its upper bound for other threads.

    A move is skipped if its cached bound cannot beat `alpha`. The first is searched anyway, since
    the bound may come from a reduced search.
    """
    cdef int64_t* busy = busy_counter(searcher.table.busy, searcher.board.key, bit)
    cdef uint64_t subject = mix(searcher.board.key.high + depth * MAX_BITS + bit)
    cdef int score, ceiling, ply = searcher.board.ply
    if not is_first and read_score(searcher.table.scores, CEILING, subject, &ceiling):
        score = shift_decisive(ceiling, -ply)
        if score <= alpha:
            return score
    atomic_add(busy, 1)
    score = play_and_search(searcher, bit, alpha, beta, depth, reduction, is_first)
    atomic_add(busy, -1)
    if not searcher.meter.stopped:
        ceiling = shift_decisive(score, ply) if score <= alpha else INFINITE
        write_score(searcher.table.scores, CEILING, subject, ceiling)
    return score


cdef inline int play_and_search(
    Searcher* searcher, Bit bit, int alpha, int beta, int depth, int reduction, bint is_first
) noexcept nogil:
    cdef int score
    cdef Key key = key_after(&searcher.board, bit)
    prefetch_entry(searcher.table, key)  # Both arrive while the move is being made.
    prefetch_opinion(&searcher.evaluator, key)
    make(&searcher.board, bit)
    update(&searcher.evaluator, &searcher.board)
    if is_first:
        score = -search_node(searcher, -beta, -alpha, depth)
    else:
        score = -search_node(searcher, -alpha - 1, -alpha, depth - reduction)
        if alpha < score < DECISIVE and reduction > 0 and depth > 0:
            score = -search_node(searcher, -alpha - 1, -alpha, depth)
        if alpha < score < beta:
            score = -search_node(searcher, -beta, -alpha, depth)
    unmake(&searcher.board)
    return score


cdef inline int evaluate(Searcher* searcher, Frame* frame) noexcept nogil:
    """Give the frame its static score and its doubt. Returns the score without its correction.

    The score before a move allows for the best move. So one that seems to gain is partly misjudged.
    """
    cdef Opinion found = opinion(&searcher.evaluator, &searcher.board)
    cdef int score = corrected(searcher, found.score)
    cdef int gain = -score - (frame - 1).static_score
    if gain > 0 and (frame - 1).is_evaluated:
        score += gain * searcher.selectivity.distrust_percent // 100
    frame.static_score, frame.is_evaluated = score, True
    frame.rise, frame.fall = DOUBT_UNIT * found.rise, DOUBT_UNIT * found.fall
    return found.score


cdef inline int towards_bound(
    const Selectivity* tuned, int score, PackedScore known
) noexcept nogil:
    """Even a search that was too shallow to cut knows more than the static score."""
    cdef int error = known.entry.score - score
    if known.entry.bound & (AT_LEAST if error > 0 else AT_MOST):
        if abs(known.entry.score) < DECISIVE:
            return score + error * tuned.table_percent // 100
    return score


cdef inline int leaf_depth(const Selectivity* tuned, Forcing forcing) noexcept nogil:
    if forcing == MUST_PARRY:
        return PARRY_BELOW
    return tuned.defend_below if forcing == MUST_DEFEND else 0


cdef inline int leaf_score(Searcher* searcher, int static_score, int beta) noexcept nogil:
    """The static score, unless that fails to cut and the mover has a win by fours."""
    cdef int plies = 0 if static_score >= beta else likely_win(&searcher.board, &searcher.meter)
    return WIN - searcher.board.ply - plies if plies else static_score


cdef inline int futility_margin(
    const Selectivity* tuned, Forcing forcing, int fall, int depth
) noexcept nogil:
    cdef int by_doubt = fall * tuned.fall_percent // 100
    cdef int margin = by_doubt + (tuned.futility_margin + by_doubt) * max(depth, 0) // PLY
    return margin if forcing == UNFORCED else margin + tuned.defence_margin


cdef inline int threat_extension(const Searcher* searcher, Bit bit) noexcept nogil:
    cdef const Selectivity* tuned = &searcher.selectivity
    cdef int threat = threat_at(&searcher.board, searcher.board.pos.side, bit)
    if threat >= MAKES_FOUR:
        return tuned.threat_extension + tuned.four_extension
    return tuned.threat_extension if threat >= MAKES_OPEN_THREE else 0


cdef inline int static_reduction(const Searcher* searcher, int alpha) noexcept nogil:
    """What is added to the reduction of a node's late moves. It may be negative.

    It grows as the static score falls below `alpha`. It is less if that score is improving, or if
    the network thinks that a search may well raise it.
    """
    cdef const Selectivity* tuned = &searcher.selectivity
    cdef const Frame* frame = &searcher.frames[searcher.board.ply]
    cdef int deficit = max(-MAX_DEFICIT, min(alpha - frame.static_score, MAX_DEFICIT))
    cdef int reduction = deficit * tuned.deficit_reduction // SCORE_UNIT
    reduction -= (min(frame.rise, MAX_RISE) - USUAL_RISE) * tuned.rise_relief // 1024
    if searcher.board.ply >= 2 and frame.static_score > (frame - 2).static_score:
        reduction -= tuned.improving_relief
    return reduction


cdef int late_move_reduction(
    const Selectivity* tuned, int prior_gap, int rank, int plies
) noexcept nogil:
    cdef int per_gap = tuned.prior_reduction - tuned.prior_fading * LOGARITHMS[plies] // LOG_UNIT
    return prior_gap * per_gap // (4 * PRIOR_UNIT) + (
        LOGARITHMS[rank] * LOGARITHMS[plies] * tuned.late_reduction // (4 * LOG_UNIT * LOG_UNIT)
    )


cdef bint is_busy(Searcher* searcher, Bit bit, int depth) noexcept nogil:
    """Whether another thread is on a move. `depth` is before any extension."""
    cdef const Selectivity* tuned = &searcher.selectivity
    return (
        searcher.table.shared
        and depth + tuned.threat_extension + tuned.four_extension >= SHARED_DEPTH
        and atomic_read(busy_counter(searcher.table.busy, searcher.board.key, bit)) != 0
    )


cdef inline int shift_decisive(int score, int plies) noexcept nogil:
    """Make a win or a loss `plies` plies nearer. Other scores stay as they are."""
    if abs(score) < DECISIVE:
        return score
    return score + plies if score > 0 else score - plies


cdef inline int table_priority(const Patterns* board, int depth) noexcept nogil:
    """The depth plus a ply for each stone at the root, so older searches' entries go first."""
    cdef int root_empties = board.pos.empties + board.ply
    return max(depth, 1) + PLY * (MAX_CELLS + MAX_PLY - root_empties)
