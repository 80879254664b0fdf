# What the rules alone say of a leaf, and a leaf as an evaluator sees it.
from libc.stdint cimport uint8_t
from libc.string cimport memset

from ..base.bitboard cimport (
    Bit,
    Bitboard,
    Word,
    add_all,
    clear_bits,
    drop_all,
    keep_only,
    list_bits,
    shifted,
    size_of,
)
from ..base.platform cimport lowest_bit
from ..game.geometry cimport DIRECTIONS, MAX_CELLS, Geometry
from ..game.moves cimport (
    Move,
    has_captures,
    has_slides,
    is_legal,
    legal_bits,
    list_moves,
    move_numbers,
    play,
)
from ..game.pente cimport add_capture_wins
from ..game.position cimport NOBODY, Position, Side, empty_bits
from ..game.runs cimport wins_on

cdef enum:
    NO_MOVE = -1


cdef inline int value_for_last_mover(const Position* pos, Side winner) noexcept nogil:
    return 0 if winner == NOBODY else -1 if winner == pos.side else 1


cdef inline int count_moves(const Position* pos) noexcept nogil:
    cdef short moves[MAX_CELLS]
    if has_slides(pos.rules):
        return list_moves(pos, moves)
    cdef Bitboard legal = legal_bits(pos)
    return size_of(&legal)


cdef inline bint wins_at_once(const Position* pos, Move move) noexcept nogil:
    cdef Position after = pos[0]
    if not is_legal(pos, move):
        return False
    play(&after, move)
    return after.winner == pos.side


cdef inline Bitboard beside_pairs(const Position* pos) noexcept nogil:
    """The bits that continue two of the mover's stones in a row."""
    cdef const Bitboard* stones = &pos.stones[pos.side]
    cdef Bitboard pairs, ends, found
    cdef int direction, step
    clear_bits(&found)
    for direction in range(DIRECTIONS):
        step = pos.geometry.steps[direction]
        pairs = shifted(stones, step)
        keep_only(&pairs, stones)
        ends = shifted(&pairs, step)
        add_all(&found, &ends)
        ends = shifted(&pairs, -2 * step)
        add_all(&found, &ends)
    return found


cdef inline bint can_win_at_once(const Position* pos) noexcept nogil:
    """Whether the side to move has a move that wins.

    Cheap tests pick the candidates, and each is confirmed under the full rules. If they miss a win,
    the search finds it when it tries that move. So this suits any game.
    """
    cdef short found[MAX_CELLS]
    cdef Bitboard paired, hopeful
    cdef int i
    if has_slides(pos.rules):
        for i in range(list_moves(pos, found)):
            if wins_at_once(pos, found[i]):
                return True
        return False
    hopeful = empty_bits(pos)
    if pos.geometry.cells - pos.empties < pos.rules.k - 1:  # Too few stones for any run.
        clear_bits(&hopeful)
    elif pos.rules.k >= 4:  # Every cell of a run of four has two more of it on one side.
        paired = beside_pairs(pos)
        keep_only(&hopeful, &paired)
    for i in range(list_bits(&hopeful, found)):
        if wins_on(pos.rules, pos.side, pos.stones[pos.side].words, found[i]):
            if wins_at_once(pos, pos.geometry.cell_of[found[i]]):
                return True
    if has_captures(pos.rules):
        clear_bits(&hopeful)
        add_capture_wins(&hopeful, pos, pos.side)
        for i in range(list_bits(&hopeful, found)):
            if wins_at_once(pos, pos.geometry.cell_of[found[i]]):
                return True
    return False


cdef inline void mark_cells(
    const Geometry* geometry, const Bitboard* bits, uint8_t mark, uint8_t* out
) noexcept nogil:
    """Write `mark`, 0 or 1, for each cell of `bits`, and the opposite for the other cells."""
    cdef Word word
    cdef Bit bit
    cdef int i
    memset(out, mark ^ 1, geometry.cells)
    for i in range(geometry.words):
        word = bits.words[i]
        while word:
            bit = 64 * i + lowest_bit(word)
            out[geometry.cell_of[bit]] = mark
            word &= word - 1


cdef inline void write_planes(const Position* pos, uint8_t* out) noexcept nogil:
    mark_cells(pos.geometry, &pos.stones[pos.side], 1, out)
    mark_cells(pos.geometry, &pos.stones[pos.side ^ 1], 1, out + pos.geometry.cells)


cdef inline void write_mask(const Position* pos, uint8_t* out) noexcept nogil:
    cdef short moves[MAX_CELLS]
    cdef Bitboard legal, barred = pos.geometry.board
    cdef int i
    if has_slides(pos.rules):
        memset(out, 0, move_numbers(pos.rules))
        for i in range(list_moves(pos, moves)):
            out[moves[i]] = 1
    else:
        legal = legal_bits(pos)
        drop_all(&barred, &legal)
        mark_cells(pos.geometry, &barred, 0, out)
