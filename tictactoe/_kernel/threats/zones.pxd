# The relevance zone of a proof: the cells on which one more stone of the defender's could spoil it.
#
# The proof is replayed from the table, and checked on the way. At each of the defender's turns the
# attacker must threaten to win or to make a double four; any other proof gets no zone. With an
# extra stone outside the zone, every step still works:
#
# - The attacker's moves are still possible and make the same threats, since the zone has every
#   cell that is played, and every cell that a threat needs.
# - The defender gets no win at once, since the zone has each cell that would make a four. So a
#   block is still forced.
# - Against a three, the defender gets no new four to answer with, since the zone has each cell that
#   would make a three. So the defences are among those that the proof has beaten.
from libc.math cimport INFINITY

from ..base.bitboard cimport Bit, Bitboard, add_all, add_bit, any_bit, clear_bits, take_bit
from ..base.hashing cimport Key, extended, same_key, toggled
from ..base.limits cimport spend_node
from ..game.position cimport Side
from ..tactics.ladder cimport (
    CAN_DOUBLE_FOUR,
    CAN_WIN,
    CANNOT_BLOCK,
    MUST_BLOCK,
    MUST_DEFEND,
    Rung,
    defences,
    forced_move,
    rung_of,
)
from ..tactics.patterns cimport MAX_PLY, Patterns, add_at_least, add_wins_after
from ..tactics.shapes cimport MAKES_FOUR, MAKES_THREE, MAKES_WIN
from .state cimport PASS, SEEN_SLOTS, Dfpn, Estimate, ascend, descend, look_up


cdef inline bint find_zone(Dfpn* search, Bit reply) noexcept nogil:
    """Set `search.zone` for the proof against a reply or a pass. False if that proof has none."""
    clear_bits(&search.zone)
    search.zone_salt = extended(search.zone_salt, 1)
    return widen_zone_after(search, reply)


cdef inline bint widen_zone_after(Dfpn* search, Bit move) noexcept nogil:
    if move != PASS:
        add_bit(&search.zone, move)
    descend(search, move)
    cdef bint is_complete = widen_zone(search)
    ascend(search, move)
    return is_complete


cdef inline bint widen_zone(Dfpn* search) noexcept nogil:
    """Add to the zone what the proof from here needs. False if there is no such proof."""
    cdef Patterns* board = &search.board
    cdef Side attacker = search.attacker, defender = attacker ^ 1
    cdef Key key = toggled(board.key, search.zone_salt)
    cdef Bitboard* replies = &search.children[board.ply].moves
    cdef Estimate known
    cdef Bit bit
    if same_key(search.seen[key.low % SEEN_SLOTS], key):
        return True  # Had it failed then, the whole zone would have been given up.
    search.seen[key.low % SEEN_SLOTS] = key
    if board.ply >= MAX_PLY - 1 or not spend_node(&search.meter):
        return False
    add_at_least(&search.zone, board, defender, MAKES_FOUR)
    add_all(&search.zone, &board.by_threat[attacker][MAKES_WIN])
    cdef Rung rung = rung_of(board)
    if board.pos.side == attacker:
        if rung == CAN_WIN or rung == CAN_DOUBLE_FOUR:
            bit = forced_move(board, rung)
            add_bit(&search.zone, bit)
            if rung == CAN_DOUBLE_FOUR:
                add_wins_after(&search.zone, board, attacker, bit)
            return True
        known = look_up(search, board.key, INFINITY)
        return known.cost == 0 and widen_zone_after(search, known.move)
    if rung == CANNOT_BLOCK:
        return True
    if rung == MUST_BLOCK:
        return widen_zone_after(search, forced_move(board, rung))
    if rung != MUST_DEFEND:
        return False
    add_at_least(&search.zone, board, defender, MAKES_THREE)
    replies[0] = defences(board, &search.zone)
    while any_bit(replies):
        if not widen_zone_after(search, take_bit(replies)):
            return False
    return True
