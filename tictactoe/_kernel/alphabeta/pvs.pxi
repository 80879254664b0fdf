# Principal-variation search. Its scores are opinions: nothing here counts as a proof.

cdef enum:
    # Depths and reductions are in sixteenths of a ply.
    DEFENCE_STEP = 8       # The depth that an answer to an open three uses up.
    PRIOR_REDUCTION = 8    # For each unit by which a move's prior is below the best.
    LATE_REDUCTION = 6     # Times the logarithms of the depth and of the move's rank.
    CUT_REDUCTION = 8      # In a null window.
    PRUNE_BELOW = -16      # A move reduced to less depth than this is not searched.
    DEFEND_BELOW = -8      # Leaves answer an open three down to this depth.
    WIDE_DEPTH = 96        # From this depth on, every cell near a stone is a candidate.
    FEW_CANDIDATES = 12    # So is it if there are fewer than these without them.
    FUTILITY_MARGIN = 110  # For each ply of depth.
    RAZOR_MARGIN = 200
    FOURS_DEPTH = 8        # The longest chain of fours that a leaf tries.
    HISTORY_WEIGHT = 8
    KILLER_PRIOR = 256
    SHARED_DEPTH = 32      # From this depth on, threads keep off each other's moves.
    WINDOW = 60            # Round the last score, at the root.

cdef int LOGARITHM[MAX_CELLS + 1]  # In sixteenths.
for _rank in range(1, MAX_CELLS + 1):
    LOGARITHM[_rank] = <int>(16 * log(_rank))


cdef int evaluate(Worker* worker, Frame* frame) noexcept nogil:
    return opinion_at(worker, frame) + (capture_balance(worker) if worker.pente else 0)


cdef inline int shift_decisive(int score, int plies) noexcept nogil:
    if abs(score) < DECISIVE:
        return score
    return score + plies if score > 0 else score - plies


cdef inline int plies_to_plain_win(const Patterns* board) noexcept nogil:
    """A win that the patterns show, or 0. The opponent must have no winning cell."""
    cdef Side side = board.pos.side
    if count_of(board, side, MAKES_TWO_FOURS):
        return 3
    if count_of(board, side, MAKES_FOUR_THREE) or count_of(board, side, MAKES_TWO_THREES):
        if not has_at_least(board, side ^ 1, MAKES_FOUR):
            return 5
    return 0


cdef int plies_to_win_by_fours(Worker* worker, Frame* frame, int fours) noexcept nogil:
    """The length of a win by fours alone, or 0. The mover must have no winning cell."""
    cdef Patterns* board = &worker.board
    cdef Side side = board.pos.side
    cdef Bitboard bits
    cdef Bit bit
    cdef int plies, threats = count_of(board, side ^ 1, MAKES_WIN)
    if threats == 0:
        plies = plies_to_plain_win(board)
        if plies or not has_at_least(board, side, MAKES_FOUR_AND_MORE):
            return plies
        clear_bits(&bits)
        add_at_least(&bits, board, side, MAKES_FOUR_AND_MORE)
    else:
        bits = board.by_threat[side ^ 1][MAKES_WIN]
        if threats > 1 or threat_at(board, side, first_bit(&bits)) < MAKES_FOUR:
            return 0
        if threat_at(board, side, first_bit(&bits)) == MAKES_TWO_FOURS:
            return 3
    if fours == 0 or frame + 2 >= &worker.frames[MAX_PLY]:
        return 0
    bit = take_bit(&bits)
    while bit != NO_BIT:
        if fours == FOURS_DEPTH or threats or follows_on(board, (frame - 1).move, bit):
            if not spend_node(&worker.meter):
                return 0
            make(worker, frame, bit)
            make(worker, frame + 1, first_bit(&board.by_threat[side][MAKES_WIN]))
            plies = plies_to_win_by_fours(worker, frame + 2, fours - 1)
            unmake(worker, frame + 1)
            unmake(worker, frame)
            if plies:
                return plies + 2
        bit = take_bit(&bits)
    return 0


cdef inline bint follows_on(const Patterns* board, Bit earlier, Bit bit) noexcept nogil:
    """Whether two cells share a window. Unrelated fours in a row only repeat other orders."""
    cdef const Geometry* geometry = board.pos.geometry
    cdef const Crossing* first = &geometry.crossings[earlier]
    cdef const Crossing* second = &geometry.crossings[bit]
    cdef int direction
    for direction in range(DIRECTIONS):
        if first.track[direction] == second.track[direction]:
            return abs(first.place[direction] - second.place[direction]) < board.pos.rules.k
    return False


cdef int leaf_score(Worker* worker, Frame* frame, int ply, int beta) noexcept nogil:
    cdef int plies
    if frame.opinion >= beta or worker.pente:
        return frame.opinion
    plies = plies_to_win_by_fours(worker, frame, FOURS_DEPTH)
    return WIN - ply - plies if plies else frame.opinion


cdef Bitboard candidates(const Patterns* board, bint wide) noexcept nogil:
    """The moves worth a look when the opponent has no winning cell."""
    cdef Bitboard bits, near
    cdef Side side = board.pos.side
    clear_bits(&bits)
    if count_of(board, side ^ 1, MAKES_TWO_FOURS):
        return defences(board, &bits)
    add_at_least(&bits, board, side, MAKES_TWO_TWOS)
    add_at_least(&bits, board, side ^ 1, MAKES_TWO_TWOS)
    if wide or size_of(&bits) < FEW_CANDIDATES:
        near = near_stones(&board.pos)
        add_all(&bits, &near)
    return bits if any_bit(&bits) else empty_bits(&board.pos)


cdef void order_moves(Worker* worker, Frame* frame, Bitboard* bits, bint widen) noexcept nogil:
    cdef Moves* moves = &frame.moves
    cdef const short* history = worker.history[worker.board.pos.side]
    cdef Bit bit
    cdef int i
    if worker.pente:
        rank_pente_moves(worker, frame, bits, widen)
    else:
        rank_moves(moves, bits, worker.net, &worker.board, frame.move, (frame - 1).move)
    for i in range(moves.count):
        bit = bit_of_ranked(moves.ranked[i])
        moves.ranked[i] += 512 * (
            (history[bit] * HISTORY_WEIGHT >> 8) + KILLER_PRIOR * (bit == frame.killer)
        )


cdef inline void learn(Worker* worker, Bit bit, int bonus) noexcept nogil:
    """Move a cell's history towards ±8192."""
    cdef short* history = &worker.history[worker.board.pos.side][bit]
    history[0] += bonus - history[0] * abs(bonus) // 8192


cdef inline bint is_busy(Worker* worker, Bit bit, int depth) noexcept nogil:
    return (
        worker.table.shared
        and depth >= SHARED_DEPTH
        and atomic_read(busy_counter(worker.table.busy, worker.board.key, bit)) != 0
    )


cdef int search_move(
    Worker* worker, Frame* frame, Bit bit, int alpha, int beta, int depth, int reduction, bint first
) noexcept nogil:
    """Search a move with `depth` left after it: reduced and narrow, until it proves better."""
    cdef int score
    cdef int64_t* busy = NULL
    if worker.table.shared and depth >= SHARED_DEPTH:
        busy = busy_counter(worker.table.busy, worker.board.key, bit)
        atomic_add(busy, 1)
    make(worker, frame, bit)
    if first:
        score = -negamax(worker, frame + 1, -beta, -alpha, depth)
    else:
        score = -negamax(worker, frame + 1, -alpha - 1, -alpha, depth - reduction)
        if score > alpha and reduction > 0 and score < DECISIVE and depth > 0:
            score = -negamax(worker, frame + 1, -alpha - 1, -alpha, depth)
        if alpha < score < beta:
            score = -negamax(worker, frame + 1, -beta, -alpha, depth)
    unmake(worker, frame)
    if busy != NULL:
        atomic_add(busy, -1)
    return score


cdef int search_moves(
    Worker* worker, Frame* frame, int alpha, int beta, int depth, Bitboard* bits, bint forced,
    Memo* memo,
) noexcept nogil:
    """Try the memo's move, then the others by prior. The memo gets the best."""
    cdef Patterns* board = &worker.board
    cdef bint defending = forced or count_of(board, board.pos.side ^ 1, MAKES_TWO_FOURS) != 0
    cdef int left = depth - (DEFENCE_STEP if defending else PLY)
    cdef int ply = frame - worker.frames, best = -WIN + ply + 4, bonus = min(depth * 4, 1200)
    cdef int score, ranked, reduction = 0, tried = 0, deferred = 0, top = -INFINITE
    cdef Bit bit = memo.move, hinted = NO_BIT
    cdef bint ordered = False
    if forced:
        best = -WIN + ply + 2
    if bit != NO_BIT and owner(&board.pos, bit) == NOBODY and (not defending or has_bit(bits, bit)):
        hinted = bit
    while True:
        if not ordered and (tried or hinted == NO_BIT):
            order_moves(worker, frame, bits, not forced)
            ordered = True
        if ordered and frame.moves.count == 0:
            if deferred == 0:
                break
            deferred -= 1
            bit, reduction = frame.deferred[deferred][0], frame.deferred[deferred][1]
        elif ordered:
            ranked = take_best(&frame.moves)
            top = max(top, prior_of_ranked(ranked))
            bit = bit_of_ranked(ranked)
            if bit == hinted:
                continue
            reduction = (top - prior_of_ranked(ranked)) * PRIOR_REDUCTION // PRIOR_UNIT + (
                LOGARITHM[tried + 1] * LOGARITHM[max(depth, 0) // PLY + 1] * LATE_REDUCTION
                >> 8
            )
            if beta - alpha == 1 and not defending:
                reduction += CUT_REDUCTION
            if tried and left - reduction < PRUNE_BELOW and best > -DECISIVE:
                frame.moves.count = 0
                continue
            if tried and deferred < MAX_DEFERRED and is_busy(worker, bit, left):
                frame.deferred[deferred][0], frame.deferred[deferred][1] = bit, reduction
                deferred += 1
                tried += 1
                continue
        score = search_move(worker, frame, bit, alpha, beta, left, reduction, tried == 0)
        tried += 1
        if worker.meter.stopped:
            break
        best = max(best, score)
        if score > alpha:
            alpha = score
            memo.move = bit
            extend_line(frame, bit)
        if score >= beta:
            if not defending:
                frame.killer = bit
                learn(worker, bit, max(bonus, 0))
            break
        if not defending:
            learn(worker, bit, -max(bonus, 0) // 4)
    return best


cdef int negamax(Worker* worker, Frame* frame, int alpha, int beta, int depth) noexcept nogil:
    """The score for the mover: exact inside the window, and a bound outside it."""
    cdef Patterns* board = &worker.board
    cdef Side side = board.pos.side
    cdef int score, ply = frame - worker.frames
    cdef bint forced = False, defending = count_of(board, side ^ 1, MAKES_TWO_FOURS) != 0
    cdef Bitboard bits
    cdef Entry entry
    cdef Packed packed
    cdef Key key = key_of(worker)
    frame.line_length = 0
    if not spend_node(&worker.meter) or board.pos.empties == 0 or ply >= MAX_PLY - 2:
        return 0
    prefetch_entry(worker.table, key)

    # 1. Wins at once, and forced moves, which use up no depth.
    if worker.pente:
        bits = pente_wins(worker, side)
        if any_bit(&bits):
            return WIN - ply - 1
        forced = pente_answers(worker, &bits)
        defending = defending or forced
        if count_of(board, side, MAKES_TWO_FOURS) and depth > -2 * PLY:
            depth = max(depth, 1)
    elif count_of(board, side, MAKES_WIN):
        return WIN - ply - 1
    elif count_of(board, side ^ 1, MAKES_WIN) > 1:
        return -WIN + ply + 2
    elif count_of(board, side ^ 1, MAKES_WIN):
        packed.memo.move = first_bit(&board.by_threat[side ^ 1][MAKES_WIN])
        score = search_move(worker, frame, packed.memo.move, alpha, beta, depth, 0, True)
        extend_line(frame, packed.memo.move)
        return score
    elif plies_to_plain_win(board):
        return WIN - ply - plies_to_plain_win(board)
    if alpha >= WIN - ply - 3:
        return alpha

    # 2. Leaves.
    if depth <= (DEFEND_BELOW if defending else 0) and not (forced and depth > -4 * PLY):
        frame.opinion = evaluate(worker, frame)
        return leaf_score(worker, frame, ply, beta)

    # 3. The table.
    packed.memo.move = NO_BIT
    if probe(worker.table, key, &entry):
        packed.data = entry.data
        score = shift_decisive(packed.memo.score, -ply)
        if beta - alpha == 1 and (packed.memo.depth >= depth or abs(score) >= DECISIVE):
            if packed.memo.bound & (AT_LEAST if score >= beta else AT_MOST):
                return score

    # 4. Positions that look far outside the window.
    if beta - alpha == 1 and not forced and abs(beta) < DECISIVE:
        frame.opinion = evaluate(worker, frame)
        if not defending and frame.opinion - FUTILITY_MARGIN * depth // PLY >= beta:
            return frame.opinion
        if frame.opinion + RAZOR_MARGIN * (max(depth, 0) + PLY // 2) // PLY <= alpha:
            return leaf_score(worker, frame, ply, beta)

    # 5. The moves.
    if not forced:
        bits = candidates(board, depth >= WIDE_DEPTH)
    if packed.memo.move == NO_BIT and depth >= 4 * PLY and not defending:
        depth -= PLY // 2
    (frame + 2).killer = NO_BIT
    score = search_moves(worker, frame, alpha, beta, depth, &bits, forced, &packed.memo)
    if not worker.meter.stopped:
        packed.memo.score = shift_decisive(score, ply)
        packed.memo.depth = depth
        packed.memo.bound = AT_LEAST if score >= beta else EXACT if score > alpha else AT_MOST
        # A younger position, with fewer empty cells, outranks a deeper search of an older one.
        store(
            worker.table, &worker.meter, key, packed.data,
            max(depth, 1) + PLY * (MAX_CELLS - board.pos.empties - ply + MAX_PLY),
        )
    return score
