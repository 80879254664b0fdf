# The tuned numbers of the search for X's defence. They change how fast it is, and never what it
# answers.

cdef enum:
    # X's moves are tried in rounds; see `try_moves`.
    FIRST_ROUND_MOVES = 3
    FIRST_ALLOWANCE = 4096  # The nodes for the best move of the second round.
    ALLOWANCE_GROWTH = 16   # Each round multiplies that by this.
    ALLOWANCE_SHIFT = 4     # Each move of a round gets 1 / 2 ** 4 of what the one before it got.

    # The weight of a move of X's, as a block: for each window of O's through it, by its gaps,
    TWO_GAPS_WEIGHT = 500
    THREE_GAPS_WEIGHT = 220
    FOUR_GAPS_WEIGHT = 180
    FIVE_GAPS_WEIGHT = 120
    DEMAND_WEIGHT = 240     # and for each demand whose windows all pass through it.
    # As a threat, which counts half in the first round:
    STRAIGHT_FOUR_WEIGHT = 4000
    OPEN_THREE_WEIGHT = 200
    FOUR_WEIGHT = 1500      # These three are for each window of X's, by the stones that it gets.
    THREE_WEIGHT = 300
    TWO_WEIGHT = 50

    # A move of O's weighs WINDOW_WEIGHT / 2 ** gaps for each window through it.
    WINDOW_WEIGHT = 1024
    THREAD_NOISE = 256

    # Of the recent proofs that fit, the best has the least of: its zone's size, plus this for each
    # move of O's that it leaves to be refuted.
    UNREFUTED_COST = 4

    # Backtracking for a safe pairing.
    PAIRING_STEPS = 12      # It gives up after this many steps, plus one for every two windows.
    STEPS_PER_NODE = 4      # This many of its steps count as one node.
    PAIRS_TRIED = 3         # For one window.
    # A pair's cost:
    NEAR_LACK = 3           # 1 + this - lack for each shape through each cell, from 0 up to this
    AVOIDED_COST = 10       # + this for each cell that the zone should do without
    CONTESTED_COST = 24     # + this for each cell that two demands want
    COVER_GAIN = 60         # - this for each window that it covers.
