# The threat search's tuned numbers. They choose where it works, and never what counts as a proof.
from ..tactics.ranking cimport PRIOR_UNIT

cdef enum:
    MIN_DERIVED_REPLIES = 8  # To search fewer replies is quicker than to derive a lemma.
    LONGEST_CHAIN = 256        # The most cached lemmas that are tried on one position.
    MIN_CACHED_MOVES = 20      # A lemma of fewer moves is quicker to find again than to keep.
    PROOF_PRIORITY = 16        # A proof's priority in the table = its nodes * PROOF_PRIORITY

# These are in C because a .pxd file can define no constants but integers.
cdef extern from *:
    """
    /* What an attacker's move costs before it is tried, by the threat that it makes. */
    #define FOUR_COST 1.0f
    #define QUIET_COST 10.0f
    #define HINT_COST 1.0f

    #define QUIET_REPLY_COST 0.3f  /* Most replies to a quiet move are far from the play. */
    #define HINT_WEIGHT 0.3f       /* The weight of a move that the engine thinks wins. */
    #define STRONG_HINT_WEIGHT 0.02f  /* The same, for a search that trusts its hints. */
    #define REPLY_SLOPE 0.5f       /* A reply's cost falls as exp(-this * its prior's gap). */
    #define EVEN_COST 4.0f         /* What an even position adds to the cost of an untried move. */
    #define WORST_ODDS 12.0f       /* A logarithm of odds counts as no worse than minus this. */
    #define OVERSHOOT 1.5f         /* Going a little past the second best move saves many trips. */
    #define MIN_SHARE 0.015625f  /* A reply gets at least this share of its node's threshold. */
    """
    const float FOUR_COST, QUIET_COST, HINT_COST, QUIET_REPLY_COST, HINT_WEIGHT, STRONG_HINT_WEIGHT
    const float REPLY_SLOPE, EVEN_COST, WORST_ODDS, OVERSHOOT, MIN_SHARE

cdef struct CostModel:
    # The numbers that depend on the evaluation.
    int unlikely        # The attacker skips a quiet move if best prior - its prior > this.
    float three_cost    # As FOUR_COST, for an open three.
    float pass_weight   # A quiet move's cost = the cost of the win against a pass * this
    float move_weight   # Each attack multiplies the cost by this, so that no chain is free.
    float attack_slope  # It also multiplies it by exp(this * (best prior - the move's prior)).
    float score_slope   # An untried move costs 1 + EVEN_COST * exp(-this * the attacker's odds).


cdef inline CostModel cost_model_for(bint has_network) noexcept nogil:
    if has_network:
        return CostModel(
            unlikely=6 * PRIOR_UNIT, three_cost=2, pass_weight=16, move_weight=1.15,
            attack_slope=0.35, score_slope=0.65,
        )
    return CostModel(
        unlikely=7 * PRIOR_UNIT, three_cost=3, pass_weight=8, move_weight=1.05,
        attack_slope=0.5, score_slope=0.5,
    )
