# The threat search's tuned numbers. They choose where it works, and never what counts as a proof.
from ..tactics.ranking cimport PRIOR_UNIT

cdef extern from *:
    """
    /* Cython has no constants of floating point that a .pxd file can share. */
    static const float FOUR_COST = 1, THREE_COST = 3, QUIET_COST = 10;
    static const float QUIET_REPLY_COST = 0.3f, PASS_WEIGHT = 8, MOVE_WEIGHT = 1.05f;
    static const float HINT_WEIGHT = 0.3f, SLOPE = 0.5f, EVEN_COST = 4, WORST_ODDS = 12;
    static const float OVERSHOOT = 1.5f, LEAST_SHARE = 1.0f / 64;
    """
    # What an attacker's move costs before it is tried, by the threat that it makes.
    const float FOUR_COST, THREE_COST, QUIET_COST
    const float QUIET_REPLY_COST  # Most replies to a quiet move are far from the play, and cheap.
    const float PASS_WEIGHT       # A proof against a pass is only the start of the real one.
    const float MOVE_WEIGHT       # Above 1, so that no chain of fours is free.
    const float HINT_WEIGHT       # For a move with which the engine believes that it wins.
    const float SLOPE             # From logarithms of odds to logarithms of costs.
    const float EVEN_COST         # What an even position adds to the cost of each untried move.
    const float WORST_ODDS        # A logarithm of odds counts as no worse than minus this.
    const float OVERSHOOT         # To go a little past the second best move saves many trips back.
    const float LEAST_SHARE       # A reply gets at least this share of its node's threshold.

cdef enum:
    UNLIKELY = 7 * PRIOR_UNIT  # The attacker skips quiet moves whose prior is so far below the best.
    FEW_REPLIES = 8            # To search so few replies is quicker than to work out a zone.
    PROOF_PRIORITY = 16        # The table keeps a proof as it would so many times the work.
