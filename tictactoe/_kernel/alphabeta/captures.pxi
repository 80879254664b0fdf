# What the engine's search does differently when stones can be captured.

# Scores, by the pairs already taken: their worth, and that of being able to take another.
cdef int[PAIRS_TO_WIN] PAIRS_WORTH = [0, 170, 370, 620, 1000]
cdef int[PAIRS_TO_WIN] CAPTURE_IN_HAND = [110, 130, 170, 260, 400]
cdef int CAPTURE_PRIOR = 5 * PRIOR_UNIT
cdef int RESCUE_PRIOR = 3 * PRIOR_UNIT
cdef int CAPTURE_THREAT_PRIOR = 2 * PRIOR_UNIT


cdef int capture_balance(const Worker* worker) noexcept nogil:
    cdef Side side = worker.board.pos.side
    cdef int own = worker.board.pos.pairs[side], other = worker.board.pos.pairs[side ^ 1]
    cdef Bitboard chances = capturing_bits(&worker.board.pos, side)
    cdef Bitboard dangers = capturing_bits(&worker.board.pos, side ^ 1)
    return (
        PAIRS_WORTH[own] - PAIRS_WORTH[other]
        + CAPTURE_IN_HAND[own] * min(size_of(&chances), 2)
        - CAPTURE_IN_HAND[other] * min(size_of(&dangers), 2) // 2
    )


cdef Bitboard pente_wins(const Worker* worker, Side side) noexcept nogil:
    """The cells on which `side` would win at once, by a line or by captures."""
    cdef const Position* pos = &worker.board.pos
    cdef Bitboard wins = worker.board.by_threat[side][MAKES_WIN]
    cdef Bitboard capturing = capturing_bits(pos, side)
    cdef Bit bit = take_bit(&capturing)
    while bit != NO_BIT:
        if worker.board.pos.pairs[side] + count_bits(captured_rays(pos, side, bit)) >= PAIRS_TO_WIN:
            add_bit(&wins, bit)
        bit = take_bit(&capturing)
    return wins


cdef bint pente_answers(const Worker* worker, Bitboard* answers) noexcept nogil:
    """Whether the opponent threatens to win at once, and then the only moves that may help.

    A move that neither takes a winning cell nor captures leaves every such win as it was.
    """
    cdef Bitboard capturing
    answers[0] = pente_wins(worker, worker.board.pos.side ^ 1)
    if not any_bit(answers):
        return False
    capturing = capturing_bits(&worker.board.pos, worker.board.pos.side)
    add_all(answers, &capturing)
    return True


cdef void rank_pente_moves(Worker* worker, Frame* frame, Bitboard* bits, bint widen) noexcept nogil:
    """Rank `bits`, with `widen` also the moves that make, threaten or stop a capture."""
    cdef const Position* pos = &worker.board.pos
    cdef Bitboard capturing = capturing_bits(pos, pos.side), threats = capture_threats(pos, pos.side)
    cdef Bitboard rescues = capturing_bits(pos, pos.side ^ 1)
    cdef Bit bit
    cdef int i
    if widen:
        add_all(bits, &capturing)
        add_all(bits, &rescues)
        add_all(bits, &threats)
    rank_moves(&frame.moves, bits, worker.net, &worker.board, frame.move, (frame - 1).move)
    for i in range(frame.moves.count):
        bit = bit_of_ranked(frame.moves.ranked[i])
        frame.moves.ranked[i] += 512 * (
            CAPTURE_PRIOR * has_bit(&capturing, bit)
            + RESCUE_PRIOR * has_bit(&rescues, bit)
            + CAPTURE_THREAT_PRIOR * has_bit(&threats, bit)
        )


cdef bint pente_forces_win(Worker* worker, Frame* frame, int plies) noexcept nogil:
    """Whether the mover wins within `plies` against every defence; the move is `line[0]`."""
    cdef Bitboard bits = pente_wins(worker, worker.board.pos.side)
    cdef Bit bit = first_bit(&bits)
    cdef bint wins = bit != NO_BIT
    if not wins and plies >= 3:
        if not pente_answers(worker, &bits):
            bits = empty_bits(&worker.board.pos)
            if plies < 5:
                keep_threatening(worker, &bits)
        rank_pente_moves(worker, frame, &bits, False)
        while frame.moves.count and not wins and spend_node(&worker.meter):
            bit = bit_of_ranked(take_best(&frame.moves))
            make(worker, frame, bit)
            wins = pente_is_lost(worker, frame + 1, plies - 1)
            unmake(worker, frame)
    frame.line[0] = bit
    return wins


cdef void keep_threatening(const Worker* worker, Bitboard* bits) noexcept nogil:
    """Keep the moves after which the mover may have a win at once, as a win in three needs.

    A new winning cell needs a new four, a new bracket, or stones taken off the board.
    """
    cdef const Position* pos = &worker.board.pos
    cdef Bitboard threatening = capture_threats(pos, pos.side), capturing = capturing_bits(pos, pos.side)
    add_all(&threatening, &capturing)
    add_at_least(&threatening, &worker.board, pos.side, MAKES_FOUR)
    keep_only(bits, &threatening)


cdef bint pente_is_lost(Worker* worker, Frame* frame, int plies) noexcept nogil:
    """Whether every move loses within `plies`."""
    cdef Bitboard bits = pente_wins(worker, worker.board.pos.side)
    cdef bint lost = not any_bit(&bits) and worker.board.pos.empties > 0
    if not lost:
        return False
    if not pente_answers(worker, &bits):
        if plies < 4:
            return False  # Giving up only ever misses a win.
        bits = empty_bits(&worker.board.pos)
    rank_pente_moves(worker, frame, &bits, False)
    while frame.moves.count and lost:
        make(worker, frame, bit_of_ranked(take_best(&frame.moves)))
        lost = spend_node(&worker.meter) and pente_forces_win(worker, frame + 1, plies - 1)
        unmake(worker, frame)
    return lost
