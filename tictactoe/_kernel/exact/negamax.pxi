# The exact search itself. As a recursive function it would be:
#
#     def result(node):
#         if a theorem or the table settles the node:     # examine
#             return that
#         for each move that is not yet refuted:          # choose_move
#             if result(node after move) == node.mover:   # absorb
#                 return node.mover
#         return the other role
#
# It is a loop over an explicit stack instead, `search.path`. That keeps a deep search off the
# thread's own stack, and lets it pause at a limit and go on later from the very same node.
cimport cython
from libc.stdint cimport uintptr_t
from libc.stdlib cimport free, malloc

from ..base.limits cimport Limits
from ..base.table cimport TableMemory
from ..lemmas.steps cimport StepLog
from .hubs cimport start_hub_search
from .line_game cimport LineGame
from .move_order cimport MoveOrder
from .pruning cimport (
    ALL_PRUNING,
    CERTIFIED_PRUNING,
    DEADLINE,
    FREE_THREAT,
    PARTS,
    POTENTIAL,
)
from .tuning cimport CATCH_UP_NODES

from ..base.outcome import Outcome


cdef int examine(Negamax* search, Node* node) noexcept nogil:
    """Settle a node, with its zone, or else choose its first child and return UNSETTLED."""
    cdef int mover = node.mover
    cdef const Survey* own = &search.surveys[mover]
    cdef const Survey* other = &search.surveys[mover ^ 1]
    node.zone, node.move, node.is_keyed = NO_CELLS, NO_BIT, False
    node.busy, node.cutoff = NULL, NO_CUTOFF
    survey_lines(search, node, ATTACKER)
    if search.log != NULL:
        derivation_of(search, node).usual = NO_STEP
    if node.counts[ATTACKER] == 0:
        return hold_by_pairs(search, node, 0)
    survey_lines(search, node, DEFENDER)

    # 1. The mover wins at once, or else must block. Two cells cannot both be blocked.
    if some(own.wins):
        node.move = first(own.wins)
        add_bit(&node.zone, node.move)
        keep_gaps(search, node, mover ^ 1, 1)
        if search.log != NULL:
            settle_by(search, node, log_win(search, node, mover, node.move, NO_BIT))
        return mover
    if some(other.wins):
        node.plan, node.move, node.zone = BLOCK, first(other.wins), other.wins
        if search.log != NULL:
            answer_by_wins(search, node)
        if not several(other.wins):
            return UNSETTLED
        keep_gaps(search, node, mover, 2)
        return mover ^ 1

    # 2. The mover wins in two moves.
    if uses(search, FORKS):
        if wins_by_fork(search, node):
            return mover
        node.move = NO_BIT
        # Deadline: a win in two moves that is no win in one starts with a fork, and there is none.
        if mover == ATTACKER and node.deadline == 2 and uses(search, DEADLINE):
            count_firing(search, DEADLINE)
            return DEFENDER

    # 3. Twins make the game smaller, and so let more nodes share a key.
    while uses(search, TWINS) and remove_twins(search, node):
        if node.counts[ATTACKER] == 0:
            return hold_by_pairs(search, node, 0)
    return examine_further(search, node)


cdef int examine_further(Negamax* search, Node* node) noexcept nogil:
    """The rest of `examine`: the steps that cost enough for their result to be worth storing."""
    cdef bint is_root = node == search.path  # The root must name a move, which the table cannot.
    cdef bint attacking = node.mover == ATTACKER
    cdef bint is_brief = search.nodes >= node.cutoff_above  # Its move gets no further node.
    cdef int known = UNSETTLED

    # 4. The table.
    identify(search, node)
    if not is_root and uses(search, TABLE):
        known = recall(search, node)
        if known >= 0:
            return known
    node.is_keyed, node.entered, node.is_rated = True, search.nodes, False
    if not is_brief and is_rated_at_once(search, node):
        rate_node(search, node)

    # 5. The defender can stop every line, whatever the attacker does.
    if attacking and is_worth_pairing(search, node, known, is_brief):
        if holds_by_pairing(search, node, is_brief):
            return DEFENDER
        if search.meter.stopped:
            return UNSETTLED
        if search.pairing.steps > STEPS_PER_NODE and uses(search, TABLE):
            remember_no_pairing(search, node, is_brief)
    if uses(search, POTENTIAL) and potential_is_low(search, node):
        node.zone = search.surveys[ATTACKER].cells
        count_firing(search, POTENTIAL)
        return DEFENDER
    if is_brief:
        return UNSETTLED  # With no child, since the search now postpones a move above it.

    # 6. Smaller games decide this one.
    if attacking and not is_root and node.counts[DEFENDER] == 0 and uses(search, PARTS):
        if falls_apart(search, node):
            node.plan = FIRST_PART
            count_firing(search, PARTS)
            return UNSETTLED
    weigh_cells(search, node)
    if attacking and node.deadline == NO_DEADLINE and uses(search, FREE_THREAT):
        if has_free_threat(search, node):
            node.plan = FREE_MOVE
            count_firing(search, FREE_THREAT)
            return UNSETTLED

    # 7. The mover has a real choice.
    node.plan, node.untried = CHOICE, live_cells(search)
    node.dominated = node.deferred = node.postponed = NO_CELLS
    node.allowance, node.has_failed, node.has_rounds = 1, False, not attacking
    if uses(search, FORKS):
        answer_forks(search, node)
    if uses(search, DOMINATION):
        find_dominated(search, node)
    if node.is_rated:
        follow_rating(search, node)
    return choose_move(search, node)


cdef int absorb(Negamax* search, Node* node, int result) noexcept nogil:
    """Take in a child's result. Returns this node's, or UNSETTLED with the next child chosen."""
    cdef Cells zone = (node + 1).zone
    leave_move(node)
    if search.log != NULL:
        absorb_step(search, node, result)
    if node.plan == FIRST_PART or node.plan == SECOND_PART:
        node.zone = zone if result == ATTACKER else either(node.zone, zone)
        if result == ATTACKER or node.plan == SECOND_PART:
            return result
        node.plan, node.untried = SECOND_PART, without(node.empty, node.untried)
        return UNSETTLED
    if result == node.mover:
        node.zone = plus(zone, node.move)
        return result
    if node.plan == CHOICE:
        rule_out(search, node, zone)
        node.has_failed |= not is_first_round(node)
        return choose_move(search, node)
    node.zone = either(node.zone, zone)
    if node.plan == BLOCK:
        keep_gaps(search, node, node.mover, 2)  # With a win at once, the mover would not block.
    return result


cdef int negamax(Negamax* search) noexcept nogil:
    """Search on from `search.node`. Returns the root's result, or UNSETTLED at a limit."""
    cdef Node* node
    cdef Node* child
    cdef int result
    while spend_node(&search.meter) and (search.log == NULL or not search.log.is_full):
        search.nodes += 1
        result = UNSETTLED
        if search.graph.busy != NULL and search.nodes % CATCH_UP_NODES == 0:
            result = catch_up(search)
        node = search.node
        if result == UNSETTLED:
            result = examine(search, node)
            if result == UNSETTLED and search.meter.stopped:
                leave_move(node)
                break  # The node is examined again in the next slice.

        # Pass the result up, for as long as it settles the parent too.
        while result != UNSETTLED:
            if search.log != NULL and derivation_of(search, node).usual != NO_STEP:
                finish_replies(search, node, result)
            if node.is_keyed and uses(search, TABLE):
                remember(search, node, result)
            if result == DEFENDER:
                # Only now, since the entry stands for the game without the twins.
                if search.log != NULL and some(node.twins):
                    add_twins(search, node)
                node.zone = either(node.zone, node.twins)
            if node == search.path:
                return result
            node -= 1
            result = absorb(search, node, result)

        # Go down to the next child.
        if search.nodes >= node.cutoff_above:
            node = postpone(search, node)
        child = search.node = node + 1
        invariant(child - search.path < search.graph.width + 2, "the path fits its memory")
        child.cost = node.cost // 2
        child.cutoff_above, child.twins = min(node.cutoff_above, node.cutoff), NO_CELLS
        if node.plan == FIRST_PART or node.plan == SECOND_PART:
            enter_part(search, node)
        else:
            invariant(has_bit(&node.empty, node.move), "a move takes an empty cell")
            enter_move(search, node)
    return UNSETTLED


# The exact search as Python sees it, and its memory.

MAX_WIDTH = <int>WIDTH


cdef void* carve(uintptr_t* address, size_t count, size_t size) noexcept:
    """Take an array from the front of a block."""
    address[0] += count * size
    return <void*>(address[0] - count * size)


cdef uintptr_t lay_out(Negamax* search, uint16_t** line_lists, uintptr_t address) noexcept:
    """Place the search's arrays from `address` on, widest items first, and return their end."""
    cdef size_t lines = search.graph.counts[ATTACKER] + search.graph.counts[DEFENDER]
    cdef size_t levels = search.graph.width + 2  # Each level takes a cell, or splits some off.
    cdef int role
    search.hubs = <HubSearch*>carve(&address, 1, sizeof(HubSearch))
    search.path = <Node*>carve(&address, levels, sizeof(Node))
    search.derivations = <Derivation*>carve(
        &address, levels if search.log != NULL else 0, sizeof(Derivation)
    )
    search.decisions = <Decision*>carve(&address, lines + PAIRING_STEPS, sizeof(Decision))
    search.windows = <Cells*>carve(&address, lines, sizeof(Cells))
    for role in range(2):
        search.surveys[role].gaps = <Cells*>carve(&address, lines, sizeof(Cells))
    search.pairing.loose = <uint16_t*>carve(&address, lines, sizeof(uint16_t))
    search.pairing.previous = <uint16_t*>carve(&address, lines, sizeof(uint16_t))
    line_lists[0] = <uint16_t*>carve(&address, levels * lines, sizeof(uint16_t))
    for role in range(2):
        search.surveys[role].sizes = <uint8_t*>carve(&address, lines, sizeof(uint8_t))
    return address


cdef void load_root(Negamax* search, uint16_t* line_lists) noexcept:
    cdef const Hypergraph* graph = search.graph
    cdef Node* root = search.path
    cdef int i
    search.node = root
    root.counts[ATTACKER], root.counts[DEFENDER] = graph.counts[ATTACKER], graph.counts[DEFENDER]
    root.lines[ATTACKER], root.lines[DEFENDER] = line_lists, line_lists + graph.counts[ATTACKER]
    for i in range(graph.counts[ATTACKER] + graph.counts[DEFENDER]):
        line_lists[i] = i
        memcpy(&search.windows[i], &graph.windows[i], sizeof(Cells))
    memcpy(&root.empty, &graph.empty, sizeof(Cells))
    root.mover, root.deadline = graph.mover, graph.deadline
    root.cutoff_above, root.twins, root.cost = NO_CUTOFF, NO_CELLS, 0


@cython.final
cdef class ExactSearch:
    """One thread's search of a line game. It can be run in several slices.

    With a `log` it derives a lemma too. Its table then names the log's steps, so it may be shared
    only with other searches that have the same log.

    After `unrated_nodes`, the network `order` orders the moves.
    """

    cdef Negamax search
    cdef void* block
    cdef LineGame game
    cdef tuple owners  # Of the memory that the search points into.
    cdef int result

    def __cinit__(
        self, LineGame game not None, TableMemory memory not None, int pruning=ALL_PRUNING,
        StepLog log=None, MoveOrder order=None, int64_t unrated_nodes=0,
    ):
        cdef Negamax* search = &self.search
        cdef uint16_t* line_lists
        if game.graph.width > WIDTH:
            raise ValueError(f"this search takes {MAX_WIDTH} cells, not {game.graph.width}")
        self.game, self.owners, self.result = game, (memory, log, order), UNSETTLED
        if order is not None:
            search.rating.weights, search.widest = &order.weights, order.widest
            search.unrated_nodes = unrated_nodes
        search.graph, search.table, search.pruning = &game.graph, &memory.table, pruning
        if log is not None:
            if game.graph.deadline != NO_DEADLINE or game.graph.busy != NULL:
                raise ValueError("a lemma takes one thread, and a game with no deadline")
            search.log, search.pruning = &log.log, CERTIFIED_PRUNING
        self.block = malloc(lay_out(search, &line_lists, 0))  # Laid out from 0, it gives its size.
        if self.block == NULL:
            raise MemoryError
        lay_out(search, &line_lists, <uintptr_t>self.block)
        load_root(search, line_lists)
        start_hub_search(search.hubs)

    def __dealloc__(self):
        free(self.block)

    def run(self, Limits limits not None, int thread=0):
        """Search until the attacker's win is proven or disproven, or the slice ends."""
        if self.result == UNSETTLED:
            limits.open_meter(&self.search.meter, NODES_PER_BATCH, thread == 0)
            with nogil:
                self.result = negamax(&self.search)
            limits.close_meter(&self.search.meter)
        if self.result == UNSETTLED:
            return Outcome.PAUSED
        return Outcome.PROVEN if self.result == ATTACKER else Outcome.DISPROVEN

    @property
    def move(self):
        """The cell with which the mover succeeds; None if there is none, or if any will do."""
        cdef const Node* root = self.search.path
        if self.result != root.mover or root.move == NO_BIT:
            return None
        return self.search.graph.cells[root.move]

    def conclusion(self):
        """The step that derives the lemma of whoever succeeds, and the cells of its zone.

        The lemma holds even if the other side has all the empty cells outside the zone.
        """
        cdef Negamax* search = &self.search
        if self.result == UNSETTLED or search.log == NULL:
            raise ValueError("no lemma has been derived")
        cdef Cells zone = search.path.zone
        step, cells = log_widened(search, search.path), []
        while some(zone):
            cells.append(search.graph.cells[take_bit(&zone)])
        return step, cells

    @property
    def promising_moves(self):
        """The root's moves that are not refuted yet, those that look best first."""
        cdef const Node* root = self.search.path
        if self.result != UNSETTLED or self.search.node == root:
            return []
        if root.plan != CHOICE:
            return [self.search.graph.cells[root.move]]
        cdef Cells left = without(root.untried, root.dominated)
        moves = []
        while some(left):
            moves.append(self.search.graph.cells[heaviest(root, left)])
            left = minus(left, heaviest(root, left))
        return moves

    @property
    def expected_nodes(self):
        """What the network expects the whole search to take, or None if it has not been asked."""
        cdef const Node* root = self.search.path
        return root.cost if self.search.nodes and root.is_keyed and root.is_rated else None

    @property
    def moves_in_hand(self):
        """The moves that lead to the node at which the search has paused. Training samples them."""
        cdef const Node* node = self.search.path
        moves = []
        while self.result == UNSETTLED and node != self.search.node:
            if node.plan != FIRST_PART and node.plan != SECOND_PART:
                moves.append(self.search.graph.cells[node.move])
            node += 1
        return moves

    def network_inputs(self):
        """The root's live cells, and each line's kind and gaps. None if it is plainly settled."""
        cdef Negamax* search = &self.search
        cdef int line, start = 0
        cdef Cells live = search.path.live
        if search.nodes == 0 or not search.path.is_keyed or not describe_lines(search, search.path):
            return None
        cells, lines = [], []
        while some(live):
            cells.append(search.graph.cells[take_bit(&live)])
        for line in range(search.rating.lines):
            gaps = search.rating.gaps[start : start + search.rating.sizes[line]]
            lines.append((search.rating.kinds[line], gaps))
            start += search.rating.sizes[line]
        return cells, lines

    @property
    def fired(self):
        """How often each pruning rule has applied, by the number of its bit."""
        return list(self.search.fired)
