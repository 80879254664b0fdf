# The alpha-beta search's tuned numbers. Keep a change only if a match says that it is stronger.
#
# Depths and reductions are in sixteenths of a ply, margins in points of score, and the bonuses of
# moves in the units of priors.

cdef enum:
    PLY = 16

    # The root.
    ASPIRATION_MARGIN = 60     # The first window lies so far on each side of the last score,
    ASPIRATION_PLIES = 4       # from this depth in plies on.
    TIE_BREAK = 16             # Up to so much is added at random to the prior of a root move.

    # Where the search stops. A quiet node is a leaf at depth 0, and these go on for longer:
    PARRY_BELOW = -64          # one that faces a win, where stones can be captured;
    DOUBLE_FOUR_BELOW = -32    # and one that has a double four, where that is no sure win.
    VCF_FOURS = 8              # The longest chain of fours that a leaf tries.

    # With fewer candidate moves than this, even a shallow node tries the cells that make little.
    FEW_CANDIDATES = 12

    # The history heuristic.
    MAX_HISTORY = 8192
    HISTORY_PER_DEPTH = 4      # What a cutoff adds to a move's history,
    MAX_HISTORY_STEP = 1200    # up to this.
    FAILURE_DIVISOR = 4        # A move that fails loses that over this.

    # The static score.
    MAX_DEFICIT = 300           # Its distance from alpha changes a reduction only up to this.
    MAX_CORRECTION_ERROR = 300  # A larger error of it counts as this.
    CORRECTION_DEPTHS = 192     # An error weighs its depth plus a ply over this, up to half.

    # Threads.
    SHARED_DEPTH = 48          # From this depth on, they split the moves and note failures.
    MAX_DEFERRED = 8           # A node puts off at most so many.

cdef enum:
    NEVER = 100_000  # A margin or a count that nothing reaches.
    ALWAYS = -NEVER  # A depth that every node has.

cdef struct Selectivity:
    # The numbers that depend on how far the network can be trusted.

    # How deep a move is searched.
    int defence_step           # The depth that a forced defence uses up, in place of a ply.
    int threat_extension       # For an unforced move that makes an open three or more.
    int defend_below           # A node that faces a double four is a leaf at this depth or less.
    int prune_below            # A move that is reduced to less depth than this is not searched.
    int no_hint_depth          # From this depth on, a node for which the table has no move
    int no_hint_reduction      # loses so much.
    int root_reduction_percent  # So much of the usual reduction applies to a root move.

    # Reductions, in quarters of the unit of depth:
    int prior_reduction        # for each unit by which a move's prior is below the best;
    int late_reduction         # and times the logarithms of the depth and of the move's rank.
    # And in whole units:
    int null_window_reduction  # for a quiet move;
    int deficit_reduction      # for each SCORE_UNIT by which the static score is below alpha;
    int improving_relief       # less this, if that score is better than at the mover's last turn.

    int correction_percent     # So much of the static score's usual error is added to it.
    int cutoff_percent         # So much of a cutoff's lead over beta is believed.

    int least_moves            # A quiet node tries so many moves, plus half its plies squared.
    int wide_depth             # From this depth on, cells that make little are moves too.

    # A null-window node is not searched if its static score is so far from the window.
    int futility_margin        # Above it, for each ply,
    int defence_margin         # and more if the node faces a double four.
    int futility_percent       # So much of its lead over the window is then believed.
    int razor_margin           # Below it, for each ply,
    int least_razor_margin     # on top of this.

    # The order of the moves.
    int killer_bonus
    int counter_bonus          # For the move that last refuted the opponent's latest move.
    int history_weight         # A move's bonus is so many 1024ths of its history.
    bint learns_defences       # Whether forced defences go into the history and the counters.


cdef inline Selectivity selectivity_for(bint has_network) noexcept nogil:
    if has_network:
        return Selectivity(
            defence_step=5, threat_extension=6, defend_below=-19, prune_below=-22,
            no_hint_depth=48, no_hint_reduction=10, root_reduction_percent=66,
            prior_reduction=58, late_reduction=21,
            null_window_reduction=0, deficit_reduction=15, improving_relief=10,
            correction_percent=34, cutoff_percent=36,
            least_moves=5, wide_depth=ALWAYS,
            futility_margin=66, defence_margin=150, futility_percent=64,
            razor_margin=200, least_razor_margin=45,
            killer_bonus=310, counter_bonus=208, history_weight=122, learns_defences=True,
        )
    return Selectivity(
        defence_step=8, threat_extension=0, defend_below=-8, prune_below=-16,
        no_hint_depth=64, no_hint_reduction=8, root_reduction_percent=75,
        prior_reduction=32, late_reduction=24,
        null_window_reduction=8, deficit_reduction=0, improving_relief=0,
        correction_percent=0, cutoff_percent=100,
        least_moves=NEVER, wide_depth=96,
        futility_margin=110, defence_margin=NEVER, futility_percent=100,
        razor_margin=200, least_razor_margin=100,
        killer_bonus=256, counter_bonus=0, history_weight=32, learns_defences=False,
    )
