# The exact search's tuned numbers. They change how fast it is, and never what it answers.

cdef enum:
    SYMMETRY_PLIES = 5    # Symmetry is looked for only this near the root. Deeper, it is rare.
    TWIN_LINES = 3        # Twins are looked for only among cells on at most this many lines.

    # Backtracking for a pairing.
    PAIRING_STEPS = 400   # It gives up after this many steps, plus one for each line.
    STEPS_PER_NODE = 16   # This many of its steps count as one node.

    # Local search for a pairing with hubs. Backtracking is quicker on fewer cells, and the search
    # hardly ever succeeds with fewer of them for 100 pairs of the backbone.
    MIN_HUB_CELLS = 38
    MIN_CELLS_PER_100_PAIRS = 180
    # With u uncovered lines at best, it gives up after
    # max(patience / 2 ** (3 * (u - 1) / 4), MIN_PATIENCE) steps without progress.
    BRIEF_PATIENCE = 96    # In a node whose move has been allowed only that node.
    FULL_PATIENCE = 256
    MIN_PATIENCE = 12
    # A new pair's score, beside a noise below LINE_GAIN for each cell:
    LINE_GAIN = 16         # + this for each line that it covers, and - for each that it uncovers
    PREFERRED_GAIN = 2     # + this for each of its cells that is preferred
    RECENT_LOSS = 200      # - this for each pair that it breaks within RECENT_STEPS of its making
    RECENT_STEPS = 2
    STUBBORN_STEPS = 64    # A line that needs two new pairs in about this many steps counts double.
    SPARING_STEPS = 6      # To do without one cell that is not preferred,
    SPARING_FAILURES = 8   # until that has failed for this many.

    # A line adds TWO_GAP_WEIGHT / (DECAY / 100) ** (gaps - 2) to the weight of each of its gaps.
    # The decay depends on who is to move. A defender's line adds half of that, or at the defender's
    # own turn a quarter.
    TWO_GAP_WEIGHT = 1 << 16
    ATTACK_DECAY = 200
    DEFENCE_DECAY = 155

    # Moves are tried in rounds; see `choose_move`.
    FIRST_ROUND_MOVES = 8   # The first round tries this many moves, for one node each.
    FIRST_ALLOWANCE = 256   # The nodes for the best move of the second round.
    ALLOWANCE_GROWTH = 16   # Each round multiplies that by this.
    ALLOWANCE_SHIFT = 3     # Each move of a round gets 1 / 2 ** 3 of what the one before it got.
    # The network's first choice is trusted with more: at least COST_MARGIN times what it expects.
    RATED_FIRST_MOVES = 5
    RATED_FIRST_ALLOWANCE = 1024
    RATED_ALLOWANCE_SHIFT = 4
    COST_MARGIN = 8

    # The network takes as long as five nodes or more. It is asked at once if a node is expected to
    # cost this many nodes, by role to move,
    ATTACKER_RATED_AT_ONCE = 128
    DEFENDER_RATED_AT_ONCE = 1024
    # and otherwise once the node has cost this many. It is never asked about fewer live cells.
    ATTACKER_RATED_AFTER = 64
    DEFENDER_RATED_AFTER = 6
    MIN_RATED_CELLS = 16
    # What follows from its guesses. A pairing is not worth looking for, here or after a first
    # round's move, in a node that costs more, or that the attacker wins with higher log-odds.
    MAX_PAIRED_COST = 512
    MAX_PAIRED_ODDS = 1
    # It orders the attacker's moves from these log-odds on, and only at the costs that it learnt.
    MIN_ATTACK_ODDS = -2
    MAX_ATTACK_COST = 100_000

    CATCH_UP_NODES = 16   # Nodes between checks of whether another thread has settled the path.
