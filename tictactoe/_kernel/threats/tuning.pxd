# The threat search's tuned numbers. They choose where it works, and never what counts as a proof.
from ..tactics.ranking cimport PRIOR_UNIT

cdef enum:
    UNLIKELY = 7 * PRIOR_UNIT  # The attacker skips a quiet move that is so far below the best.
    LEAST_DERIVED_REPLIES = 8  # To search fewer replies is quicker than to derive a lemma.
    LONGEST_CHAIN = 256        # So many of the library's lemmas are tried on one position.
    LEAST_SHELVED = 20         # A lemma of fewer moves is quicker to find again than to keep.
    PROOF_PRIORITY = 16        # The table keeps a proof as it would so many times the work.

# These are in C because a .pxd file can define no constants but integers.
cdef extern from *:
    """
    /* What an attacker's move costs before it is tried, by the threat that it makes. */
    #define FOUR_COST 1.0f
    #define THREE_COST 3.0f
    #define QUIET_COST 10.0f
    #define HINT_COST 1.0f

    #define QUIET_REPLY_COST 0.3f  /* Most replies to a quiet move are far from the play. */
    #define PASS_WEIGHT 8.0f       /* A proof against a pass is only the start of the real one. */
    #define MOVE_WEIGHT 1.05f      /* Above 1, so that no chain of fours is free. */
    #define HINT_WEIGHT 0.3f       /* For a move with which the engine believes that it wins. */
    #define STRONG_HINT_WEIGHT 0.02f  /* The same, for a search that trusts its hints. */
    #define SLOPE 0.5f             /* From logarithms of odds to logarithms of costs. */
    #define EVEN_COST 4.0f         /* What an even position adds to the cost of an untried move. */
    #define WORST_ODDS 12.0f       /* A logarithm of odds counts as no worse than minus this. */
    #define OVERSHOOT 1.5f         /* Going a little past the second best move saves many trips. */
    #define LEAST_SHARE 0.015625f  /* A reply gets at least this share of its node's threshold. */
    """
    const float FOUR_COST, THREE_COST, QUIET_COST, QUIET_REPLY_COST, PASS_WEIGHT, MOVE_WEIGHT
    const float HINT_COST, HINT_WEIGHT, SLOPE, EVEN_COST, WORST_ODDS, OVERSHOOT, LEAST_SHARE
    const float STRONG_HINT_WEIGHT
