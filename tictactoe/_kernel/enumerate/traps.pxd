# How likely a fallible opponent is to lose: an expectimax against a player who takes a win, blocks
# one, and otherwise moves at random. The result only orders moves that are proven to be equal, so
# it need not be exact: the search stops after some turns, and its later moves may take risks.
from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport calloc

from ..base.bitboard cimport Bitboard, any_bit, keep_only, list_bits
from ..base.hashing cimport mix
from ..base.limits cimport Meter, spend_node
from ..game.geometry cimport Cell
from ..game.moves cimport (
    NO_CELL,
    Move,
    has_slides,
    legal_bits,
    list_moves,
    play,
    source_of,
    target_of,
    winning_bits,
)
from ..game.position cimport NOBODY, Position, is_finished
from ..game.terni cimport MAX_TERNI_MOVES

cdef enum:
    CERTAIN = 1 << 15  # A chance is a whole number, so that mirror images are exactly equal.
    MAX_EMPTIES = 16
    MAX_MOVES = MAX_TERNI_MOVES  # Which is no less.
    MAX_MEMO_BITS = 14

cdef struct Memo:
    uint64_t key
    int32_t chance

cdef struct Traps:
    Meter* meter  # Or NULL.
    Memo* memo    # The caller frees it.
    uint64_t mask


cdef inline int open_traps(Traps* traps, const Position* pos, Meter* meter) except -1:
    """The position has at most MAX_EMPTIES empty cells, and its game has no captures."""
    cdef int entries = 1 << min(pos.empties + 4, <int>MAX_MEMO_BITS)
    traps[0] = Traps(meter, <Memo*>calloc(entries, sizeof(Memo)), entries - 1)
    if traps.memo == NULL:
        raise MemoryError
    return 0


cdef inline int trap_turns(const Position* pos) noexcept nogil:
    """How many more turns to look ahead: to the end on 3×3, and a few milliseconds' worth."""
    if has_slides(pos.rules) or pos.empties > 12:
        return 1
    return 2 if pos.empties > 9 else 4


cdef inline Position after(const Position* pos, Move move) noexcept nogil:
    cdef Position child = pos[0]
    play(&child, move)
    return child


cdef inline bint can_win_at_once(const Position* pos) noexcept nogil:
    cdef short moves[MAX_MOVES]
    cdef Bitboard wins
    cdef int i
    if not has_slides(pos.rules):
        wins = winning_bits(pos, pos.side)
        return any_bit(&wins)
    for i in range(list_moves(pos, moves)):
        if after(pos, moves[i]).winner != NOBODY:
            return True
    return False


cdef inline bint faces_a_win(const Position* pos) noexcept nogil:
    cdef Position passed = pos[0]
    passed.side ^= 1
    return can_win_at_once(&passed)


cdef inline int sensible_moves(const Position* pos, short* moves) noexcept nogil:
    """For a mover with no win at once: the blocks if there are any, and otherwise all moves."""
    if has_slides(pos.rules):
        return sensible_slides(pos, moves)
    cdef Bitboard legal = legal_bits(pos), blocks = winning_bits(pos, pos.side ^ 1)
    keep_only(&blocks, &legal)
    cdef int i, count = list_bits(&blocks if any_bit(&blocks) else &legal, moves)
    for i in range(count):
        moves[i] = pos.geometry.cell_of[moves[i]]
    return count


cdef inline int sensible_slides(const Position* pos, short* moves) noexcept nogil:
    """A stone that slides away may open a line, so each move is tried."""
    cdef int i, safe = 0, count = list_moves(pos, moves)
    cdef Position child
    for i in range(count):
        child = after(pos, moves[i])
        if not can_win_at_once(&child):
            moves[safe] = moves[i]
            safe += 1
    return safe or count


cdef inline uint64_t key_after(const Position* pos, uint64_t key, Move move) noexcept nogil:
    cdef Cell source = source_of(pos, move)
    if source != NO_CELL:
        key ^= pos.geometry.stone_keys[pos.side][pos.geometry.bit_of[source]].low
    return key ^ pos.geometry.stone_keys[pos.side][pos.geometry.bit_of[target_of(pos, move)]].low


cdef inline int chance_of_move(
    Traps* traps, const Position* pos, uint64_t key, Move move, int turns
) noexcept nogil:
    """The chance to win with this move and `turns` more, beside forced ones and the last stone.

    `key` is 0 at the root. The result means nothing if the meter has stopped.
    """
    key = key_after(pos, key, move)
    cdef uint64_t memo_key = mix(key + turns) | 1
    cdef Memo* memo = &traps.memo[(memo_key >> 1) & traps.mask]
    if memo.key == memo_key:
        return memo.chance
    if traps.meter != NULL and not spend_node(traps.meter):
        return 0
    cdef Position child = after(pos, move)
    cdef int chance = mean_chance(traps, &child, key, turns)
    memo[0] = Memo(memo_key, chance)
    return chance


cdef inline int mean_chance(
    Traps* traps, const Position* pos, uint64_t key, int turns
) noexcept nogil:
    """With the opponent to move."""
    if is_finished(pos) or can_win_at_once(pos):
        return CERTAIN if pos.winner != NOBODY else 0
    cdef short replies[MAX_MOVES]
    cdef int i, total = 0, count = sensible_moves(pos, replies)
    cdef bint is_forced = count == 1 and not has_slides(pos.rules)  # Slides could go on for ever.
    cdef Position child
    if turns == 0 and count == pos.empties and not faces_a_win(pos):
        return 0
    for i in range(count):
        child = after(pos, replies[i])
        total += best_chance(traps, &child, key_after(pos, key, replies[i]), turns + is_forced)
    return total // count


cdef inline int best_chance(
    Traps* traps, const Position* pos, uint64_t key, int turns
) noexcept nogil:
    if is_finished(pos):
        return 0
    if can_win_at_once(pos):
        return CERTAIN
    cdef short moves[MAX_MOVES]
    cdef int i, best = 0
    for i in range(sensible_moves(pos, moves) if turns else 0):
        best = max(best, chance_of_move(traps, pos, key, moves[i], turns - 1))
        if best == CERTAIN:
            break
    return best
