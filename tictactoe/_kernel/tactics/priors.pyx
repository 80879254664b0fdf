"""Loads a table of priors, or makes one from a rule of thumb."""

cimport cython
from libc.math cimport exp, log
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from ..base.bitboard cimport take_bit
from ..game.geometry cimport DIRECTIONS
from ..game.rules cimport TACTICAL_GAME, require
from ..game.snapshot cimport Snapshot
from .nearby cimport natural_moves
from .patterns cimport load_patterns
from .shapes cimport SHAPES, THREATS, Quad, combination_table, profile_table, shape_in, threat_of

from ..base.weights_file import WeightsFormat

FORMAT = WeightsFormat(
    b"TTTPRIOR", 1, (<int>COMBINATIONS, <int>OFFSETS, 0), 0, sizeof(PriorTable) // sizeof(int16_t)
)

# The rule of thumb. Training starts from it, and games with k < 5, which the fitted numbers have
# never seen, keep it. A cell is worth its four shapes and its threat.
cdef int[SHAPES] SHAPE_WORTH = [0, 0, 1, 3, 4, 5, 8, 22, 28, 26, 120, 200]
cdef int[THREATS] THREAT_WORTH = [0, 0, 3, 0, 0, 90, 0, 30, 160, 0, 0]
cdef double MODEST_WORTH = 6       # A move's odds grow as a power of 1 + worth / this:
cdef double[2] POWERS = [1.5, 1.3]  # for the mover's own worth, and for the opponent's.
cdef int FADING_STEPS = 8          # They fall by a factor of e with so many steps from a move.

cdef int GLANCE_NEARNESS = 2  # A glance cares so much more for the last move than a search does.


cdef int rough_worth(int combination) noexcept:
    cdef Quad quad = combination_table()[combination]
    cdef int direction, worth = THREAT_WORTH[threat_of(profile_table()[quad])]
    for direction in range(DIRECTIONS):
        worth += SHAPE_WORTH[shape_in(quad, direction)]
    return worth


cdef void fill_rough_priors(PriorTable* table) noexcept:
    cdef int combination, whose, age, down, across, prior
    for combination in range(COMBINATIONS):
        for whose in range(2):
            prior = <int>(
                POWERS[whose] * PRIOR_UNIT * log(1 + rough_worth(combination) / MODEST_WORTH)
            )
            table.by_combination[False][whose][combination] = prior
            table.by_combination[True][whose][combination] = prior
    for age in range(RECENT_MOVES):
        for down in range(OFFSETS):
            for across in range(OFFSETS):
                table.by_distance[age][down][across] = (
                    -PRIOR_UNIT * max(down, across) // FADING_STEPS
                )


@cython.final
cdef class Priors:
    """The table in a file of FORMAT, or without `data` the rule of thumb."""

    def __cinit__(self, bytes data=None):
        cdef bytes numbers
        if data is None:
            fill_rough_priors(&self.table)
        else:
            numbers = FORMAT.unpack(data)
            memcpy(&self.table, <const char*>numbers, sizeof(PriorTable))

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
            return glance_odds(&self.table, board, defence_weight)
        finally:
            free(board)


cdef dict glance_odds(const PriorTable* table, const Patterns* board, double defence_weight):
    cdef Bitboard bits = natural_moves(&board.pos)
    cdef Bit bit = take_bit(&bits), last = recent_move(board, 0)
    cdef Side side = board.pos.side
    cdef double prior
    odds = {}
    while bit != NO_BIT:
        prior = table.by_combination[False][0][combination_of(board.profiles[bit][side])]
        prior += defence_weight * (
            table.by_combination[False][1][combination_of(board.profiles[bit][side ^ 1])]
        )
        if last != NO_BIT:
            prior += GLANCE_NEARNESS * distance_prior(table, board, 0, last, bit)
        odds[board.pos.geometry.cell_of[bit]] = exp(prior / <double>PRIOR_UNIT)
        bit = take_bit(&bits)
    return odds
