# One simulation: down a tree to a leaf, and back up with its value.
#
# A simulation that ends in a playout or on a known outcome is done in one go. One that needs the
# caller's evaluator stops at its leaf, and `finish_simulation` takes it up again.
from libc.stdint cimport int64_t, uint16_t, uint64_t, uint8_t

from ..base.hashing cimport mix, random_below
from ..enumerate.playouts cimport random_winner
from ..game.moves cimport Move, has_slides, is_legal, place_stone, play
from ..game.position cimport Position, is_finished
from ..game.terni cimport LONGEST_GAME, count_visit
from .leaves cimport NO_MOVE, can_win_at_once, count_moves, value_for_last_mover, wins_at_once
from .pool cimport take_piece
from .priors cimport KEPT_PRIORS, REGROWTH, MoveOrder, add_noise, keep_best, weigh_legal
from .tree cimport (
    UNKNOWN,
    UNTRIED,
    Blocks,
    Candidate,
    Node,
    add_child,
    back_up,
    choose,
    start_node,
    untried_prior,
)

cdef enum:
    NOISE_CONCENTRATION = 10  # By default, Dirichlet's alpha = this / the number of moves.

cdef struct Tree:
    Node root
    Position start
    uint8_t* appearances  # Where repetition can draw, a count for each position; else NULL.
    uint64_t random       # Its own, so that its search does not depend on the other trees.
    int depth             # Of the leaf of the latest simulation.

cdef struct Search:
    # What all the trees share.
    int64_t simulations
    double exploration
    double noise
    double noise_alpha   # 0 for the default.
    bint prove
    bint plays_out       # Whether a leaf's value is that of a playout.
    Blocks blocks
    MoveOrder order
    # The latest walk. No game is longer than terni lapilli's longest.
    Position leaf
    Node* path[LONGEST_GAME + 1]
    uint16_t codes[LONGEST_GAME + 1]


cdef inline void start_tree(Search* search, Tree* tree) noexcept nogil:
    """Start a tree whose `start` is set."""
    cdef Node* root = &tree.root
    cdef Move move
    start_node(root, NO_MOVE, 1)
    root.legal = count_moves(&tree.start)
    if root.legal == 0:
        root.outcome = value_for_last_mover(&tree.start, tree.start.winner)
    elif search.prove and can_win_at_once(&tree.start):
        root.outcome = -1
        # Every win gets a child, so that the visits do not teach a network to favour one of them.
        for move in range(search.order.count):
            if wins_at_once(&tree.start, move) and add_child(&search.blocks, root, move, 1) != NULL:
                root.children[root.chosen].outcome = 1


cdef inline int64_t simulations_left(const Search* search, const Tree* tree) noexcept nogil:
    """The root's evaluation is a visit but not a simulation, so before it there is one more."""
    return search.simulations + 1 - tree.root.visits


cdef inline bint is_growing(const Search* search, const Tree* tree) noexcept nogil:
    return tree.root.outcome == UNKNOWN and simulations_left(search, tree) > 0


cdef inline Node* try_next_move(Search* search, Node* node) noexcept nogil:
    """Add a child for the best untried move of the node at `search.leaf`."""
    cdef float prior = untried_prior(node)
    if node.candidates != NULL:
        node.next -= 1
        return add_child(&search.blocks, node, node.candidates[node.next].move, prior)
    while not is_legal(&search.leaf, search.order.moves[node.next]):
        node.next += 1
    node.next += 1
    return add_child(&search.blocks, node, search.order.moves[node.next - 1], prior)


cdef inline Node* descend(Search* search, Tree* tree) noexcept nogil:
    """Walk to a node that has an outcome, has never been evaluated, or wants an untried move."""
    cdef Node* node = &tree.root
    cdef int choice, depth = 0
    search.path[0] = node
    while node.outcome == UNKNOWN:
        choice = choose(node, search.exploration)
        if choice == UNTRIED:
            break
        node.chosen = choice
        node = &node.children[choice]
        depth += 1
        search.path[depth] = node
    tree.depth = depth
    return node


cdef inline void follow(Search* search, Tree* tree, int depth) noexcept nogil:
    """Play on `search.leaf` the move that leads to the path's node at `depth`."""
    play(&search.leaf, search.path[depth].move)
    if tree.appearances != NULL:
        search.codes[depth] = count_visit(&search.leaf, tree.appearances)


cdef inline Node* reach_leaf(Search* search, Tree* tree) noexcept nogil:
    """Play the path's moves, and lengthen it by a new node. NULL if memory ran out.

    The path stays as it is if its last node has first to be evaluated, or evaluated again.
    """
    cdef Node* node = search.path[tree.depth]
    cdef int depth
    search.leaf = tree.start
    for depth in range(1, tree.depth + 1):
        if has_slides(tree.start.rules):
            follow(search, tree, depth)
        else:  # The game goes on below these moves, so there is no win to look for.
            place_stone(&search.leaf, tree.start.geometry.bit_of[search.path[depth].move])
    if node.visits == 0 or (node.candidates != NULL and node.next == 0):
        return node
    node = try_next_move(search, node)
    if node != NULL:
        tree.depth += 1
        search.path[tree.depth] = node
        follow(search, tree, tree.depth)
        judge(search, node, &search.leaf)
    return node


cdef inline void judge(const Search* search, Node* node, const Position* pos) noexcept nogil:
    """Count the moves of a new node, and give it its outcome if the rules show one."""
    node.legal = 0 if is_finished(pos) else count_moves(pos)
    if node.legal == 0:
        node.outcome = value_for_last_mover(pos, pos.winner)
    elif search.prove and can_win_at_once(pos):
        node.outcome = -1


cdef inline bint simulate(Search* search, Tree* tree) noexcept nogil:
    """True if the simulation is not done: it waits for the priors and value of `search.leaf`."""
    cdef Node* node = descend(search, tree)
    cdef const Position* pos = &search.leaf
    cdef bint waits = False
    cdef int depth, winner
    if node.outcome != UNKNOWN:
        back_up(search.path, tree.depth, node.outcome, search.prove)
        return False
    node = reach_leaf(search, tree)
    if node == NULL:
        return False
    if node.outcome != UNKNOWN:
        back_up(search.path, tree.depth, node.outcome, search.prove)
    elif search.plays_out:
        node.next = random_below(&tree.random, search.order.count)
        winner = random_winner(pos, tree.appearances, mix(tree.random))
        back_up(search.path, tree.depth, value_for_last_mover(pos, winner), search.prove)
    else:
        waits = True
    if tree.appearances != NULL:
        for depth in range(1, tree.depth + 1):
            tree.appearances[search.codes[depth]] -= 1
    return waits


cdef inline void give_priors(
    Search* search, Tree* tree, Node* node, double* priors, uint8_t* mask
) noexcept nogil:
    """Give a node its candidates. This changes `priors` and `mask`."""
    cdef int i, count = search.order.count
    cdef int64_t wanted = max(KEPT_PRIORS, REGROWTH * node.tried)
    cdef double total = weigh_legal(priors, mask, count)
    if node == &tree.root:
        wanted = search.simulations + 1  # So that it never runs out.
        if search.noise:
            add_noise(
                priors, mask, count, total, search.noise,
                search.noise_alpha or <double>NOISE_CONCENTRATION / node.legal, &tree.random,
            )
            total = 1
    for i in range(node.tried):
        mask[node.children[i].move] = 0
    node.next = min(wanted, node.legal - node.tried)
    node.candidates = <Candidate*>take_piece(&search.blocks.pool, node.next * sizeof(Candidate))
    if node.candidates != NULL:
        keep_best(
            priors, mask, total, search.order.moves + random_below(&tree.random, count), count,
            node.candidates, node.next,
        )


cdef inline void finish_simulation(
    Search* search, Tree* tree, double* priors, uint8_t* mask, double value
) noexcept nogil:
    """Complete the simulation that waits. `value` is for the side to move at its leaf."""
    cdef Node** path = search.path
    cdef int ply
    path[0] = &tree.root
    for ply in range(tree.depth):
        path[ply + 1] = &path[ply].children[path[ply].chosen]
    give_priors(search, tree, path[tree.depth], priors, mask)
    back_up(path, tree.depth, -value, search.prove)
