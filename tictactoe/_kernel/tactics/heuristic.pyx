"""The numbers of the hand-made evaluation, and the odds from which weak levels draw blunders."""

from libc.math cimport exp, log
from libc.stdlib cimport free, malloc

from ..base.bitboard cimport take_bit
from ..game.geometry cimport DIRECTIONS
from ..game.rules cimport TACTICAL_GAME, require
from ..game.snapshot cimport Snapshot
from .nearby cimport natural_moves
from .patterns cimport load_patterns
from .shapes cimport SHAPES, THREATS, Quad, combination_table, profile_table, shape_in, threat_of

# A cell's worth = the worths of its four shapes + the worth of its threat.
cdef int[SHAPES] SHAPE_WORTH = [0, 0, 1, 3, 4, 5, 8, 22, 28, 26, 120, 200]
cdef int[THREATS] THREAT_WORTH = [0, 0, 3, 0, 0, 90, 0, 30, 160, 0, 0]
cdef int URGENT_WORTH = 20  # The mover's worth above this counts 1.5 times.
# A move's odds = (1 + own worth / MODEST_WORTH)^OWN_POWER * the same with the opponent's.
cdef double MODEST_WORTH = 6, OWN_POWER = 1.5, OTHER_POWER = 1.3
cdef int BLUNDER_NEARNESS = 2  # The distance from the last move counts this many times.

cdef CellTerms TERMS[COMBINATIONS]
cdef bint has_terms = False


cdef const CellTerms* cell_terms() noexcept:
    global has_terms
    cdef int combination, worth
    cdef double log_odds
    if not has_terms:  # Threads that race here write the same numbers.
        for combination in range(COMBINATIONS):
            worth = worth_of(combination_table()[combination])
            log_odds = log(1 + worth / MODEST_WORTH)
            TERMS[combination] = CellTerms(
                own_worth=worth + max(0, worth - URGENT_WORTH) // 2,
                other_worth=worth,
                own_prior=<int>(OWN_POWER * PRIOR_UNIT * log_odds),
                other_prior=<int>(OTHER_POWER * PRIOR_UNIT * log_odds),
            )
        has_terms = True
    return TERMS


cdef int worth_of(Quad quad) noexcept:
    cdef int direction, worth = THREAT_WORTH[threat_of(profile_table()[quad])]
    for direction in range(DIRECTIONS):
        worth += SHAPE_WORTH[shape_in(quad, direction)]
    return worth


def blunder_odds(Snapshot game not None, double defence_weight):
    """Return, by cell, the odds of a move for a player who does not look ahead.

    `defence_weight` is how much the opponent's lines count, beside the player's own.
    """
    require(game.pos.rules, TACTICAL_GAME, "a weak level")
    cdef Patterns* board = <Patterns*>malloc(sizeof(Patterns))
    if board == NULL:
        raise MemoryError
    try:
        load_patterns(board, game)
        return odds_by_cell(board, defence_weight)
    finally:
        free(board)


cdef dict odds_by_cell(const Patterns* board, double defence_weight):
    cdef const CellTerms* terms = cell_terms()
    cdef Bitboard bits = natural_moves(&board.pos)
    cdef Side side = board.pos.side
    cdef double prior
    cdef Bit bit
    odds = {}
    while (bit := take_bit(&bits)) >= 0:
        prior = (
            terms[combination_of(board.profiles[bit][side])].own_prior
            + terms[combination_of(board.profiles[bit][side ^ 1])].other_prior * defence_weight
            - distance_penalty(board, recent_move(board, 0), bit) * BLUNDER_NEARNESS
        )
        odds[board.pos.geometry.cell_of[bit]] = exp(prior / <double>PRIOR_UNIT)
    return odds
