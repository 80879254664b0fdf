# Which move is tried next, for how long, and by which thread. No choice can change a result.
#
# Moves are ordered by weight: a cell is heavy if it lies on many lines with few gaps. The attacker
# must usually be refuted on every move, so those are simply searched in turn. The defender needs
# only one move that holds, but its proof may be thousands of times larger than that of the next.
# So the defender's moves are tried in rounds. Each gets an allowance of nodes, and is postponed
# when that runs out; the next round allows more. The table keeps what an abandoned try has settled.
#
# Where a node is worth it, a network rates the moves in place of the weights; see move_order.pxd.
# Its guess at the node's cost sets the allowances. If it expects the attacker to win, the
# attacker's moves are tried in rounds too.
#
# Threads search the same tree and share the table. Each counts itself in on the move that it is
# searching, and puts off a move that another thread is on until it has no other.
from ..base.platform cimport atomic_add, atomic_read
from ..base.table cimport busy_counter
from .move_order cimport (
    MAX_RATED_CELLS,
    MAX_RATED_GAPS,
    MAX_RATED_LINES,
    RATING_BITS,
    kind_of_line,
    rate_cells,
)
from .tuning cimport (
    ALLOWANCE_GROWTH,
    ALLOWANCE_SHIFT,
    ATTACKER_RATED_AFTER,
    ATTACKER_RATED_AT_ONCE,
    ATTACK_DECAY,
    COST_MARGIN,
    DEFENCE_DECAY,
    DEFENDER_RATED_AFTER,
    DEFENDER_RATED_AT_ONCE,
    FIRST_ALLOWANCE,
    FIRST_ROUND_MOVES,
    MAX_ATTACK_COST,
    MAX_PAIRED_COST,
    MAX_PAIRED_ODDS,
    MIN_ATTACK_ODDS,
    MIN_RATED_CELLS,
    RATED_ALLOWANCE_SHIFT,
    RATED_FIRST_ALLOWANCE,
    RATED_FIRST_MOVES,
    TWO_GAP_WEIGHT,
)

cdef enum:
    # To find the heaviest cell without a branch, each is packed as | weight | LAST_CELL - cell |.
    CELL_BITS = 9
    LAST_CELL = (1 << CELL_BITS) - 1
    MAX_WEIGHT = 1 << 21
    RATING_SHIFT = 6
    MAX_LOG_COST = 40

cdef int64_t NO_CUTOFF = 1LL << 62
cdef int64_t MAX_ALLOWANCE = 1LL << 46

# What a line adds to the weight of each of its gaps: by the mover, the line's owner, and its gaps.
cdef int LINE_WEIGHTS[2][2][MAX_SIDE + 1]


cdef void fill_line_weights(int mover, double decay) noexcept:
    cdef int owner, gaps
    for owner in range(2):
        for gaps in range(2, MAX_SIDE + 1):
            LINE_WEIGHTS[mover][owner][gaps] = 1 + <int>(
                (TWO_GAP_WEIGHT >> owner * (1 + mover)) / decay ** <double>(gaps - 2)
            )


fill_line_weights(ATTACKER, <int>ATTACK_DECAY / 100.0)
fill_line_weights(DEFENDER, <int>DEFENCE_DECAY / 100.0)


cdef void weigh_cells(Negamax* search, Node* node) noexcept nogil:
    """Fill `node.weights`, and in the same pass over the lines `search.common`."""
    cdef const Survey* survey
    cdef Cells line, cells = live_cells(search)
    cdef int i, role, weight
    cdef Bit cell
    while some(cells):
        cell = take_bit(&cells)
        node.weights[cell], search.common[cell] = search.graph.centrality[cell], ALL_CELLS
    for role in range(2):
        survey = &search.surveys[role]
        for i in range(node.counts[role]):
            cells = line = survey.gaps[i]
            weight = LINE_WEIGHTS[node.mover][role][survey.sizes[i]]
            while some(cells):
                cell = take_bit(&cells)
                node.weights[cell] += weight
                search.common[cell] = both(search.common[cell], line)


cdef bint describe_lines(Negamax* search, const Node* node) noexcept nogil:
    """Put the node's game into `search.rating`. False if it is too large."""
    cdef Rating* rating = &search.rating
    cdef Cells line, cells = node.live
    cdef const uint16_t* lines
    cdef short* numbers = search.rated_as
    cdef int i, role, shared, next_shared, gaps = 0
    if size(cells) > MAX_RATED_CELLS or node.counts[0] + node.counts[1] > MAX_RATED_LINES:
        return False
    rating.cells, rating.lines, rating.mover = 0, 0, node.mover
    while some(cells):
        numbers[take_bit(&cells)] = rating.cells
        rating.cells += 1
    for role in range(2):
        lines, shared = node.lines[role], 0
        for i in range(node.counts[role]):
            line, next_shared = both(search.windows[lines[i]], node.empty), 0
            if i + 1 < node.counts[role]:
                next_shared = size(both(line, search.windows[lines[i + 1]]))
            if gaps + size(line) > MAX_RATED_GAPS:
                return False
            rating.kinds[rating.lines] = kind_of_line(role, size(line), shared, next_shared)
            rating.sizes[rating.lines] = size(line)
            rating.lines, shared = rating.lines + 1, next_shared
            while some(line):
                rating.gaps[gaps] = numbers[take_bit(&line)]
                gaps += 1
    return True


cdef inline int64_t power_of_two(int exponent) noexcept nogil:
    """The exponent n + f has RATING_BITS bits after the point. 2 ** f is taken to be 1 + f."""
    cdef int64_t one = 1 << RATING_BITS
    return (one + exponent % one) << (exponent >> RATING_BITS) >> RATING_BITS


cdef void rate_node(Negamax* search, Node* node) noexcept nogil:
    """Ask the network. Its answer stays in `search.rating` until the next node is rated."""
    node.is_rated = describe_lines(search, node)
    if node.is_rated:
        rate_cells(&search.rating, search.widest)
        node.cost = power_of_two(max(0, min(search.rating.log_cost, MAX_LOG_COST << RATING_BITS)))


cdef void follow_rating(Negamax* search, Node* node) noexcept nogil:
    """Replace the weights of the moves by the network's ratings, and plan the rounds."""
    cdef const Rating* rating = &search.rating
    cdef Cells cells = node.live
    cdef Bit cell
    if node.mover == ATTACKER:
        if rating.win_odds < MIN_ATTACK_ODDS * (1 << RATING_BITS) or node.cost > MAX_ATTACK_COST:
            return
        node.has_rounds = rating.win_odds > 0
    while some(cells):
        cell = take_bit(&cells)
        node.weights[cell] = max(
            1, (rating.ratings[search.rated_as[cell]] >> RATING_SHIFT) + MAX_WEIGHT // 2
        )
    if node.mover == ATTACKER or not is_first_round(node) or not may_be_paired(search, node):
        start_round(node)


cdef inline bint can_be_rated(const Negamax* search, const Node* node) noexcept nogil:
    """The network knows no deadline."""
    return (
        search.rating.weights != NULL
        and search.nodes >= search.unrated_nodes
        and node.deadline == NO_DEADLINE
        and size(node.live) >= MIN_RATED_CELLS
    )


cdef inline bint is_rated_at_once(const Negamax* search, const Node* node) noexcept nogil:
    cdef int least = ATTACKER_RATED_AT_ONCE if node.mover == ATTACKER else DEFENDER_RATED_AT_ONCE
    return (node == search.path or node.cost >= least) and can_be_rated(search, node)


cdef inline bint is_rated_now(const Negamax* search, const Node* node) noexcept nogil:
    """Between two moves."""
    cdef int least = ATTACKER_RATED_AFTER if node.mover == ATTACKER else DEFENDER_RATED_AFTER
    return not node.is_rated and search.nodes - node.entered >= least and can_be_rated(search, node)


cdef inline bint may_be_paired(const Negamax* search, const Node* node) noexcept nogil:
    """For the node that was rated last: whether a pairing may settle it, or one of its children."""
    return node.cost <= MAX_PAIRED_COST and search.rating.win_odds <= MAX_PAIRED_ODDS << RATING_BITS


cdef inline bint is_worth_pairing(
    const Negamax* search, const Node* node, int known, bint is_brief
) noexcept nogil:
    """`known` is what the table says."""
    if known == NOT_PAIRED or (known == NOT_PAIRED_BRIEFLY and is_brief):
        return False
    return not node.is_rated or may_be_paired(search, node)


cdef inline Cells preferred_for_pairs(const Negamax* search, const Node* node) noexcept nogil:
    """The cells that the attacker need not try any more, at the nearest choice above this node.

    A pairing's zone is its pairs. The fewer untried moves it has, the more of them it refutes.
    """
    while node != search.path:
        node -= 1
        if node.plan == CHOICE and node.mover == ATTACKER:
            return either(without(node.empty, node.untried), node.dominated)
    return NO_CELLS


cdef int choose_move(Negamax* search, Node* node) noexcept nogil:
    """Set the next move and its cutoff, and return UNSETTLED. With none left, the mover fails."""
    cdef Cells left = without(node.untried, node.dominated)
    if not some(left):
        add_dominators(node)
        return node.mover ^ 1
    if several(left) and is_rated_now(search, node):
        rate_node(search, node)
        if node.is_rated:
            follow_rating(search, node)
    if allowance_for_next(node, left) == 0:
        start_round(node)
    node.cutoff = NO_CUTOFF
    if node.has_rounds and several(left):
        node.cutoff = search.nodes + allowance_for_next(node, left)
    take_up_move(search, node, without(left, node.postponed))
    return UNSETTLED


cdef inline int64_t allowance_for_next(const Node* node, Cells left) noexcept nogil:
    """For the next of the moves that are `left`, or 0 if the round is over."""
    cdef int tried = size(both(left, node.postponed))
    if within(left, node.postponed):
        return 0
    if is_first_round(node):
        return tried < (<int>RATED_FIRST_MOVES if node.is_rated else <int>FIRST_ROUND_MOVES)
    cdef int shift = <int>RATED_ALLOWANCE_SHIFT if node.is_rated else <int>ALLOWANCE_SHIFT
    cdef int64_t allowance = node.allowance >> min(62, shift * tried)
    return allowance if allowance > 1 else 0


cdef inline void start_round(Node* node) noexcept nogil:
    cdef int64_t least = FIRST_ALLOWANCE
    if node.is_rated:
        least = max(<int64_t>RATED_FIRST_ALLOWANCE, COST_MARGIN * node.cost)
    node.allowance = max(min(node.allowance, MAX_ALLOWANCE) * ALLOWANCE_GROWTH, least)
    node.postponed = NO_CELLS


cdef inline bint is_first_round(const Node* node) noexcept nogil:
    """In the first round a move gets one node, which shows whether a theorem settles it."""
    return node.allowance == 1


cdef inline Bit heaviest(const Node* node, Cells cells) noexcept nogil:
    """Of equal cells, the lowest."""
    cdef int best = 0
    cdef Bit cell
    while some(cells):
        cell = take_bit(&cells)
        best = max(best, (min(node.weights[cell], MAX_WEIGHT) << CELL_BITS) | (LAST_CELL - cell))
    return LAST_CELL - (best & LAST_CELL)


cdef void take_up_move(Negamax* search, Node* node, Cells left) noexcept nogil:
    """Set `node.move` to the heaviest of `left` that no other thread is on, if there is one."""
    # The defender's best move often holds, so the threads share it until a move has failed.
    cdef bint stay_together = node.mover == DEFENDER and not node.has_failed
    while True:
        node.move = heaviest(
            node, left if within(left, node.deferred) else without(left, node.deferred)
        )
        if search.graph.busy == NULL:
            return
        node.busy = busy_counter(search.graph.busy, node.key, least_image(search, node))
        if stay_together or has_bit(&node.deferred, node.move) or not atomic_read(node.busy):
            atomic_add(node.busy, 1)
            return
        add_bit(&node.deferred, node.move)


cdef Bit least_image(const Negamax* search, const Node* node) noexcept nogil:
    """The same cell for `node.move` as for its mirror images, which are the same work."""
    cdef int symmetry
    cdef Bit least = node.move
    for symmetry in range(search.graph.symmetries):
        if (node.symmetries >> symmetry) & 1:
            least = min(least, search.graph.images[symmetry][node.move])
    return least


cdef inline void leave_move(Node* node) noexcept nogil:
    if node.busy != NULL:
        atomic_add(node.busy, -1)
        node.busy = NULL


cdef Node* postpone(Negamax* search, Node* node) noexcept nogil:
    """Go up to the node whose move has used up its allowance, choose another, and return it."""
    leave_move(node)
    while search.nodes >= node.cutoff_above:
        node -= 1
        leave_move(node)
    add_bit(&node.postponed, node.move)
    choose_move(search, node)
    return node


cdef int catch_up(Negamax* search) noexcept nogil:
    """If another thread has settled a node on the path, go up to it and return its result."""
    cdef Node* node = search.path + 1
    cdef int result
    while node < search.node:
        result = recall(search, node) if node.is_keyed else UNSETTLED
        if result >= 0:
            while search.node != node:
                search.node -= 1
                leave_move(search.node)
            return result
        node += 1
    return UNSETTLED
