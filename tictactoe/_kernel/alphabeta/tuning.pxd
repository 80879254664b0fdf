# The alpha-beta search's tuned numbers. Keep a change only if a match says that it is stronger.
#
# Depths and reductions are in sixteenths of a ply, margins in points of score, and the bonuses of
# moves in the units of priors.

cdef enum:
    PLY = 16

    # The root.
    ASPIRATION_MARGIN = 60     # The first window lies so far on each side of the last score,
    ASPIRATION_PLIES = 4       # from this depth in plies on.
    ROOT_REDUCTION_PERCENT = 75
    TIE_BREAK = 16             # Up to so much is added at random to the prior of a root move.

    # How deep a move is searched.
    DEFENCE_STEP = 8           # The depth that a forced defence uses up, in place of a ply.
    PRIOR_REDUCTION = 8        # For each unit by which a move's prior is below the best.
    LATE_REDUCTION = 6         # Times the logarithms of the depth and of the move's rank.
    NULL_WINDOW_REDUCTION = 8
    PRUNE_BELOW = -16          # A move that is reduced to less depth than this is not searched.
    NO_HINT_DEPTH = 64         # From this depth on, a node for which the table has no move
    NO_HINT_REDUCTION = 8      # loses so much.

    # Where the search stops. A quiet node is a leaf at depth 0, and these go on for longer:
    DEFEND_BELOW = -8          # one that faces a double four;
    PARRY_BELOW = -64          # one that faces a win, where stones can be captured;
    DOUBLE_FOUR_BELOW = -32    # and one that has a double four, where that is no sure win.
    VCF_FOURS = 8              # The longest chain of fours that a leaf tries.

    # A null-window node is not searched if its static score is so far from the window, per ply.
    FUTILITY_MARGIN = 110      # Above it.
    RAZOR_MARGIN = 200         # Below it.

    # Which moves are looked at. Cells that make little are left out,
    WIDE_DEPTH = 96            # except from this depth on,
    FEW_CANDIDATES = 12        # or if that would leave fewer moves than this.

    # The order of the moves.
    KILLER_BONUS = 256
    MAX_HISTORY = 8192
    HISTORY_SHIFT = 5          # A move's bonus is its history over 2 ** 5.
    HISTORY_PER_DEPTH = 4      # What a cutoff adds to a move's history,
    MAX_HISTORY_STEP = 1200    # up to this.
    FAILURE_DIVISOR = 4        # A move that fails loses that over this.

    # Threads.
    SHARED_DEPTH = 32          # From this depth on, they keep off each other's moves.
    MAX_DEFERRED = 8           # A node puts off at most so many.
