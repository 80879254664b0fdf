# Whether the mover's hand is forced. Every search over patterns asks these in the same order:
#
#   1. If the mover can win at once, nothing else matters.
#   2. If the opponent could, the mover must stop that.
#   3. If the mover can make two winning cells, a double four, only one of them can be blocked.
#   4. If the opponent could, the mover must stop that, or keep the opponent busy with a four.
#
# Where stones can be captured, a capture may stop two winning cells at once. There case 2 has more
# answers, case 3 is no sure win, and the moves of case 4 are only likely ones.
#
# No case assumes that an extra stone is harmless. No stone of the opponent's can make a run too
# long, so a winning cell outlasts any reply but a block, and so does a double four that is not
# stopped. Renju adds forbidden blocks and stalemate, which `forcing_in_renju` handles.
from ..base.bitboard cimport (
    NO_BIT,
    Bit,
    Bitboard,
    add_all,
    add_bit,
    any_bit,
    clear_bits,
    drop_bit,
    first_bit,
    keep_only,
    take_bit,
)
from ..base.platform cimport invariant
from ..base.sets cimport both, either
from ..game.geometry cimport DIRECTIONS
from ..game.moves cimport has_captures, is_restricted, is_stalemated
from ..game.pente cimport add_capture_wins, capturing_bits
from ..game.position cimport Side
from ..game.renju cimport RESTRICTED, is_far_from_stalemate, is_forbidden
from .patterns cimport Patterns, add_at_least, add_wins_after, count_of
from .shapes cimport MAKES_DOUBLE_FOUR, MAKES_FOUR, MAKES_WIN, SUSPECT, SUSPECT_FOUR

cdef enum Forcing:
    CAN_WIN          # 1.
    CANNOT_BLOCK     # 2, with two winning cells, or one that is forbidden: the mover loses.
    MUST_BLOCK       # 2, with one.
    MUST_PARRY       # 2, where stones can be captured.
    CAN_DOUBLE_FOUR  # 3: the mover wins.
    MUST_DEFEND      # 4.
    UNFORCED
    STALEMATED       # The mover has no legal move, and the game is drawn.


cdef inline Forcing forcing_of(const Patterns* board) noexcept nogil:
    cdef Side mover = board.pos.side, opponent = mover ^ 1
    if has_captures(board.pos.rules):
        return forcing_with_captures(board)
    if board.pos.rules.has_forbidden:
        return forcing_in_renju(board)
    if count_of(board, mover, MAKES_WIN):
        return CAN_WIN
    if count_of(board, opponent, MAKES_WIN):
        return MUST_BLOCK if count_of(board, opponent, MAKES_WIN) == 1 else CANNOT_BLOCK
    if count_of(board, mover, MAKES_DOUBLE_FOUR):
        return CAN_DOUBLE_FOUR
    return MUST_DEFEND if count_of(board, opponent, MAKES_DOUBLE_FOUR) else UNFORCED


cdef inline Forcing forcing_with_captures(const Patterns* board) noexcept nogil:
    cdef Bitboard wins
    cdef int whose
    for whose in range(2):
        wins = winning_cells(board, board.pos.side ^ whose)
        if any_bit(&wins):
            return MUST_PARRY if whose else CAN_WIN
    return MUST_DEFEND if count_of(board, board.pos.side ^ 1, MAKES_DOUBLE_FOUR) else UNFORCED


cdef inline Forcing forcing_in_renju(const Patterns* board) noexcept nogil:
    cdef Side mover = board.pos.side, opponent = mover ^ 1
    cdef Bitboard blocks = board.by_threat[opponent][MAKES_WIN]
    if count_of(board, mover, MAKES_WIN):  # A five is never forbidden.
        return CAN_WIN
    if count_suspects(board) == board.pos.empties and is_stalemated(&board.pos):
        return STALEMATED
    if count_of(board, opponent, MAKES_WIN) > 1:
        return CANNOT_BLOCK
    if count_of(board, opponent, MAKES_WIN):
        drop_forbidden(&blocks, board)
        return MUST_BLOCK if any_bit(&blocks) else CANNOT_BLOCK
    if has_sure_double_four(board, mover):
        return CAN_DOUBLE_FOUR
    return MUST_DEFEND if has_sure_double_four(board, opponent) else UNFORCED


cdef inline bint has_sure_double_four(const Patterns* board, Side side) noexcept nogil:
    """Under renju, whether the side has a double four that is sure to win.

    X's is always legal; see shapes.pxd. O's would only draw if it left X with no legal move.
    """
    cdef int moves_of_x_first = 1 if is_restricted(&board.pos) else 0
    return count_of(board, side, MAKES_DOUBLE_FOUR) != 0 and (
        side == RESTRICTED or keeps_a_legal_move(board, moves_of_x_first)
    )


cdef inline bint keeps_a_legal_move(const Patterns* board, int moves_of_x) noexcept nogil:
    """As `is_far_from_stalemate`, but on an open board without looking at any cell.

    Each of X's stones takes a cell, and can make a suspect of each cell whose shapes it changes.
    O's stone only takes one.
    """
    cdef int lost = moves_of_x * (1 + 2 * DIRECTIONS * board.reach) + 1
    return (
        board.pos.empties - count_suspects(board) > lost
        or is_far_from_stalemate(&board.pos, moves_of_x)
    )


cdef inline int count_suspects(const Patterns* board) noexcept nogil:
    """Under renju, how many cells may be forbidden to X."""
    return count_of(board, RESTRICTED, SUSPECT) + count_of(board, RESTRICTED, SUSPECT_FOUR)


cdef inline bint is_suspect(const Patterns* board, Bit bit) noexcept nogil:
    """Under renju, whether X might be forbidden the cell. False stays false whatever O plays."""
    return board.profiles[bit][<int>RESTRICTED] in (SUSPECT, SUSPECT_FOUR)


cdef inline bint may_be_forbidden(const Patterns* board, Bit bit) noexcept nogil:
    return is_restricted(&board.pos) and is_suspect(board, bit)


cdef inline bint is_banned(const Patterns* board, Bit bit) noexcept nogil:
    """Whether renju forbids the mover an empty cell. For most, the patterns say at once."""
    return may_be_forbidden(board, bit) and is_forbidden(&board.pos, bit)


cdef inline void drop_forbidden(Bitboard* moves, const Patterns* board) noexcept nogil:
    """Drop the moves that renju forbids the mover."""
    cdef const Bitboard* by_threat = &board.by_threat[<int>RESTRICTED][0]
    cdef Bitboard suspects
    cdef Bit bit
    if is_restricted(&board.pos) and count_suspects(board):
        suspects = both(moves[0], either(by_threat[<int>SUSPECT], by_threat[<int>SUSPECT_FOUR]))
        while (bit := take_bit(&suspects)) >= 0:
            if is_banned(board, bit):
                drop_bit(moves, bit)


cdef inline bint may_trap(const Patterns* board) noexcept nogil:
    """Whether the mover's opponent may have forbidden cells."""
    return board.pos.rules.has_forbidden and not is_restricted(&board.pos) and count_suspects(board)


cdef inline bint is_trap(const Patterns* board, Bit bit) noexcept nogil:
    """Whether O's `bit` would make a four whose block is forbidden as things stand."""
    cdef Bitboard blocks
    clear_bits(&blocks)
    add_wins_after(&blocks, board, board.pos.side, bit)
    return any_bit(&blocks) and is_forbidden(&board.pos, first_bit(&blocks))


cdef inline bint faces_a_win(Forcing forcing) noexcept nogil:
    """Whether the opponent threatens to win at once."""
    return forcing == CANNOT_BLOCK or forcing == MUST_BLOCK or forcing == MUST_PARRY


cdef inline Bitboard forced_moves(const Patterns* board, Forcing forcing) noexcept nogil:
    """The moves that win, or the only ones that may save the mover. The status must force some.

    They are legal, but for the blocks of a mover who CANNOT_BLOCK.
    """
    cdef Side mover = board.pos.side
    cdef Bitboard moves, capturing
    invariant(forcing < UNFORCED, "forced moves are asked for only where there are some")
    if forcing == CAN_WIN:
        return winning_cells(board, mover)
    if forcing == CAN_DOUBLE_FOUR:
        return board.by_threat[mover][MAKES_DOUBLE_FOUR]
    if forcing == MUST_DEFEND:
        clear_bits(&moves)
        return defences(board, &moves)
    moves = winning_cells(board, mover ^ 1)
    if forcing == MUST_PARRY:
        # A move that neither takes a winning cell nor captures leaves every such win as it was.
        capturing = capturing_bits(&board.pos, mover)
        add_all(&moves, &capturing)
    return moves


cdef inline Bit forced_move(const Patterns* board, Forcing forcing) noexcept nogil:
    """The first of `forced_moves`, for the statuses in which one is as good as another."""
    cdef Bitboard moves
    if forcing == MUST_BLOCK:  # The commonest by far, and quicker without a copy of the set.
        return first_bit(&board.by_threat[board.pos.side ^ 1][MAKES_WIN])
    moves = forced_moves(board, forcing)
    return first_bit(&moves)


cdef inline Bitboard defences(const Patterns* board, Bitboard* involved) noexcept nogil:
    """The moves for MUST_DEFEND. `involved` gains the cells that the opponent's threats need.

    After any other move the opponent makes two winning cells, while the mover has none. To hold, a
    move must make a four, or else stop every double four: by taking its cell, or by taking one of
    its winning cells if it has just two.
    """
    cdef Side opponent = board.pos.side ^ 1
    cdef Bitboard stoppers, moves = board.pos.geometry.board
    cdef Bitboard double_fours = board.by_threat[opponent][MAKES_DOUBLE_FOUR]
    cdef Bit bit = take_bit(&double_fours)
    cdef int wins
    while bit != NO_BIT:
        clear_bits(&stoppers)
        wins = add_wins_after(&stoppers, board, opponent, bit)
        add_all(involved, &stoppers)
        add_bit(involved, bit)
        if wins > 2:
            clear_bits(&stoppers)
        add_bit(&stoppers, bit)
        keep_only(&moves, &stoppers)
        bit = take_bit(&double_fours)
    add_at_least(&moves, board, opponent ^ 1, MAKES_FOUR)
    drop_forbidden(&moves, board)
    return moves


cdef inline Bitboard winning_cells(const Patterns* board, Side side) noexcept nogil:
    cdef Bitboard wins = board.by_threat[side][MAKES_WIN]
    if has_captures(board.pos.rules):
        add_capture_wins(&wins, &board.pos, side)
    return wins
