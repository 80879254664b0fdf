"""Proves short wins by plain search, for games in which the threat search's shortcuts are unsound.

It tries every move of the attacker's that could win in time, and every reply that could hold. It
assumes nothing about extra stones, so it serves Pente, where a stone can be captured.
"""

cimport cython
from libc.stdlib cimport free, malloc

from ..base.bitboard cimport Bit, Bitboard, add_all, clear_bits
from ..base.limits cimport Limits, Meter, spend_node
from ..game.moves cimport has_captures
from ..game.pente cimport capture_threats, capturing_bits
from ..game.position cimport Position, empty_bits, is_finished
from ..game.rules cimport FREE_AFTER_OPENING, OPENING_STONES, TACTICAL_GAME, require
from ..game.snapshot cimport Snapshot
from ..tactics.forcing cimport CAN_WIN, Forcing, faces_a_win, forced_move, forced_moves, forcing_of
from ..tactics.heuristic cimport CellTerms, cell_terms, heuristic_priors
from ..tactics.patterns cimport Patterns, add_at_least, load_patterns, make, unmake
from ..tactics.ranking cimport Ranking, bit_of, take_best
from ..tactics.shapes cimport MAKES_FOUR

from ..base.outcome import Outcome

cdef enum:
    NEEDS = TACTICAL_GAME | FREE_AFTER_OPENING
    LONGEST_WIN = 64  # In plies.
    NODES_PER_BATCH = 64

cdef struct PlainSearch:
    const CellTerms* terms
    Meter meter
    Bit winning_move  # Of the node that has just been found to win.
    Ranking rankings[LONGEST_WIN + 1]
    Patterns board


cdef bint wins_within(PlainSearch* search, int plies) noexcept nogil:
    """Whether the mover wins within `plies` against every defence.

    With no win at once, a win takes three plies. In under five, the first move must threaten one.
    """
    cdef Patterns* board = &search.board
    cdef Ranking* ranking = &search.rankings[board.ply]
    cdef Forcing forcing = forcing_of(board)
    cdef Bitboard moves
    cdef Bit bit
    cdef bint wins
    if forcing == CAN_WIN:
        search.winning_move = forced_move(board, forcing)
        return True
    if plies < 3:
        return False
    if faces_a_win(forcing):
        moves = forced_moves(board, forcing)
    else:
        moves = threatening_moves(board) if plies < 5 else empty_bits(&board.pos)
    heuristic_priors(search.terms, board, &moves, ranking)
    while ranking.count and spend_node(&search.meter):
        bit = bit_of(take_best(ranking))
        make(board, bit)
        wins = loses_within(search, plies - 1)
        unmake(board)
        if wins:
            search.winning_move = bit
            return True
    return False


cdef bint loses_within(PlainSearch* search, int plies) noexcept nogil:
    """Whether every move loses within `plies`. To say False wrongly only ever misses a win."""
    cdef Patterns* board = &search.board
    cdef Ranking* ranking = &search.rankings[board.ply]
    cdef Forcing forcing = forcing_of(board)
    cdef Bitboard moves
    cdef bint loses = True
    if forcing == CAN_WIN or board.pos.empties == 0:
        return False
    if faces_a_win(forcing):
        moves = forced_moves(board, forcing)  # Any other move loses at once.
    elif plies < 4:
        return False  # A mover who faces no win lasts at least four plies.
    else:
        moves = empty_bits(&board.pos)
    heuristic_priors(search.terms, board, &moves, ranking)
    while ranking.count and loses:
        make(board, bit_of(take_best(ranking)))
        loses = spend_node(&search.meter) and wins_within(search, plies - 1)
        unmake(board)
    return loses


cdef Bitboard threatening_moves(const Patterns* board) noexcept nogil:
    """The moves after which the mover may have a winning cell, as a win in three plies needs.

    A new winning cell takes a new four, a new threat to capture, or stones lifted off the board.
    """
    cdef const Position* pos = &board.pos
    cdef Bitboard moves, capturing
    clear_bits(&moves)
    if has_captures(pos.rules):
        moves, capturing = capture_threats(pos, pos.side), capturing_bits(pos, pos.side)
        add_all(&moves, &capturing)
    add_at_least(&moves, board, pos.side, MAKES_FOUR)
    return moves


@cython.final
cdef class ShortWinSearch:
    """Searches an unfinished game for a win by the side to move. Each run starts afresh."""

    cdef PlainSearch* search
    cdef readonly object move  # The winning cell, after a run that has proven a win.

    def __cinit__(self, Snapshot game not None):
        require(game.pos.rules, NEEDS, "the search for short wins")
        if is_finished(&game.pos):
            raise ValueError("the game is over")
        self.search = <PlainSearch*>malloc(sizeof(PlainSearch))
        if self.search == NULL:
            raise MemoryError
        self.search.terms = cell_terms()
        load_patterns(&self.search.board, game)

    def __dealloc__(self):
        free(self.search)

    def run(self, Limits limits not None, int plies):
        """Look for a win within `plies`. To find none says nothing about longer ones."""
        cdef const Position* pos = &self.search.board.pos
        cdef bint wins
        if pos.geometry.cells - pos.empties < OPENING_STONES:
            return Outcome.INCONCLUSIVE  # The search takes every empty cell for a legal move.
        limits.open_meter(&self.search.meter, NODES_PER_BATCH, True)
        with nogil:
            wins = wins_within(self.search, min(plies, LONGEST_WIN))
        limits.close_meter(&self.search.meter)
        if wins:
            self.move = pos.geometry.cell_of[self.search.winning_move]
            return Outcome.PROVEN
        return Outcome.PAUSED if self.search.meter.stopped else Outcome.INCONCLUSIVE
