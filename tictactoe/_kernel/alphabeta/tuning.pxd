# The alpha-beta search's tuned numbers. Keep a change only if a match says that it is stronger.
#
# Depths and reductions are in sixteenths of a ply, margins in points of score, and the bonuses of
# moves in the units of priors.

cdef enum:
    PLY = 16

    # The root.
    ASPIRATION_MARGIN = 60     # The first window is the last score ± this margin.
    ASPIRATION_PLIES = 4       # Shallower depths use the full window.
    TIE_BREAK = 16             # A root move's prior gains a random amount below this.

    # Quiescence. A quiet node is a leaf at depth 0, and these go on to a negative depth:
    PARRY_BELOW = -64          # a node that faces a win, where stones can be captured;
    DOUBLE_FOUR_BELOW = -32    # and one that has a double four, where that is no sure win.

    # With fewer candidate moves than this, even a shallow node adds all the cells near a stone.
    FEW_CANDIDATES = 12

    # The history heuristic.
    MAX_HISTORY = 8192
    HISTORY_PER_DEPTH = 4      # A cutoff's bonus = min(depth * HISTORY_PER_DEPTH, MAX_HISTORY_STEP)
    MAX_HISTORY_STEP = 1200
    FAILURE_DIVISOR = 4        # The penalty of a move that fails low = bonus / FAILURE_DIVISOR

    # The static score.
    MAX_DEFICIT = 300           # For reductions, alpha - static score is clamped to ± this.
    USUAL_RISE = 250            # For reductions too. A rise counts as at most MAX_RISE.
    MAX_RISE = 600
    MAX_CORRECTION_ERROR = 300  # For the correction history, an error is clamped to ± this.
    CORRECTION_DEPTHS = 192     # Its update rate = min((depth + PLY) / CORRECTION_DEPTHS, 0.5)

    # Threads.
    SHARED_DEPTH = 48          # From this depth on, they split the moves and share upper bounds.
    MAX_DEFERRED = 8           # How many moves a node may defer because other threads are on them.

cdef enum:
    NEVER = 100_000  # A margin or a count that nothing reaches.
    ALWAYS = -NEVER  # A depth that every node has.

cdef struct Selectivity:
    # The numbers that depend on how far the evaluation can be trusted.

    # How deep a move is searched.
    int defence_step            # The depth that a forced defence uses up, in place of a ply.
    int threat_extension        # For an unforced move that makes an open three or more.
    int four_extension          # In addition, if it makes a four.
    int first_extension         # For the first move in a null window, as the likeliest to cut.
    int defend_below            # A node that faces a double four is a leaf at this depth or less.
    int prune_below             # A move that is reduced to less depth than this is not searched.
    int no_hint_depth           # Internal iterative reduction: from this depth on, a node with no
    int no_hint_reduction       # move in the table is reduced by `no_hint_reduction`.
    int root_reduction_percent  # A root move gets this percentage of the usual reduction.

    # A late move's reduction is the sum of these terms.
    int prior_reduction        # + this / 4 * (best prior - the move's prior) / PRIOR_UNIT
    int prior_fading           # There, `prior_reduction` loses this * log(depth in plies).
    int late_reduction         # + this / 4 * log(depth in plies) * log(the move's rank)
    int null_window_reduction  # + this, for a quiet move in a null window
    int deficit_reduction      # + this * (alpha - static score) / SCORE_UNIT
    int rise_relief            # - this / 1024 * (the static score's rise - USUAL_RISE)
    int improving_relief       # - this, if the static score is better than two plies ago

    int correction_percent     # The static score gains this percentage of its usual error.
    int distrust_percent       # A move loses this percentage of what it seems to gain.
    int table_percent          # For pruning, it goes this far to a table's bound that excludes it.
    bint leaves_probe          # Whether a leaf asks the table too. That pays if evaluation is dear.
    int cutoff_percent         # A cutoff returns beta + this percentage of (score - beta).

    int min_moves              # A quiet node tries min_moves + plies ** 2 / 3 moves.
    int wide_depth             # From this depth on, every cell near a stone is a candidate.

    # Reverse futility pruning: a null-window node cuts if static score - margin >= beta.
    int futility_margin        # The margin for each ply of depth.
    int fall_percent           # Plus this percentage of its fall, for each ply and one more.
    int defence_margin         # Plus this, if the node faces a double four.
    int futility_percent       # The node returns beta + this percentage of (static score - beta).
    # Razoring: it becomes a leaf if static score + margin <= alpha.
    int razor_margin           # margin = least_razor_margin + razor_margin * depth in plies
    int least_razor_margin

    # The order of the moves.
    int killer_bonus
    int counter_bonus          # For the move that last refuted the opponent's latest move.
    int history_weight         # A move's bonus = its history * history_weight / 1024
    bint learns_defences       # Whether forced defences go into the history and the counters.


cdef inline Selectivity selectivity_for(bint has_network) noexcept nogil:
    if has_network:
        return Selectivity(
            defence_step=8, threat_extension=4, four_extension=4, first_extension=3,
            defend_below=-15, prune_below=-23,
            no_hint_depth=48, no_hint_reduction=15, root_reduction_percent=70,
            prior_reduction=84, prior_fading=14, late_reduction=39,
            null_window_reduction=0, deficit_reduction=20, rise_relief=14, improving_relief=5,
            correction_percent=45, distrust_percent=43,
            table_percent=68, leaves_probe=True, cutoff_percent=43,
            min_moves=3, wide_depth=ALWAYS,
            futility_margin=40, fall_percent=22, defence_margin=105, futility_percent=57,
            razor_margin=195, least_razor_margin=95,
            killer_bonus=336, counter_bonus=288, history_weight=112, learns_defences=True,
        )
    return Selectivity(
        defence_step=8, threat_extension=0, four_extension=0, first_extension=0,
        defend_below=-8, prune_below=-16,
        no_hint_depth=64, no_hint_reduction=8, root_reduction_percent=75,
        prior_reduction=32, prior_fading=0, late_reduction=24,
        null_window_reduction=8, deficit_reduction=0, rise_relief=0, improving_relief=0,
        correction_percent=0, distrust_percent=0,
        table_percent=0, leaves_probe=False, cutoff_percent=100,
        min_moves=NEVER, wide_depth=96,
        futility_margin=110, fall_percent=0, defence_margin=NEVER, futility_percent=100,
        razor_margin=200, least_razor_margin=100,
        killer_bonus=256, counter_bonus=0, history_weight=32, learns_defences=False,
    )
