"""The search for short wins: can the attacker win within so many plies? It answers yes or no.

It gives the length of a win on an open board. It is also Pente's only prover, since it assumes
nothing about extra stones: every reply that holds is a real move.

The tree stays small for two reasons. Near the deadline few of the attacker's moves are quick
enough, as `hopeful_moves` shows. And the defender's own threats are tried first: each uses up a
move of the attacker's, and leaves few choices for it.
"""

cimport cython
from libc.stdint cimport int16_t, int64_t, uint64_t
from libc.stdlib cimport free, malloc

from ..base.bitboard cimport (
    NO_BIT,
    Bit,
    Bitboard,
    add_bit,
    any_bit,
    clear_bits,
    drop_all,
    drop_bit,
    has_bit,
    take_bit,
)
from ..base.hashing cimport Key, extended, toggled
from ..base.limits cimport Limits, Meter, spend_node
from ..base.sets cimport both, either
from ..base.table cimport SHORT_WIN_KEYS, Entry, Table, TableMemory, probe, store
from ..game.geometry cimport DIRECTIONS, Geometry, on_board
from ..game.moves cimport has_captures, is_restricted
from ..game.pente cimport capture_threats, capturing_bits
from ..game.position cimport Position, Side, empty_bits, is_finished
from ..game.renju cimport RESTRICTED, stones_near
from ..game.rules cimport FREE_OPENING, OPENING_STONES, TACTICAL_GAME, Rules, gives, require
from ..game.snapshot cimport Snapshot
from ..tactics.forcing cimport (
    CANNOT_BLOCK,
    CAN_DOUBLE_FOUR,
    CAN_WIN,
    MUST_DEFEND,
    STALEMATED,
    UNFORCED,
    Forcing,
    faces_a_win,
    forced_move,
    forced_moves,
    forcing_of,
    is_banned,
    is_suspect,
    may_trap,
)
from ..tactics.heuristic cimport CellTerms, cell_terms, heuristic_priors
from ..tactics.patterns cimport (
    MAX_PLY,
    Patterns,
    add_at_least,
    add_wins_after,
    count_of,
    has_at_least,
    load_patterns,
    make,
    quad_at,
    share_window,
    unmake,
)
from ..tactics.ranking cimport Ranking, bit_of, take_best, take_last
from ..tactics.shapes cimport (
    MAKES_DOUBLE_FOUR,
    MAKES_FOUR,
    MAKES_OPEN_THREE,
    MAKES_THREE,
    MAKES_TWO_THREES,
    OPEN_FOUR,
    SUSPECT,
    SUSPECT_FOUR,
    TWO,
    shape_in,
)

from ..base.outcome import Outcome

cdef enum:
    LONGEST_WIN = MAX_PLY - 1  # In plies.
    MIN_STORED_PLIES = 6       # A shorter question is quicker to search than to look up.
    SORTED_MOVES = 12
    NODES_PER_BATCH = 256
    MAX_WORK = (1 << 22) - 1   # In a table entry's priority,
    WORK_SHIFT = 6             # which is scaled as that of the search of fours is.

NEEDS = <int>TACTICAL_GAME
MAX_PLIES = <int>LONGEST_WIN

cdef struct Known:
    int16_t win_plies   # The attacker wins within these, unless this is 0.
    int16_t safe_plies  # There is no win within these.
    int16_t move        # With which the mover has last succeeded, or NO_BIT.

cdef union PackedKnown:
    Known known
    uint64_t data

cdef struct ShortWins:
    const CellTerms* terms
    Table* table
    Meter meter
    Key salt
    Side attacker
    bint prunes          # Whether `hopeful_moves` is used. A test turns it off.
    int64_t nodes
    Bit killers[MAX_PLY + 2]  # By ply: the move that has last succeeded there, or NO_BIT.
    Ranking rankings[MAX_PLY + 1]
    Patterns board


cdef bint wins_within(ShortWins* search, int plies) noexcept nogil:
    """Whether the attacker wins within `plies`, whoever is to move. False if the slice ends."""
    cdef Patterns* board = &search.board
    cdef bint attacking = board.pos.side == search.attacker
    cdef Forcing forcing = forcing_of(board)
    if forcing == CAN_WIN or forcing == CAN_DOUBLE_FOUR:
        search.killers[board.ply] = forced_move(board, forcing)
        return attacking and plies >= (1 if forcing == CAN_WIN else 3)
    if forcing == CANNOT_BLOCK:
        return not attacking and plies >= 2
    if forcing == STALEMATED or board.pos.empties == 0:
        return False
    # With no win at once, a win takes three plies. A defender who faces none lasts four.
    if plies < (3 if attacking else 2 if faces_a_win(forcing) else 4):
        return False
    if plies < 6 and not attacking and search.prunes and board.ply and outlasts_a_four(board):
        return False
    if plies < MIN_STORED_PLIES:
        return search_moves(search, forcing, plies)
    return search_with_table(search, forcing, plies)


cdef bint search_with_table(ShortWins* search, Forcing forcing, int plies) noexcept nogil:
    cdef Key key = toggled(search.board.key, search.salt)
    cdef Bit* killer = &search.killers[search.board.ply]
    cdef int64_t entered = search.nodes
    cdef PackedKnown packed
    cdef Known* known = &packed.known
    cdef Entry entry
    packed.data = 0
    known[0] = Known(0, 0, NO_BIT)
    if probe(search.table, key, &entry):
        packed.data = entry.data
        if known.move != NO_BIT:
            killer[0] = known.move
        if search.board.ply and 0 < known.win_plies <= plies:  # The root must find its move.
            return True
        if search.board.ply and known.safe_plies >= plies:
            return False
    cdef bint wins = search_moves(search, forcing, plies)
    if search.meter.stopped:
        return False
    if wins:
        known.win_plies = plies
    else:
        known.safe_plies = plies
    if wins == (search.board.pos.side == search.attacker):
        known.move = killer[0]
    store(
        search.table, &search.meter, key, packed.data,
        min(search.nodes - entered + 1, MAX_WORK) << WORK_SHIFT,
    )
    return wins


cdef bint search_moves(ShortWins* search, Forcing forcing, int plies) noexcept nogil:
    cdef const Patterns* board = &search.board
    cdef Bitboard moves = moves_that_may_hold(board, forcing)
    if board.pos.side == search.attacker:
        if search.prunes:
            moves = both(moves, hopeful_moves(board, forcing, plies))
        return try_moves(search, moves, plies)
    return not (
        try_threats(search, &moves, MAKES_FOUR, plies)
        or try_threats(search, &moves, MAKES_OPEN_THREE, plies)
        or try_moves(search, moves, plies)
        or search.meter.stopped
    )


cdef inline Bitboard moves_that_may_hold(const Patterns* board, Forcing forcing) noexcept nogil:
    """Any other move loses within four plies. Some of these may be forbidden."""
    if forcing == UNFORCED or (forcing == MUST_DEFEND and has_captures(board.pos.rules)):
        return empty_bits(&board.pos)
    return forced_moves(board, forcing)


cdef bint try_threats(
    ShortWins* search, Bitboard* moves, int least, int plies
) noexcept nogil:
    """Take the moves that make at least this threat out of `moves`, and try them."""
    cdef Bitboard threats
    clear_bits(&threats)
    add_at_least(&threats, &search.board, search.board.pos.side, least)
    threats = both(threats, moves[0])
    drop_all(moves, &threats)
    return try_moves(search, threats, plies)


cdef bint try_moves(ShortWins* search, Bitboard moves, int plies) noexcept nogil:
    """Whether one of them succeeds. This ply's killer goes first."""
    cdef Ranking* ranking = &search.rankings[search.board.ply]
    cdef Bit bit = search.killers[search.board.ply]
    cdef int tried
    if bit != NO_BIT and has_bit(&moves, bit):
        if succeeds(search, bit, plies):
            return True
        drop_bit(&moves, bit)
    if not any_bit(&moves):
        return False
    heuristic_priors(search.terms, &search.board, &moves, ranking)
    for tried in range(ranking.count):
        # Once many have failed, all probably will, and then their order does not matter.
        bit = bit_of(take_best(ranking) if tried < SORTED_MOVES else take_last(ranking))
        if succeeds(search, bit, plies):
            return True
        if search.meter.stopped:
            break
    return False


cdef bint succeeds(ShortWins* search, Bit bit, int plies) noexcept nogil:
    """Whether a move is legal, and wins for the attacker or holds for the defender."""
    cdef Patterns* board = &search.board
    cdef bint attacking = board.pos.side == search.attacker
    if is_banned(board, bit) or not spend_node(&search.meter):
        return False
    search.nodes += 1
    make(board, bit)
    cdef bint wins = wins_within(search, plies - 1)
    unmake(board)
    if wins != attacking or search.meter.stopped:
        return False
    search.killers[board.ply] = bit
    return True


# The attacker's moves that are quick enough.


cdef inline Bitboard hopeful_moves(
    const Patterns* board, Forcing forcing, int plies
) noexcept nogil:
    """If the mover wins within `plies`, and not at once, one of these moves does."""
    cdef const Position* pos = &board.pos
    if has_captures(pos.rules):
        return threatening_moves(board) if plies < 5 else empty_bits(pos)
    if plies < 7:
        return last_fours(board) if plies < 5 else moves_to_a_double_four(board)
    if plies < 9 and forcing == UNFORCED and not pos.rules.has_forbidden and has_lonely_cells(pos):
        return moves_near_threes(board)
    return empty_bits(pos)


cdef Bitboard threatening_moves(const Patterns* board) noexcept nogil:
    """The moves after which the mover may have a winning cell, as a win in three plies needs.

    A new winning cell takes a new four, a new threat to capture, or stones lifted off the board.
    """
    cdef const Position* pos = &board.pos
    cdef Bitboard moves
    clear_bits(&moves)
    if has_captures(pos.rules):
        moves = either(capture_threats(pos, pos.side), capturing_bits(pos, pos.side))
    add_at_least(&moves, board, pos.side, MAKES_FOUR)
    return moves


cdef inline bint outlasts_a_four(const Patterns* board) noexcept nogil:
    """Whether the defender, who is not lost at once, lasts six plies.

    The attacker has no double four, and no reply can give one, but by a capture or under renju.
    """
    cdef const Rules* rules = board.pos.rules
    return not (
        count_of(board, board.pos.side ^ 1, MAKES_DOUBLE_FOUR)
        or has_captures(rules)
        or rules.has_forbidden
    )


cdef inline Bitboard last_fours(const Patterns* board) noexcept nogil:
    """The moves that may win in three plies: the double fours, and what renju adds to them."""
    cdef const Bitboard* by_threat = &board.by_threat[board.pos.side][0]
    if may_trap(board):  # No stone of O's can make a cell suspect.
        return threatening_moves(board)
    if is_restricted(&board.pos):
        return either(by_threat[<int>MAKES_DOUBLE_FOUR], by_threat[<int>SUSPECT_FOUR])
    return by_threat[<int>MAKES_DOUBLE_FOUR]


cdef Bitboard moves_to_a_double_four(const Patterns* board) noexcept nogil:
    """The moves that may win in five plies, where nothing is captured.

    Unless the move is a four, the next must be a double four, on some cell f. That has two windows
    with different gaps, and they were not both there before, so the move lies in one of them. If
    the other does not have the move, f was a four already. If both have it, they lie on one track,
    and the move is an open three. The defender stops that on the nearest empty cell at either end,
    for the windows that are left then all have the same gaps. So it takes two open threes.

    Under renju the last four may instead be a straight one that was forbidden before, or one whose
    block is forbidden.
    """
    cdef Side side = board.pos.side
    cdef Bitboard moves, fours, threes, others
    cdef Bit three, four
    if count_of(board, side, MAKES_DOUBLE_FOUR):  # The mover has to block a four first.
        return empty_bits(&board.pos)
    clear_bits(&moves)
    if board.pos.rules.has_forbidden:
        if may_free_a_straight_four(board) if side == RESTRICTED else may_spring_a_trap(board):
            return empty_bits(&board.pos)
        if side != RESTRICTED:  # X may be forbidden to stop a three, or the four that it leads to.
            add_at_least(&moves, board, side, MAKES_THREE)
            return moves
    if not has_at_least(board, side, MAKES_FOUR):
        return board.by_threat[side][<int>MAKES_TWO_THREES]
    add_at_least(&moves, board, side, MAKES_FOUR)
    fours, moves = moves, either(moves, board.by_threat[side][<int>MAKES_TWO_THREES])
    threes = either(
        board.by_threat[side][<int>MAKES_THREE], board.by_threat[side][<int>MAKES_OPEN_THREE]
    )
    while (three := take_bit(&threes)) >= 0:
        others = fours
        while (four := take_bit(&others)) >= 0:
            if share_window(board, three, four):
                add_bit(&moves, three)
                break
    return moves


cdef Bitboard moves_near_threes(const Patterns* board) noexcept nogil:
    """If an unforced mover wins in seven plies, one of these does. No move may be forbidden.

    They are the cells that make a three, those that share a window of four gaps with such a cell,
    and those where the defender would make a four. Say that another move, m, wins. The defender
    answers on a lonely cell, and loses in five plies to some move a. A window through m can be
    filled in time only if it holds a. Then a made no three before m, or m would be listed. So its
    threes lie on one track, in windows with no cell that makes a four, and such a move fails: see
    `moves_to_a_double_four`. Hence the win fills no window through m. Nor did m stop a four of the
    defender's. So a wins here in five plies without m, and every such move is listed.
    """
    cdef const Geometry* geometry = board.pos.geometry
    cdef Side side = board.pos.side
    cdef Bitboard moves, threes
    cdef int direction, distance, k = board.pos.rules.k
    cdef Bit three, bit
    clear_bits(&threes)
    add_at_least(&threes, board, side, MAKES_THREE)
    moves = threes
    add_at_least(&moves, board, side ^ 1, MAKES_FOUR)
    while (three := take_bit(&threes)) >= 0:
        for direction in range(DIRECTIONS):
            if shape_in(quad_at(board, side, three), direction) < TWO:
                continue
            for distance in range(1 - k, k):
                bit = three + distance * geometry.steps[direction]
                if on_board(geometry, bit):
                    if shape_in(quad_at(board, side, bit), direction) >= TWO:
                        add_bit(&moves, bit)
    return moves


cdef bint has_lonely_cells(const Position* pos) noexcept nogil:
    """Whether two empty cells have no stone of the defender's near them. The mover may take one.

    A stone there cannot harm the defender in time. A window that it spoils has three gaps or more,
    or for k = 2 loses a cell to the forced block. Under renju it is legal, and forbids no cell:
    each stone of a three, a four or an overline has another, besides that cell, within three steps.
    """
    cdef const Geometry* geometry = pos.geometry
    cdef const Bitboard* stones = &pos.stones[pos.side ^ 1]
    cdef Bitboard cells = empty_bits(pos)
    cdef int direction, near, lonely = 0
    cdef Bit bit
    while lonely < 2 and (bit := take_bit(&cells)) >= 0:
        near = 0
        for direction in range(DIRECTIONS):
            near += stones_near(geometry, stones.words, bit, geometry.steps[direction])
        lonely += near == 0
    return lonely == 2


cdef bint may_free_a_straight_four(const Patterns* board) noexcept nogil:
    """Whether X has a straight four that may be forbidden. Any stone might change that."""
    cdef const Bitboard* by_threat = &board.by_threat[<int>RESTRICTED][0]
    cdef Bitboard suspects = either(by_threat[<int>SUSPECT], by_threat[<int>SUSPECT_FOUR])
    cdef int direction
    cdef Bit bit
    while (bit := take_bit(&suspects)) >= 0:
        for direction in range(DIRECTIONS):
            if shape_in(quad_at(board, RESTRICTED, bit), direction) == OPEN_FOUR:
                return True
    return False


cdef bint may_spring_a_trap(const Patterns* board) noexcept nogil:
    """Whether one of the fours that O has already might win, after one more move of each side's.

    None can if no block is suspect, and X has a move that leaves it so.
    """
    cdef Bitboard blocks, fours = threatening_moves(board)
    cdef Bit bit
    if not any_bit(&fours):
        return False
    clear_bits(&blocks)
    while may_trap(board) and (bit := take_bit(&fours)) >= 0:
        add_wins_after(&blocks, board, board.pos.side, bit)
    while (bit := take_bit(&blocks)) >= 0:
        if is_suspect(board, bit):
            return True
    return not has_lonely_cells(&board.pos)


@cython.final
cdef class ShortWinSearch:
    """Searches for a win by the side to move, or with `by_mover` false, the other.

    It can be run in several slices, and for several lengths.
    """

    cdef ShortWins* search
    cdef TableMemory memory
    cdef readonly object move  # With which the mover has succeeded; None also stands for any.

    def __cinit__(
        self, Snapshot game not None, bint by_mover, TableMemory memory not None, bint prunes=True
    ):
        require(game.pos.rules, NEEDS, "the search for short wins")
        if is_finished(&game.pos):
            raise ValueError("the game is over")
        cdef ShortWins* search = <ShortWins*>malloc(sizeof(ShortWins))
        cdef int ply
        if search == NULL:
            raise MemoryError
        self.search, self.memory = search, memory
        search.terms, search.table = cell_terms(), &memory.table
        search.attacker, search.prunes, search.nodes = game.pos.side ^ (not by_mover), prunes, 0
        search.salt = extended(game.pos.rules.key, SHORT_WIN_KEYS + search.attacker)
        for ply in range(MAX_PLY + 2):
            search.killers[ply] = NO_BIT
        load_patterns(&search.board, game)

    def __dealloc__(self):
        free(self.search)

    def run(self, Limits limits not None, int plies):
        """Prove or disprove a win within `plies`, which are at most MAX_PLIES."""
        cdef ShortWins* search = self.search
        cdef const Position* pos = &search.board.pos
        cdef bint wins
        if plies > LONGEST_WIN:
            raise ValueError(f"this search goes {MAX_PLIES} plies deep at most")
        if pos.geometry.cells - pos.empties < OPENING_STONES and not gives(pos.rules, FREE_OPENING):
            return Outcome.INCONCLUSIVE  # The search takes every empty cell for a legal move.
        search.killers[0], self.move = NO_BIT, None
        limits.open_meter(&search.meter, NODES_PER_BATCH, True)
        with nogil:
            wins = wins_within(search, plies)
        limits.close_meter(&search.meter)
        if search.meter.stopped and not wins:
            return Outcome.PAUSED
        has_move = wins == (pos.side == search.attacker) and search.killers[0] != NO_BIT
        self.move = pos.geometry.cell_of[search.killers[0]] if has_move else None
        return Outcome.PROVEN if wins else Outcome.DISPROVEN
