"""The exact search, which answers yes or no to "can the attacker force a win?".

It does not look at a board, but at the lines that each side can still fill: the windows of k cells
that hold no enemy stone. A move fills one gap in its owner's lines, and kills the enemy's lines
through that cell. The attacker wins by filling a line first. The defender succeeds by filling one
first, or just by killing all of the attacker's. Since an extra stone never harms its owner, nobody
gains by passing, so the cells that lie on no line can be left out altogether.

With only two results, negamax needs no window: the mover succeeds if any one move does. What makes
it fast is that theorems settle most nodes without trying a move, and that each failed move comes
back with a relevance zone, which refutes many other moves at once.

    line_game      turns a position into lines
    node.pxi       the state of the search, and each side's lines from node to node
    certify.pxi    logs the steps of a certificate
    keys.pxi       the transposition table, and why equal keys mean equal games
    theorems.pxi   the rules that settle a node or cut its moves, and relevance zones, with proofs
    pairing.pxi    the search for a plain pairing strategy, by backtracking
    hubs           pairings in which some pairs share a cell, and a local search for one
    ordering.pxi   which move is tried next, for how long, and by which thread
    move_order     the network that rates the moves, and guesses what a node will cost
    negamax.pxi    the search itself, and the class that Python calls: start here

The .pxi files are compiled three times: into `narrow`, where a set of cells is one machine word,
`medium`, where it is two, and `wide`, where it is seven. Cython has no generic structs, so that
takes a textual include.
"""
