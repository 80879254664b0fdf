# The exact search: negamax with a null window, so alpha-beta on a line_game of yes or no.
#
# The mover gets their way if one move does. The stack is explicit, which keeps it off the
# thread's own, and lets a search pause at a limit and go on later.
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memmove, memset

from ..base.bitboard cimport (
    NO_BIT,
    Bit,
    add_bit,
    clear_bits,
    drop_bit,
    fill_bits,
    has_bit,
    take_bit,
    word_count,
)
from ..game.geometry cimport MAX_SIDE
from ..base.hashing cimport Key, extended, mix
from ..base.limits cimport Limits, Meter, spend_node
from ..base.platform cimport atomic_add, atomic_read, lowest_bit
from .line_game cimport (
    ATTACKER,
    BUSY_SLOTS,
    DEFENDER,
    EXACT_WIDTH,
    NO_DEADLINE,
    LineGame,
    Hypergraph,
)
from .pruning cimport *
from ..base.sets cimport *
from ..base.table cimport Entry, Table, TableMemory, probe, store

cdef enum:
    SYMMETRY_PLIES = 5   # Deeper nodes are hardly ever symmetric.
    TWIN_LINES = 3       # Twins are looked for on so many lines of a track.
    PAIRING_STEPS = 400  # The backtracking gives up after so many, and one for each line.
    STEPS_PER_NODE = 16
    CATCH_UP_NODES = 16
    GLANCES = 8          # The defender's first round tries so many moves, without search.
    FIRST_ALLOWANCE = 256
    ALLOWANCE_GROWTH = 16
    ALLOWANCE_SHIFT = 3  # Each move of a round gets an eighth of what the one before it got.

cdef int64_t NO_CUTOFF = 1LL << 62

# What a line adds to the weights of its cells: by the mover, the line's owner, and its gaps.
cdef int WORTH[2][2][MAX_SIDE + 1]
for _gaps in range(2, MAX_SIDE + 1):
    for _owner in range(2):
        WORTH[ATTACKER][_owner][_gaps] = 1 + int((1 << 16 - _owner) / 2.0 ** (_gaps - 2))
        WORTH[DEFENDER][_owner][_gaps] = 1 + int((1 << 16 - _owner) / 1.55 ** (_gaps - 2))

include "lines.pxi"
include "pairing.pxi"
include "theorems.pxi"


cdef int examine(Negamax* search, Node* node) noexcept nogil:
    """Settle a node by the rules, or else prepare its moves and return OPEN."""
    cdef int mover = node.mover
    cdef const Survey* own = &search.surveys[mover]
    cdef const Survey* other = &search.surveys[mover ^ 1]
    node.zone, node.move, node.keyed = NO_CELLS, NO_BIT, False
    node.busy, node.cutoff = NULL, NO_CUTOFF
    survey_lines(search, node, ATTACKER)
    if node.counts[ATTACKER] == 0:
        return DEFENDER
    survey_lines(search, node, DEFENDER)

    # 1. A win at once comes before any block.
    if some(own.wins):
        node.move = first(own.wins)
        add_bit(&node.zone, node.move)
        secure(search, node, mover ^ 1, 1)
        return mover
    if some(other.wins):
        node.kind, node.move, node.zone = FORCED, first(other.wins), other.wins
        if not several(other.wins):
            return OPEN
        secure(search, node, mover, 2)
        return mover ^ 1
    if uses(search, FORKS):
        if wins_by_fork(search, node):
            return mover
        node.move = NO_BIT
        # A win in two moves, without a win in one, is a fork.
        if mover == ATTACKER and node.deadline == 2 and uses(search, DEADLINE):
            note(search, DEADLINE)
            return DEFENDER

    # 2. Proofs that the attacker cannot fill a line.
    while uses(search, TWINS) and remove_twins(search, node):
        if node.counts[ATTACKER] == 0:
            return DEFENDER
    return look_deeper(search, node)


cdef int look_deeper(Negamax* search, Node* node) noexcept nogil:
    cdef Cells live = either(search.surveys[ATTACKER].cells, search.surveys[DEFENDER].cells)
    cdef bint root = node == search.path  # It must name a move, which the table cannot.
    cdef bint attacking = node.mover == ATTACKER
    cdef bint timeless = node.deadline == NO_DEADLINE
    cdef int outcome = OPEN
    identify(search, node)
    if not root and uses(search, TABLE):
        outcome = recall(search, node)
        if outcome >= 0:
            return outcome
    node.keyed, node.entered = True, search.nodes
    if attacking and outcome != UNPAIRED and uses(search, PAIRING):
        if find_pairing(search, node.counts[ATTACKER], preferred_cells(search, node)):
            node.zone = search.pairing.taken
            note(search, PAIRING)
            return DEFENDER
        if search.meter.stopped:
            return OPEN
        if search.pairing.steps > STEPS_PER_NODE and uses(search, TABLE):
            store(search.table, &search.meter, node.key, 0, 1)
    if uses(search, POTENTIAL) and potential_is_low(search, node):
        node.zone = search.surveys[ATTACKER].cells
        note(search, POTENTIAL)
        return DEFENDER

    # 3. The moves.
    if attacking and not root and node.counts[DEFENDER] == 0 and uses(search, PARTS):
        if falls_apart(search, node):
            node.kind = FIRST_PART
            note(search, PARTS)
            return OPEN
    weigh_cells(search, node)
    if attacking and timeless and uses(search, FREE_THREAT) and has_free_threat(search, node):
        node.kind = FREE
        note(search, FREE_THREAT)
        return OPEN
    node.kind, node.untried, node.tried = CHOICE, live, False
    node.dominated = node.deferred = node.postponed = NO_CELLS
    node.allowance = 1
    if uses(search, FORKS):
        answer_forks(search, node)
    if uses(search, DOMINATION):
        find_dominated(search, node, live)
    return choose_move(search, node)


cdef inline Cells preferred_cells(const Negamax* search, const Node* node) noexcept nogil:
    """Pairs that avoid the attacker's untried moves further up refute more of them."""
    while node != search.path:
        node -= 1
        if node.kind == CHOICE and node.mover == ATTACKER:
            return either(without(node.empty, node.untried), node.dominated)
    return NO_CELLS


cdef int choose_move(Negamax* search, Node* node) noexcept nogil:
    """Set the next move and its allowance. With no move left, the mover fails.

    Proofs of a draw differ in size by orders of magnitude, so the defender's heaviest moves are
    tried in rounds, each for more nodes. The table keeps what an abandoned try has settled.
    """
    cdef Cells left = without(node.untried, node.dominated)
    cdef int rank = size(both(left, node.postponed))
    cdef int64_t allowance = node.allowance >> min(62, ALLOWANCE_SHIFT * rank)
    cdef bint glancing = node.allowance == 1
    if not some(left):
        add_dominators(node)
        return node.mover ^ 1
    if within(left, node.postponed) or (rank >= GLANCES if glancing else allowance < 2):
        allowance = min(node.allowance, NO_CUTOFF >> 16) * ALLOWANCE_GROWTH
        allowance = node.allowance = max(allowance, FIRST_ALLOWANCE)
        node.postponed = NO_CELLS
    node.cutoff = NO_CUTOFF
    if node.mover == DEFENDER and several(left):
        node.cutoff = search.nodes + max(allowance, 1)
    pick_heaviest(search, node, without(left, node.postponed))
    return OPEN


cdef int64_t* busy_counter(const Negamax* search, const Node* node) noexcept nogil:
    """Moves that are each other's mirror images share one."""
    cdef int symmetry, least = node.move
    for symmetry in range(search.graph.symmetries):
        if node.symmetries >> symmetry & 1:
            least = min(least, search.graph.images[symmetry][node.move])
    return &search.graph.busy[(node.key.low + 97 * least) % BUSY_SLOTS]


cdef void pick_heaviest(Negamax* search, Node* node, Cells left) noexcept nogil:
    """Moves that another thread is on come last."""
    cdef Cells cells
    cdef int best
    cdef bint together
    while True:
        cells = without(left, node.deferred) if not within(left, node.deferred) else left
        best = 0
        while some(cells):
            node.move = take_bit(&cells)
            best = max(best, min(node.weights[node.move], 2 * ONE) << 9 | 511 - node.move)
        node.move = 511 - (best & 511)
        if search.graph.busy == NULL:
            return
        node.busy = busy_counter(search, node)
        # A defence often holds, so the threads stay together until one has failed in a search.
        together = node.mover == DEFENDER and not node.tried
        if together or has_bit(&node.deferred, node.move) or not atomic_read(node.busy):
            atomic_add(node.busy, 1)
            return
        add_bit(&node.deferred, node.move)


cdef inline void leave_move(Node* node) noexcept nogil:
    if node.busy != NULL:
        atomic_add(node.busy, -1)
        node.busy = NULL


cdef int absorb(Negamax* search, Node* node, int outcome) noexcept nogil:
    """Take in a child's outcome. Returns this node's, or OPEN with the next child chosen."""
    cdef Cells zone = (node + 1).zone
    leave_move(node)
    if node.kind == FIRST_PART or node.kind == LAST_PART:
        node.zone = zone if outcome == ATTACKER else either(node.zone, zone)
        if outcome == ATTACKER or node.kind == LAST_PART:
            return outcome
        node.kind, node.untried = LAST_PART, without(node.empty, node.untried)
        return OPEN
    if outcome == node.mover:
        node.zone = plus(zone, node.move)
        return outcome
    if node.kind == CHOICE:
        rule_out(search, node, zone)
        node.tried |= node.allowance > 1
        return choose_move(search, node)
    node.zone = either(node.zone, zone)
    if node.kind == FORCED:
        secure(search, node, node.mover, 2)  # Or else extra stones would win before the block.
    return outcome


cdef int recall(Negamax* search, Node* node) noexcept nogil:
    """An entry's data is its zone's first word; its worth is twice the work, plus the outcome.

    A worth of 1 says only that a long search for a pairing has failed here.
    """
    cdef Entry entry
    if not probe(search.table, node.key, &entry):
        return OPEN
    if entry.priority == 1:
        return UNPAIRED
    node.zone = node.empty
    node.zone.words[0] = entry.data
    note(search, TABLE)
    return entry.priority & 1


cdef void remember(Negamax* search, const Node* node, int outcome) noexcept nogil:
    cdef int64_t work = min(search.nodes - node.entered + 1, 1 << 30)
    store(search.table, &search.meter, node.key, node.zone.words[0], 2 * work + outcome)


cdef int catch_up(Negamax* search) noexcept nogil:
    """Go back to the highest node that another thread has settled, and return its outcome."""
    cdef Node* node = search.path + 1
    cdef int outcome
    while node < search.node:
        outcome = recall(search, node) if node.keyed else OPEN
        if outcome >= 0:
            while search.node != node:
                search.node -= 1
                leave_move(search.node)
            return outcome
        node += 1
    return OPEN


cdef Node* abandon(Negamax* search, Node* node) noexcept nogil:
    """Go back to the node whose move has used up its allowance, and choose another."""
    leave_move(node)
    while search.nodes >= node.bound:
        node -= 1
        leave_move(node)
    add_bit(&node.postponed, node.move)
    choose_move(search, node)
    return node


cdef int negamax(Negamax* search) noexcept nogil:
    """Search on from `search.node`. Returns the root's outcome, or OPEN at a limit."""
    cdef Node* node
    cdef int outcome
    while spend_node(&search.meter):
        search.nodes += 1
        outcome = OPEN
        if search.graph.busy != NULL and search.nodes % CATCH_UP_NODES == 0:
            outcome = catch_up(search)
        node = search.node
        if outcome == OPEN:
            outcome = examine(search, node)
            if outcome == OPEN and search.meter.stopped:
                break  # The node is examined again in the next slice.
        while outcome != OPEN:
            if node.keyed and uses(search, TABLE):
                remember(search, node, outcome)
            if node == search.path:
                return outcome
            if outcome == DEFENDER:
                node.zone = either(node.zone, node.paired)
            node -= 1
            outcome = absorb(search, node, outcome)
        if search.nodes >= node.bound:
            node = abandon(search, node)
        (node + 1).bound, (node + 1).paired = min(node.bound, node.cutoff), NO_CELLS
        if node.kind == FIRST_PART or node.kind == LAST_PART:
            enter_part(search, node)
        else:
            play_move(search, node)
        search.node = node + 1
    return OPEN


cdef void* carve(char** memory, size_t size) noexcept:
    memory[0] += size
    return memory[0] - size


@cython.final
cdef class ExactSearch:
    """One thread's search for the answer to a line_game. It can be run in several slices."""

    cdef Negamax* search
    cdef LineGame line_game
    cdef TableMemory memory
    cdef int outcome

    def __cinit__(
        self, LineGame line_game not None, TableMemory memory not None, int rules=ALL_RULES
    ):
        cdef const Hypergraph* graph = &line_game.graph
        if graph.width > WIDTH:
            raise ValueError(f"this search takes {WIDTH} cells, not {graph.width}")
        # Each level takes a cell, or splits some off.
        cdef size_t i, levels = graph.width + 2, lines = graph.counts[0] + graph.counts[1]
        cdef size_t steps = lines + PAIRING_STEPS
        cdef char* block = <char*>malloc(
            sizeof(Negamax) + levels * sizeof(Node) + steps * sizeof(Decision)
            + lines * (3 * sizeof(Cells) + (levels + 2) * sizeof(uint16_t) + 2)
        )
        if block == NULL:
            raise MemoryError
        cdef Negamax* search = <Negamax*>carve(&block, sizeof(Negamax))
        self.search, self.line_game, self.memory, self.outcome = search, line_game, memory, OPEN
        search.graph, search.table, search.rules, search.nodes = graph, &memory.table, rules, 0
        memset(search.fired, 0, sizeof(search.fired))
        cdef Node* root = <Node*>carve(&block, levels * sizeof(Node))
        search.node = search.path = root
        search.decisions = <Decision*>carve(&block, steps * sizeof(Decision))
        search.windows = <Cells*>carve(&block, lines * sizeof(Cells))
        for i in range(2):
            search.surveys[i].gaps = <Cells*>carve(&block, lines * sizeof(Cells))
        search.loose = <uint16_t*>carve(&block, lines * sizeof(uint16_t))
        search.anchors = <uint16_t*>carve(&block, lines * sizeof(uint16_t))
        root.lines[ATTACKER] = <uint16_t*>carve(&block, levels * lines * sizeof(uint16_t))
        for i in range(2):
            search.surveys[i].sizes = <uint8_t*>carve(&block, lines)
            root.counts[i] = graph.counts[i]
        root.lines[DEFENDER] = root.lines[ATTACKER] + root.counts[ATTACKER]
        for i in range(lines):
            root.lines[ATTACKER][i] = i
            memcpy(&search.windows[i], &graph.windows[i], sizeof(Cells))
        memcpy(&root.empty, &graph.empty, sizeof(Cells))
        root.mover, root.deadline = graph.mover, graph.deadline
        root.bound, root.paired = NO_CUTOFF, NO_CELLS

    def __dealloc__(self):
        free(self.search)

    def run(self, Limits limits not None, int thread=0):
        """Return whether the attacker wins, or None if the slice ends first."""
        if self.outcome == OPEN:
            limits.open_meter(&self.search.meter, 16 if WIDTH == 64 else 2, thread == 0)
            with nogil:
                self.outcome = negamax(self.search)
            limits.close_meter(&self.search.meter)
        return None if self.outcome == OPEN else self.outcome == ATTACKER

    @property
    def move(self):
        """The cell with which the mover gets their way; None if there is none, or any will do."""
        cdef const Node* root = self.search.path
        if self.outcome != root.mover or root.move == NO_BIT:
            return None
        return self.search.graph.cells[root.move]

    @property
    def fired(self):
        """How often each rule has applied, by the number of its bit."""
        return list(self.search.fired)
