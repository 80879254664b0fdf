# The exact search's tuned numbers. They change how fast it is, and never what it answers.

cdef enum:
    SYMMETRY_PLIES = 5    # Symmetry is looked for only this near the root. Deeper, it is rare.
    TWIN_LINES = 3        # Twins are looked for only among cells on at most this many lines.

    # Backtracking for a pairing.
    PAIRING_STEPS = 400   # It gives up after this many steps, plus one for each line.
    STEPS_PER_NODE = 16   # This many of its steps count as one node.

    # Local search for a pairing, which repairs the last one.
    MIN_SPARE_CELLS = 8       # With fewer cells to spare, backtracking does better.
    # It gives up after max(NEAR_REPAIR_STEPS / 2 ** (u - 1), MIN_REPAIR_STEPS) steps, where u is
    # the fewest uncovered lines that it has reached.
    NEAR_REPAIR_STEPS = 256
    MIN_REPAIR_STEPS = 24
    REPAIR_STEPS_PER_NODE = 32
    # A new pair's score, beside a noise below LINE_GAIN:
    LINE_GAIN = 16              # + this for each line that it covers
    PREFERRED_GAIN = 2          # + this for each of its cells that is preferred
    RECENT_LOSS = 16            # - this for each that has joined a pair in the last RECENT_STEPS
    RECENT_STEPS = 6

    # A line adds TWO_GAP_WEIGHT / (DECAY / 100) ** (gaps - 2) to the weight of each of its gaps, or
    # half of that if it is the defender's. The decay depends on who is to move.
    TWO_GAP_WEIGHT = 1 << 16
    ATTACK_DECAY = 200
    DEFENCE_DECAY = 155

    # The defender's moves are tried in rounds; see `choose_move`.
    FIRST_ROUND_MOVES = 8   # The first round tries this many moves, for one node each.
    FIRST_ALLOWANCE = 256   # The nodes for the best move of the second round.
    ALLOWANCE_GROWTH = 16   # Each round multiplies that by this.
    ALLOWANCE_SHIFT = 3     # Each move of a round gets 1 / 2 ** 3 of what the one before it got.
    # The network takes as long as five nodes, so it is asked only once this many moves have not
    # held at once. Its first choice is then trusted with more.
    UNRATED_MOVES = 2
    RATED_FIRST_MOVES = 4
    RATED_FIRST_ALLOWANCE = 1024
    RATED_ALLOWANCE_SHIFT = 4

    CATCH_UP_NODES = 16   # Nodes between checks of whether another thread has settled the path.
