# The zone of a proof: the cells on which one more stone of the defender's could spoil it.
#
# A stone elsewhere takes no cell that the proof plays or threatens. Where the defender must block,
# it makes no four, so the block is still forced. Where the defender must answer a three, it lies on
# no line that a reply could turn into a four, so the replies are the same. The proof is replayed
# from the table, and checked on the way; one with a quiet move in it gets no zone.


cdef bint widen_zone_after(Dfpn* hunt, Frame* frame, Bit bit) noexcept nogil:
    cdef bint complete
    if bit == NO_BIT:
        make_pass(&hunt.worker, frame)
        complete = widen_zone(hunt, frame + 1)
        pass_turn(&hunt.worker.board)
    else:
        add_bit(&hunt.zone, bit)
        make(&hunt.worker, frame, bit)
        complete = widen_zone(hunt, frame + 1)
        unmake(&hunt.worker, frame)
    return complete


cdef bint widen_zone(Dfpn* hunt, Frame* frame) noexcept nogil:
    """Add to `hunt.zone` what the proof from here needs. False if there is no such proof."""
    cdef Patterns* board = &hunt.worker.board
    cdef Side attacker = hunt.attacker
    cdef Key key = salted(board.key, hunt.zone_salt)
    cdef Bitboard* moves = &hunt.options[frame - hunt.worker.frames].moves
    cdef Estimate known
    cdef Bit bit
    if same_key(hunt.seen[key.low % SEEN_SLOTS], key):
        return True
    hunt.seen[key.low % SEEN_SLOTS] = key
    if frame >= &hunt.worker.frames[MAX_PLY - 1] or not spend_node(&hunt.worker.meter):
        return False
    add_at_least(&hunt.zone, board, attacker ^ 1, MAKES_FOUR)
    add_all(&hunt.zone, &board.by_threat[attacker][MAKES_WIN])
    if board.pos.side == attacker:
        bit = win_at_a_glance(board)
        if bit != NO_BIT:
            add_bit(&hunt.zone, bit)
            add_completions(&hunt.zone, board, attacker, bit)
            return True
        known = look_up(hunt, salted(board.key, hunt.salt), INFINITY)
        return known.cost == 0 and widen_zone_after(hunt, frame, known.move)
    if count_of(board, attacker ^ 1, MAKES_WIN):
        return False
    if count_of(board, attacker, MAKES_WIN):
        bit = first_bit(&board.by_threat[attacker][MAKES_WIN])
        return count_of(board, attacker, MAKES_WIN) > 1 or widen_zone_after(hunt, frame, bit)
    if not count_of(board, attacker, MAKES_TWO_FOURS):
        return False
    add_at_least(&hunt.zone, board, attacker ^ 1, MAKES_THREE)
    moves[0] = defences(board, &hunt.zone)
    while any_bit(moves):
        if not widen_zone_after(hunt, frame, take_bit(moves)):
            return False
    return True
