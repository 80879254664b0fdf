# VCF, victory by continuous fours: a win in which every move but the last threatens to win at once.
#
# Each four leaves the defender one move, so the tree branches only at the attacker's turns. If the
# block makes a four in its turn, the attacker must block that, and with a four. Under renju a four
# also wins if its block is forbidden. `forcing_of` knows all of that. The game has no captures.
#
# With a table the search is complete: it leaves no four out. Without one it serves the leaves of
# the alpha-beta search, and cuts corners.
from libc.stdint cimport int32_t, int64_t, uint64_t

from ..base.bitboard cimport NO_BIT, Bit, Bitboard, clear_bits, first_bit, has_bit, take_bit
from ..base.hashing cimport Key, extended, toggled
from ..base.limits cimport Meter, spend_node
from ..base.table cimport FOURS_KEYS, Entry, Table, probe, store
from ..game.geometry cimport MAX_CELLS
from ..game.moves cimport has_captures, is_restricted
from ..game.position cimport Side
from ..tactics.forcing cimport (
    CANNOT_BLOCK,
    CAN_DOUBLE_FOUR,
    CAN_WIN,
    MUST_BLOCK,
    STALEMATED,
    Forcing,
    forced_move,
    forcing_of,
    is_banned,
    is_suspect,
    may_trap,
)
from ..tactics.patterns cimport (
    Patterns,
    add_at_least,
    add_wins_after,
    count_of,
    has_at_least,
    make,
    share_window,
    threat_at,
    unmake,
)
from ..tactics.ranking cimport RankedMove, Ranking, bit_of, prior_of, ranked, take_best
from ..tactics.shapes cimport MAKES_FOUR, MAKES_FOUR_AND_MORE, MAKES_FOUR_THREE, MAKES_TWO_THREES

cdef enum:
    ANY_PLIES = 4 * MAX_CELLS  # A bound that no win reaches. Half of it still is one.
    LIKELY_WIN_PLIES = 21      # The longest win that `likely_win` looks for.
    MAX_WORK = (1 << 22) - 1   # In a table entry's priority,
    WORK_SHIFT = 6             # which is an eighth of that of the threat search's nodes.
    # A four's place in the order is its threat, plus these.
    RELATED_BONUS = 4          # If it shares a window with the last four.
    KNOWN_WIN_BONUS = 64

cdef extern from "<stdint.h>":
    const int64_t ANY_NODES "(INT64_MAX / 2)"

cdef struct Fours:
    Patterns* board
    Meter* meter
    Table* table
    Key salt
    int64_t nodes_left  # The search unwinds once this is negative.
    int64_t cuts        # How often the bound on the plies has left a four out.
    short* line         # By ply of the board: the moves of a win, up to its last four. Or NULL.

cdef struct Known:
    # About a four, by `key_after_block`. The plies count from before the four is played.
    int32_t win_plies   # The length of the shortest win that has been found, or 0.
    int32_t safe_plies  # There is no win within these.

cdef union PackedKnown:
    Known known
    uint64_t data


cdef inline Fours new_fours(
    Patterns* board, Meter* meter, Table* table, int64_t nodes
) noexcept nogil:
    cdef Key salt = extended(board.pos.rules.key, FOURS_KEYS) if table != NULL else Key(0, 0)
    return Fours(board, meter, table, salt, nodes, 0, NULL)


cdef inline bint has_stopped(const Fours* fours) noexcept nogil:
    return fours.nodes_left < 0 or fours.meter.stopped


cdef inline int likely_win(Patterns* board, Meter* meter) noexcept nogil:
    """For a leaf of the alpha-beta search: the plies to a win, or 0. It is no proof."""
    cdef Fours fours = new_fours(board, meter, NULL, ANY_NODES)
    return 0 if has_captures(board.pos.rules) else search_fours(&fours, NO_BIT, LIKELY_WIN_PLIES)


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


cdef inline int search_fours(Fours* fours, Bit last, int plies) noexcept nogil:
    """The length of a win of the mover's by fours within `plies`, or 0. `last` is the last four.

    With a table, 0 proves that there is none, unless the search `has_stopped`.
    """
    cdef Patterns* board = fours.board
    cdef Forcing forcing = forcing_of(board)
    cdef Bit bit
    cdef int found
    if forcing == CANNOT_BLOCK or forcing == STALEMATED:
        return 0
    if forcing == CAN_WIN or forcing == CAN_DOUBLE_FOUR:
        found = 1 if forcing == CAN_WIN else 3
        if fours.line != NULL:
            fours.line[board.ply] = forced_move(board, forcing)
        fours.cuts += found > plies
        return found if found <= plies else 0
    if fours.table == NULL and forcing != MUST_BLOCK and (found := evident_win(board, forcing)):
        return found
    if not has_at_least(board, board.pos.side, MAKES_FOUR):
        return 0
    # Any other win takes five plies, but for a block that is a double four, and under renju.
    if plies < (3 if forcing == MUST_BLOCK or board.pos.rules.has_forbidden else 5):
        fours.cuts += 1
        return 0
    if forcing == MUST_BLOCK:
        bit = forced_move(board, forcing)
        if threat_at(board, board.pos.side, bit) < MAKES_FOUR:
            return 0
        return play_four(fours, bit, plies)
    if fours.table == NULL:
        return try_likely_fours(fours, last, plies)
    return try_every_four(fours, last, plies)


cdef inline int try_likely_fours(Fours* fours, Bit last, int plies) noexcept nogil:
    """Only those that go on from the last, and that make a three too or may have no legal block."""
    cdef Patterns* board = fours.board
    cdef int found, least = MAKES_FOUR if may_trap(board) else MAKES_FOUR_AND_MORE
    cdef Bitboard moves
    cdef Bit bit
    if not has_at_least(board, board.pos.side, least):
        return 0
    clear_bits(&moves)
    add_at_least(&moves, board, board.pos.side, least)
    while (bit := take_bit(&moves)) >= 0:
        if (last == NO_BIT or share_window(board, last, bit)) and not is_banned(board, bit):
            found = play_four(fours, bit, plies)
            if found or has_stopped(fours):
                return found
    return 0


cdef inline int try_every_four(Fours* fours, Bit last, int plies) noexcept nogil:
    """Fours can be played in many orders, so most are known to fail without being played.

    A win in the table is only tried first, so that every win is played out and has its line.
    """
    cdef Patterns* board = fours.board
    cdef Bitboard moves
    cdef Ranking ranking
    cdef PackedKnown packed
    cdef Key key
    cdef Bit bit
    cdef int64_t entered, cuts
    cdef RankedMove move
    cdef int found, weight
    clear_bits(&moves)
    add_at_least(&moves, board, board.pos.side, MAKES_FOUR)
    ranking.count = 0
    while (bit := take_bit(&moves)) >= 0:
        packed = look_up_four(fours, key_after_block(fours, bit))
        if packed.known.safe_plies >= min(plies, ANY_PLIES // 2):
            fours.cuts += packed.known.safe_plies < ANY_PLIES // 2
            continue
        weight = threat_at(board, board.pos.side, bit)
        weight += RELATED_BONUS * (last != NO_BIT and share_window(board, last, bit))
        weight += KNOWN_WIN_BONUS * (0 < packed.known.win_plies <= plies)
        ranking.moves[ranking.count] = ranked(bit, weight)
        ranking.count += 1
    while ranking.count:
        move = take_best(&ranking)
        bit = bit_of(move)
        if is_banned(board, bit):
            continue
        entered, cuts = fours.nodes_left, fours.cuts
        fours.nodes_left += prior_of(move) >= KNOWN_WIN_BONUS  # A known win is free to replay.
        found = play_four(fours, bit, plies)
        if not found and has_stopped(fours):
            return 0
        key = key_after_block(fours, bit)
        packed = look_up_four(fours, key)
        if found:
            packed.known.win_plies = found
        else:
            packed.known.safe_plies = plies if fours.cuts > cuts else ANY_PLIES
        store(
            fours.table, fours.meter, key, packed.data,
            min(entered - fours.nodes_left + 1, MAX_WORK) << WORK_SHIFT,
        )
        if found:
            return found
    return 0


cdef inline Key key_after_block(const Fours* fours, Bit four) noexcept nogil:
    """The key of a four in the table. All the orders that lead to one position share it.

    A four that may win at once, by two winning cells or a forbidden block, has a key of its own.
    """
    cdef const Patterns* board = fours.board
    cdef Side side = board.pos.side
    cdef Key key = toggled(board.key, board.pos.geometry.stone_keys[side][four])
    cdef Bitboard blocks
    clear_bits(&blocks)
    cdef int wins = add_wins_after(&blocks, board, side, four)
    cdef Bit block = first_bit(&blocks)
    if wins == 1 and not (may_trap(board) and is_suspect(board, block)):
        key = toggled(key, board.pos.geometry.stone_keys[side ^ 1][block])
    return toggled(key, fours.salt)


cdef inline PackedKnown look_up_four(Fours* fours, Key key) noexcept nogil:
    cdef PackedKnown packed
    cdef Entry entry
    packed.data = entry.data if probe(fours.table, key, &entry) else 0
    return packed


cdef inline int play_four(Fours* fours, Bit four, int plies) noexcept nogil:
    """The length of a win that starts with this four, or 0."""
    cdef Patterns* board = fours.board
    cdef Bit block = NO_BIT
    cdef int found = 0
    fours.nodes_left -= 1
    if fours.nodes_left < 0 or not spend_node(fours.meter):
        return 0
    make(board, four)
    cdef Forcing forcing = forcing_of(board)
    if forcing == CANNOT_BLOCK:
        found = 1
    elif forcing == MUST_BLOCK:
        block = forced_move(board, forcing)
        make(board, block)
        found = search_fours(fours, four, plies - 2)
        unmake(board)
    unmake(board)
    if found and fours.line != NULL:
        fours.line[board.ply], fours.line[board.ply + 1] = four, block
    return found + 2 if found else 0
