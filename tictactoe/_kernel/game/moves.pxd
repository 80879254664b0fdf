# Which moves are legal, and how one is made and taken back, in every game.
#
# Boards and searches all change a position through `place_stone`. What renju, Pente and terni
# lapilli do differently comes in through the hooks at the top, where another game would join too.
from ..base.bitboard cimport (
    NO_BIT,
    Bit,
    Bitboard,
    any_bit,
    clear_bits,
    drop_all,
    drop_bit,
    list_bits,
    take_bit,
)
from ..base.platform cimport DEBUG_BUILD, invariant
from .geometry cimport Cell
from .pente cimport (
    PAIRS_TO_WIN,
    Rays,
    add_capture_wins,
    captured_rays,
    pente_allows,
    return_pairs,
    take_pairs,
)
from .position cimport (
    NOBODY,
    Position,
    Side,
    empty_bits,
    is_finished,
    lift_stone,
    owner,
    position_is_ok,
    put_stone,
)
from .renju cimport RESTRICTED, forbidden_bits, is_forbidden, is_stalemate
from .rules cimport FREESTYLE, FREE_AFTER_OPENING, FREE_OPENING, PENTE, TERNI_LAPILLI, Rules, gives
from .runs cimport bits_in_runs, has_long_run, wins_on
from .terni cimport TERNI_MOVE_NUMBERS, list_terni_moves, terni_allows

# A move that places a stone is numbered as its cell. A slide is cells + cells * from + to.
ctypedef int Move

cdef enum:
    NO_CELL = -1


cdef inline bint has_captures(const Rules* rules) noexcept nogil:
    return rules.game == PENTE


cdef inline bint has_slides(const Rules* rules) noexcept nogil:
    return rules.game == TERNI_LAPILLI


cdef inline bint is_restricted(const Position* pos) noexcept nogil:
    """Whether the side to move has renju's forbidden moves."""
    return pos.rules.has_forbidden and pos.side == RESTRICTED


cdef inline bint is_stalemated(const Position* pos) noexcept nogil:
    """Whether cells are empty, but the side to move may take none. That draws the game."""
    return (
        is_restricted(pos)
        and pos.empties > 0
        and is_stalemate(pos.geometry, pos.stones[0].words, pos.stones[1].words)
    )


cdef inline bint is_allowed(const Position* pos, Move move) noexcept nogil:
    """Whether the game allows a move whose target is empty."""
    if pos.rules.game == FREESTYLE:
        return True
    if pos.rules.game == PENTE:
        return pente_allows(pos, pos.geometry.bit_of[move])
    if pos.rules.game == TERNI_LAPILLI:
        return terni_allows(pos, move)
    return not (is_restricted(pos) and is_forbidden(pos, pos.geometry.bit_of[move]))


cdef inline int move_numbers(const Rules* rules) noexcept nogil:
    """Every move of the game is below this."""
    return <int>TERNI_MOVE_NUMBERS if has_slides(rules) else rules.geometry.cells


cdef inline Cell source_of(const Position* pos, Move move) noexcept nogil:
    """The cell that a slide leaves, or NO_CELL."""
    return NO_CELL if move < pos.geometry.cells else move // pos.geometry.cells - 1


cdef inline Cell target_of(const Position* pos, Move move) noexcept nogil:
    return move if move < pos.geometry.cells else move % pos.geometry.cells


cdef inline bint is_legal(const Position* pos, Move move) noexcept nogil:
    """`move` must be below `move_numbers`."""
    return (
        not is_finished(pos)
        and owner(pos, pos.geometry.bit_of[target_of(pos, move)]) == NOBODY
        and is_allowed(pos, move)
    )


cdef inline Bitboard legal_bits(const Position* pos) noexcept nogil:
    """The cells on which the side to move may place a stone."""
    cdef Bitboard forbidden, unchecked, legal = empty_bits(pos)
    cdef Bit bit
    if is_finished(pos):
        clear_bits(&legal)
    elif pos.rules.has_forbidden:
        if is_restricted(pos):
            forbidden = forbidden_bits(pos)
            drop_all(&legal, &forbidden)
    elif not gives(pos.rules, FREE_OPENING | FREE_AFTER_OPENING):
        unchecked = legal
        bit = take_bit(&unchecked)
        while bit != NO_BIT:
            if not is_allowed(pos, pos.geometry.cell_of[bit]):
                drop_bit(&legal, bit)
            bit = take_bit(&unchecked)
    return legal


cdef inline int list_moves(const Position* pos, short* out) noexcept nogil:
    """Write the legal moves in ascending order, and return how many: at most MAX_CELLS."""
    if has_slides(pos.rules):
        return 0 if is_finished(pos) else list_terni_moves(pos, out)
    cdef Bitboard legal = legal_bits(pos)
    cdef int i, count = list_bits(&legal, out)
    for i in range(count):
        out[i] = pos.geometry.cell_of[out[i]]
    return count


cdef inline Bitboard winning_bits(const Position* pos, Side side) noexcept nogil:
    """The empty cells on which a stone of `side` would win at once."""
    cdef Bitboard wins = bits_in_runs(pos, side, empty_bits(pos))
    if has_captures(pos.rules):
        add_capture_wins(&wins, pos, side)
    return wins


cdef inline Rays place_stone(Position* pos, Bit bit) noexcept nogil:
    """Put the mover's stone on an empty cell, lift what it captures, and pass the turn.

    This does not look for a win, since searches see one coming. Returns the captures.
    """
    cdef Side side = pos.side
    cdef Rays rays = captured_rays(pos, side, bit) if has_captures(pos.rules) else 0
    put_stone(pos, side, bit)
    pos.side = side ^ 1
    if rays:
        take_pairs(pos, side, bit, rays)
    return rays


cdef inline void unplace_stone(Position* pos, Bit bit, Rays rays) noexcept nogil:
    """Take back the latest `place_stone` or `play_bit`."""
    cdef Side side = pos.side ^ 1
    lift_stone(pos, side, bit)
    pos.side, pos.winner, pos.is_drawn = side, NOBODY, False
    if rays:
        return_pairs(pos, side, bit, rays)


cdef inline Rays play_bit(Position* pos, Bit bit) noexcept nogil:
    """`place_stone`, and end the game if that does. The game must not be over."""
    cdef Side side = pos.side
    cdef bint makes_run = wins_on(pos.rules, side, pos.stones[side].words, bit)
    cdef Rays rays = place_stone(pos, bit)
    if makes_run or (rays and pos.pairs[side] >= PAIRS_TO_WIN):
        pos.winner = side
    elif is_stalemated(pos):
        pos.is_drawn = True
    if DEBUG_BUILD:
        invariant(position_is_ok(pos), "a move leaves a sound position")
        invariant(makes_run == has_winning_run(pos, side), "the fast tests of a win keep the rule")
    return rays


cdef inline Rays play(Position* pos, Move move) noexcept nogil:
    """Make a legal move, and return what `undo` needs."""
    cdef Cell source = source_of(pos, move)
    if source != NO_CELL:
        lift_stone(pos, pos.side, pos.geometry.bit_of[source])
    return play_bit(pos, pos.geometry.bit_of[target_of(pos, move)])


cdef inline void undo(Position* pos, Move move, Rays rays) noexcept nogil:
    """Take back the latest `play`."""
    cdef Cell source = source_of(pos, move)
    unplace_stone(pos, pos.geometry.bit_of[target_of(pos, move)], rays)
    if source != NO_CELL:
        put_stone(pos, pos.side, pos.geometry.bit_of[source])


cdef inline bint has_winning_run(const Position* pos, Side side) noexcept nogil:
    if not has_long_run(pos.rules, pos.stones[side]):
        return False
    cdef Bitboard runs = bits_in_runs(pos, side, pos.stones[side])
    return any_bit(&runs)


cdef inline bint settle_winner(Position* pos) noexcept nogil:
    """Set the result of stones that were set up. False if the side to move has a winning run."""
    cdef Side last = pos.side ^ 1
    pos.winner = last if has_winning_run(pos, last) or pos.pairs[last] >= PAIRS_TO_WIN else NOBODY
    pos.is_drawn = pos.winner == NOBODY and is_stalemated(pos)
    return not has_winning_run(pos, pos.side)
