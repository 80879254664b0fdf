# The threat search's tuned numbers. They choose where it works, and never what counts as a proof.
from ..tactics.ranking cimport PRIOR_UNIT
from ..tactics.shapes cimport MAKES_FOUR, MAKES_TWO_TWOS

cdef enum:
    MIN_DERIVED_REPLIES = 8  # To search fewer replies is quicker than to derive a lemma.
    LONGEST_CHAIN = 256        # The most cached lemmas that are tried on one position.
    MIN_CACHED_MOVES = 20      # A lemma of fewer moves is quicker to find again than to keep.
    THREAT_FOURS = 200         # The nodes that may show that a quiet move threatens a win by fours.
    NEVER = 1 << 30            # A bound that nothing reaches.
    PROOF_PRIORITY = 16        # A proof's priority in the table = its nodes * PROOF_PRIORITY

# These are in C because a .pxd file can define no constants but integers.
cdef extern from *:
    """
    /* What an attacker's move costs before it is tried, by the threat that it makes. */
    #define FOUR_COST 1.0f
    #define QUIET_COST 10.0f
    #define HINT_COST 1.0f

    #define QUIET_REPLY_COST 0.3f  /* Most replies to a quiet move are far from the play. */
    #define DELAY_COST 0.3f        /* A defender's four costs this share of another reply, */
    #define DELAY_WEIGHT 1e-9f     /* and with this weight it is searched after all the others. */
    #define REPLAY_COST 0.01f      /* Of a reply in a position whose twin is proven. */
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
    const float DELAY_COST, DELAY_WEIGHT, REPLAY_COST

cdef struct CostModel:
    # Which moves the attacker has.
    int least_block     # Beside its own shapes, the cells on which the defender has this threat.
    int opening_work    # Once a node has taken this many nodes, all the empty cells.
    int unlikely        # It skips a quiet move if best prior - its prior > this.
    # What a move costs before it is tried: base = 1 + EVEN_COST * exp(-score_slope * odds).
    float score_slope
    float three_cost    # As FOUR_COST, for an open three.
    # The weights by which an attacker's move multiplies the cost after it.
    float move_weight   # Every move, so that no chain is free.
    float attack_slope  # And exp(this * (best prior - the move's prior)).
    float four_weight   # A four also this, or its square if it makes nothing else.
    # After a quiet move: cost = max(pass_weight * the cost of the win against a pass, slow_cost).
    float pass_weight
    float slow_cost     # It does not apply if that win is by fours.
    float work_cost     # An attacker's node gains this for each node that was spent on it in vain.
    int attacker_fours  # The nodes for a search of fours, at each visit of an attacker's node,
    int defender_fours  # and of a defender's.


cdef inline CostModel cost_model_for(bint has_network, bint is_wide) noexcept nogil:
    """The usual model follows the evaluation deep into the lines that it likes.

    The wide one hardly believes it. It leaves no forcing move out, soon leaves a line that yields
    nothing, and tries the moves that threaten a win by fours long before any quieter one.
    """
    if is_wide:
        return CostModel(
            least_block=MAKES_FOUR, opening_work=300, unlikely=NEVER,
            score_slope=0.3, three_cost=2, move_weight=1.2, attack_slope=0.12, four_weight=1.4,
            pass_weight=32, slow_cost=3000, work_cost=0.2, attacker_fours=30, defender_fours=30,
        )
    if has_network:
        return CostModel(
            least_block=MAKES_TWO_TWOS, opening_work=NEVER, unlikely=6 * PRIOR_UNIT,
            score_slope=0.65, three_cost=2, move_weight=1.15, attack_slope=0.35, four_weight=1.2,
            pass_weight=16, slow_cost=0, work_cost=0.02, attacker_fours=8, defender_fours=0,
        )
    return CostModel(
        least_block=MAKES_TWO_TWOS, opening_work=NEVER, unlikely=7 * PRIOR_UNIT,
        score_slope=0.5, three_cost=3, move_weight=1.4, attack_slope=0.5, four_weight=1.2,
        pass_weight=16, slow_cost=0, work_cost=0.1, attacker_fours=8, defender_fours=8,
    )
