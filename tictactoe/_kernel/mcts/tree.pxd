# A search tree. A simulation walks down it by PUCT, adds at most one node, and backs a value up.
#
# Only a move that has been tried has a node. All the untried moves of a position are given the same
# value, that of the position, so PUCT would take them in the order of their priors. Only the first
# of them need therefore be scored, and only the first few need be kept: see priors.pxd.
#
# Every value in a node is for the side whose move led to it, since that side does the choosing.
from libc.math cimport sqrt
from libc.stdint cimport int16_t, int8_t, uint32_t
from libc.string cimport memcpy

from ..base.platform cimport invariant, lowest_bit
from ..game.moves cimport Move
from .pool cimport Pool, take_piece

cdef enum:
    UNKNOWN = 2       # In `Node.outcome`: the value is not proven.
    REFUTED = -2      # As a mean: below any value, so that a move that must lose is never chosen.
    UNTRIED = -1      # As a choice among children.
    BLOCK_SIZES = 10  # A block of children has room for 1, 2, 4, ... or 512.

cdef packed struct Candidate:
    float prior
    int16_t move

cdef struct Node:
    double mean            # Of the values backed up through it.
    float appeal           # prior / (1 + visits), kept so that choosing needs no division.
    float prior
    Node* children         # A block, in the order in which they were tried.
    Candidate* candidates  # Untried moves, the best last. NULL where all priors are equal.
    uint32_t visits        # Its own evaluation is the first.
    int16_t move
    int16_t legal          # How many moves it has; 0 until they have been counted.
    int16_t tried          # How many children.
    int16_t next           # How many candidates are left; without any, a place in the move order.
    int16_t chosen         # The child through which the latest simulation went.
    int8_t outcome         # The exact value, or UNKNOWN.

cdef struct Blocks:
    Pool pool
    Node* spare[BLOCK_SIZES]  # By size, a list of outgrown blocks, linked through `children`.


cdef inline void start_node(Node* node, Move move, float prior) noexcept nogil:
    node[0] = Node(0, prior, prior, NULL, NULL, 0, move, 0, 0, 0, 0, UNKNOWN)


cdef inline bint make_room(Blocks* blocks, Node* node) noexcept nogil:
    """Move the children to a block of twice the size, if theirs is full."""
    cdef int tried = node.tried
    if tried & (tried - 1):
        return True
    cdef int size = lowest_bit(tried) + 1 if tried else 0
    cdef Node* block = blocks.spare[size]
    if block != NULL:
        blocks.spare[size] = block.children
    else:
        block = <Node*>take_piece(&blocks.pool, sizeof(Node) << size)
        if block == NULL:
            return False
    if tried:
        memcpy(block, node.children, tried * sizeof(Node))
        node.children.children = blocks.spare[size - 1]
        blocks.spare[size - 1] = node.children
    node.children = block
    return True


cdef inline Node* add_child(Blocks* blocks, Node* node, Move move, float prior) noexcept nogil:
    """NULL if there is no memory left. The other children may have moved."""
    if not make_room(blocks, node):
        return NULL
    node.chosen = node.tried
    node.tried += 1
    start_node(&node.children[node.chosen], move, prior)
    return &node.children[node.chosen]


cdef inline float untried_prior(const Node* node) noexcept nogil:
    """The prior of the best untried move. Once the candidates are used up, a bound on it."""
    if node.candidates == NULL:
        return 1.0 / node.legal
    return node.candidates[max(node.next - 1, 0)].prior


cdef inline int choose(const Node* node, double exploration) noexcept nogil:
    """The child with the highest PUCT score, or UNTRIED if an untried move has it."""
    cdef double scale = exploration * sqrt(node.visits)
    cdef double score, best_score = REFUTED
    cdef int i, best = 0
    if node.tried == 0:
        return UNTRIED
    for i in range(node.tried):
        score = node.children[i].mean + scale * node.children[i].appeal
        best = i if score > best_score else best
        best_score = score if score > best_score else best_score
    if node.tried < node.legal and scale * untried_prior(node) - node.mean > best_score:
        return UNTRIED
    return best


cdef inline int proven_outcome(const Node* node, const Node* child) noexcept nogil:
    """What follows for a node from the outcome of one of its children, by minimax."""
    cdef int i, best = -1
    if child.outcome == 1:
        return -1
    if node.tried < node.legal:
        return UNKNOWN
    for i in range(node.tried):
        if node.children[i].outcome == UNKNOWN:
            return UNKNOWN
        best = max(best, node.children[i].outcome)
    return -best


cdef inline void back_up(Node** path, int depth, double value, bint prove) noexcept nogil:
    """Count a visit of `path[depth]`, which is worth `value`, and of each node above it."""
    cdef Node* node
    while depth >= 0:
        node = path[depth]
        node.visits += 1
        node.appeal = node.prior / (1.0 + node.visits)
        if node.outcome == UNKNOWN:
            node.mean += (value - node.mean) / node.visits
        else:
            node.mean = value = node.outcome
            if prove and value < 0:
                node.mean, node.appeal = REFUTED, 0
            if prove and depth:
                invariant(path[depth - 1].outcome == UNKNOWN, "no search goes on below a proof")
                path[depth - 1].outcome = proven_outcome(path[depth - 1], node)
        value = -value
        depth -= 1


cdef inline double value_of(const Node* node) noexcept nogil:
    return node.mean if node.outcome == UNKNOWN else node.outcome
