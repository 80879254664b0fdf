# VCF, victory by continuous fours: a win in which every move but the last threatens to win at once.
#
# Each four leaves the defender one move, so such a win is found in very few nodes, however long it
# is. A leaf looks for one before it trusts its static score. Both functions here return the plies
# to the win, or 0. They cut corners, and so are no proof. A capture can break a four, so where
# there are captures they find nothing.
from libc.stdlib cimport abs

from ..base.bitboard cimport NO_BIT, Bit, Bitboard, clear_bits, first_bit, take_bit
from ..base.limits cimport Meter, spend_node
from ..game.geometry cimport DIRECTIONS, Crossing
from ..game.moves cimport has_captures, is_restricted
from ..game.position cimport Side
from ..tactics.forcing cimport (
    CANNOT_BLOCK,
    CAN_DOUBLE_FOUR,
    MUST_BLOCK,
    STALEMATED,
    Forcing,
    drop_forbidden,
    forced_move,
    forced_moves,
    forcing_of,
    may_trap,
)
from ..tactics.patterns cimport (
    MAX_PLY,
    Patterns,
    add_at_least,
    count_of,
    has_at_least,
    make,
    recent_move,
    threat_at,
    unmake,
)
from ..tactics.shapes cimport (
    MAKES_DOUBLE_FOUR,
    MAKES_FOUR,
    MAKES_FOUR_AND_MORE,
    MAKES_FOUR_THREE,
    MAKES_TWO_THREES,
)

cdef enum:
    VCF_FOURS = 8


cdef inline int evident_win(const Patterns* board, Forcing forcing) noexcept nogil:
    """A win that the patterns show with no search. Neither side may have a win at once."""
    cdef Side side = board.pos.side
    if forcing == CAN_DOUBLE_FOUR:
        return 3
    if count_of(board, side, MAKES_FOUR_THREE) or count_of(board, side, MAKES_TWO_THREES):
        if has_captures(board.pos.rules) or is_restricted(&board.pos):
            return 0
        if not has_at_least(board, side ^ 1, MAKES_FOUR):
            return 5  # With no four to make, the opponent can stop only one of two threats.
    return 0


cdef inline int win_by_fours(Patterns* board, Meter* meter) noexcept nogil:
    """The mover must have no win at once."""
    return 0 if has_captures(board.pos.rules) else search_fours(board, meter, VCF_FOURS)


cdef inline int search_fours(Patterns* board, Meter* meter, int fours_left) noexcept nogil:
    cdef Side side = board.pos.side
    cdef Forcing answer, forcing = forcing_of(board)
    cdef Bitboard fours
    cdef Bit bit
    cdef int plies, least
    if forcing == CANNOT_BLOCK or forcing == STALEMATED:
        return 0
    if forcing == MUST_BLOCK:  # The last block made a four, so the chain goes on only if ours does.
        fours = forced_moves(board, forcing)
        if threat_at(board, side, first_bit(&fours)) < MAKES_FOUR:
            return 0
        if threat_at(board, side, first_bit(&fours)) == MAKES_DOUBLE_FOUR:
            return 3
    else:
        # A bare four leads to no other. It can win only if its block is forbidden.
        least = MAKES_FOUR if may_trap(board) else MAKES_FOUR_AND_MORE
        plies = evident_win(board, forcing)
        if plies or not has_at_least(board, side, least):
            return plies
        clear_bits(&fours)
        add_at_least(&fours, board, side, least)
        drop_forbidden(&fours, board)
    if fours_left == 0 or board.ply + 2 >= MAX_PLY:
        return 0
    bit = take_bit(&fours)
    while bit != NO_BIT:
        # Fours that have nothing to do with each other would only be tried in every order.
        if fours_left == VCF_FOURS or forcing == MUST_BLOCK or share_window(
            board, recent_move(board, 1), bit
        ):
            if not spend_node(meter):
                return 0
            make(board, bit)
            # Under renju, a four may also be a straight one, or have a block that is forbidden.
            answer = forcing_of(board) if board.pos.rules.has_forbidden else MUST_BLOCK
            plies = answer == CANNOT_BLOCK
            if answer == MUST_BLOCK:
                make(board, forced_move(board, MUST_BLOCK))
                plies = search_fours(board, meter, fours_left - 1)
                unmake(board)
            unmake(board)
            if plies:
                return plies + 2
        bit = take_bit(&fours)
    return 0


cdef inline bint share_window(const Patterns* board, Bit one, Bit other) noexcept nogil:
    cdef const Crossing* first = &board.pos.geometry.crossings[one]
    cdef const Crossing* second = &board.pos.geometry.crossings[other]
    cdef int direction
    for direction in range(DIRECTIONS):
        if first.track[direction] == second.track[direction]:
            return abs(first.place[direction] - second.place[direction]) < board.pos.rules.k
    return False
