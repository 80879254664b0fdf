"""Loads a pattern network, and gives the weak levels their glances."""

cimport cython
from libc.math cimport exp
from libc.stdlib cimport free, malloc

from ..base.bitboard cimport NO_BIT, Bit, Bitboard, take_bit
from ..game.position cimport Side
from ..game.rules cimport TACTICAL_GAME, require
from ..game.snapshot cimport Snapshot
from .nearby cimport natural_moves
from .pattern_net cimport file_format, load_net
from .patterns cimport Patterns, load_patterns, recent_move
from .policy cimport Policy, distance_prior
from .ranking cimport PRIOR_UNIT
from .shapes cimport combination_of

FORMAT = file_format(b"TTTPRIOR")

cdef int GLANCE_NEARNESS = 2  # A glance cares so much more for the last move than a search does.


@cython.final
cdef class Priors:
    """The weights in a file of FORMAT, or without `data` the rule of thumb."""

    def __cinit__(self, bytes data=None):
        load_net(&self.net, None if data is None else FORMAT.unpack(data))

    def glance(self, Snapshot game not None, double defence_weight):
        """By cell, the odds of a move for a player who does not look ahead.

        `defence_weight` is how much the opponent's lines count, beside the player's own.
        """
        require(game.pos.rules, TACTICAL_GAME, "a glance")
        cdef Patterns* board = <Patterns*>malloc(sizeof(Patterns))
        if board == NULL:
            raise MemoryError
        try:
            load_patterns(board, game)
            return glance_odds(&self.net.policy, board, defence_weight)
        finally:
            free(board)


cdef dict glance_odds(const Policy* policy, const Patterns* board, double defence_weight):
    cdef Bitboard bits = natural_moves(&board.pos)
    cdef Bit bit = take_bit(&bits), last = recent_move(board, 0)
    cdef Side side = board.pos.side
    cdef double prior
    odds = {}
    while bit != NO_BIT:
        prior = policy.by_combination[False][0][combination_of(board.profiles[bit][side])]
        prior += defence_weight * (
            policy.by_combination[False][1][combination_of(board.profiles[bit][side ^ 1])]
        )
        if last != NO_BIT:
            prior += GLANCE_NEARNESS * distance_prior(policy, board, 0, last, bit)
        odds[board.pos.geometry.cell_of[bit]] = exp(prior / <double>PRIOR_UNIT)
        bit = take_bit(&bits)
    return odds
