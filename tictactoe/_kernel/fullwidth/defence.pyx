"""The search for X's defence under renju. It can show that O cannot win, and nothing else.

X takes only cells that are not in danger (see fouls.pxd), and plays for a safe pairing (see
safe_pairs.pxd). X's own threats do much of the work, since they leave O few moves.

X *holds* if O cannot win. A *window* of O's is five cells in a row without a stone of X's, and its
empty cells are its *gaps*. Any win of O's fills a window, even a win by six or more.

Each proof comes with the cells that it needs. The empty ones are its *zone*, and those with a stone
of O's are its *walls*, which keep X's moves legal. Its *claim* is that X holds in every position
with the same side to move, in which X has just the same stones, the zone is empty, and O has the
walls and the stones of the root. Any other cell may be empty or O's.

Three facts carry a claim from a node to its parent:

- Each of O's windows has a gap in the zone, so O has not won in any of those positions.
- X plays only in the zone until O has no window left, even if O may pass. After that X may play
  anywhere, or have no legal move, which is a draw.
- Each of X's moves makes five, or is out of danger even if O has only the walls. A further stone of
  O's never puts a cell in danger. A further stone of X's may, which is why those must be the same.
"""

cimport cython
from libc.stdint cimport INT32_MAX, INT64_MAX, int64_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from ..base.bitboard cimport (
    MAX_BITS,
    NO_BIT,
    Bit,
    add_bit,
    clear_bits,
    has_bit,
    same_bits,
    take_bit,
)
from ..base.hashing cimport Key, extended, mix
from ..base.limits cimport Limits, Meter, spend_node
from ..base.sets cimport both, either, first, minus, plus, several, size, some, within, without
from ..base.table cimport FULL_WIDTH_KEYS, Entry, Table, TableMemory, probe, store
from ..exact.line_game cimport ATTACKER, DEFENDER, Hypergraph, LineGame
from ..game.position cimport Position, is_finished
from ..game.renju cimport RENJU_K, RESTRICTED
from ..game.snapshot cimport Snapshot
from ..game.symmetry cimport MAX_SYMMETRIES
from ..tactics.ranking cimport Ranking, bit_of, ranked, take_best
from .fouls cimport (
    FOUL,
    FOUR,
    WIDTH,
    Cells,
    Marks,
    Shape,
    Shapes,
    count_lacks,
    in_danger,
    list_shapes,
    needed_walls,
)
from .recent_proofs cimport Claim, RecentProofs, Slot, add_claim, count_claims, fits, slot_for
from .safe_pairs cimport MAX_PAIRS, Pairing, find_safe_pairing
from .tuning cimport (
    ALLOWANCE_GROWTH,
    ALLOWANCE_SHIFT,
    DEMAND_WEIGHT,
    FIRST_ALLOWANCE,
    FIRST_ROUND_MOVES,
    FIVE_GAPS_WEIGHT,
    FOUR_GAPS_WEIGHT,
    FOUR_WEIGHT,
    OPEN_THREE_WEIGHT,
    PAIRING_STEPS,
    STEPS_PER_NODE,
    STRAIGHT_FOUR_WEIGHT,
    THREAD_NOISE,
    THREE_GAPS_WEIGHT,
    THREE_WEIGHT,
    TWO_GAPS_WEIGHT,
    TWO_WEIGHT,
    UNREFUTED_COST,
    WINDOW_WEIGHT,
)

from ..base.outcome import Outcome

MAX_WIDTH = <int>WIDTH

cdef enum:
    NODES_PER_BATCH = 16
    WEIGHED_LACKS = 4         # A shape that lacks this many stones adds no weight to a move.
    RESULT_BITS = 2           # A table entry's priority is nodes << WORK_SHIFT | result.
    WORK_SHIFT = 9            # As in the other provers, which share the table.
    MAX_WORK = (1 << 22) - 1

cdef enum Result:
    UNSEEN     # The table has no entry.
    UNSETTLED  # The node's cutoff came first, or the end of the slice.
    HOLDS
    GIVES_UP   # X may hold all the same, by a move that this search does not try.

cdef struct Node:
    Cells crosses, noughts  # X's stones and O's, of those played since the root.
    int turns               # How many turns O has had since then, passes included.
    Cells avoided           # O's moves that are yet to be refuted. A zone should leave them out.
    int64_t cutoff          # The count of nodes at which to leave it unsettled.

cdef struct Proof:
    Cells needs  # Its zone and its walls in one set. The node's stones tell them apart.
    Bit move     # X's first move, or NO_BIT if any will do. The table does not keep it.

cdef struct Weights:
    # Of X's moves, by cell.
    int blocks[WIDTH]
    int threats[WIDTH]

cdef struct Frame:
    # The locals of an X node and of the O node after it. They are kept off the thread's stack.
    Weights weights
    Ranking x_moves, o_moves

cdef struct LoggedClaim:
    Cells crosses
    Claim claim
    int count  # Of its pairs. With none, it follows from earlier claims.
    Cells pairs[MAX_PAIRS]

cdef struct Defence:
    const Hypergraph* graph
    Table* table
    Meter meter
    Key salt
    int thread
    int64_t nodes
    LoggedClaim* log
    int logged, log_size
    Cells empty      # At the root.
    Cells* windows   # O's, at the root: their gaps.
    int root_windows
    Bit path[WIDTH + 2]  # O's moves. NO_BIT is a pass.
    Pairing pairing
    Frame frames[WIDTH + 2]
    RecentProofs recent

    # What `survey` has found. The next node overwrites it.
    Cells* gaps             # Of each of O's windows that is left,
    int live_windows        # and how many those are.
    Cells o_fives, x_fives  # The cells on which each side wins at once.
    Marks one_short         # X's shapes that lack one stone.
    Shapes shapes


cdef void survey(Defence* search, const Node* node) noexcept nogil:
    cdef Cells gaps
    cdef int i
    search.live_windows = 0
    clear_bits(&search.o_fives)
    for i in range(search.root_windows):
        if not some(both(search.windows[i], node.crosses)):
            gaps = search.gaps[search.live_windows] = without(search.windows[i], node.noughts)
            search.live_windows += 1
            if not several(gaps):
                search.o_fives = either(search.o_fives, gaps)
    search.x_fives = count_lacks(&search.shapes, node.crosses, node.noughts, &search.one_short)


cdef Cells keep_gaps(const Defence* search, Cells zone, int gaps, Cells avoided) noexcept nogil:
    """Widen a zone until it has `gaps` gaps of each of O's windows. No window may have fewer."""
    cdef Cells others
    cdef int i
    for i in range(search.live_windows):
        while size(both(search.gaps[i], zone)) < gaps:
            others = without(search.gaps[i], zone)
            if some(without(others, avoided)):
                others = without(others, avoided)
            add_bit(&zone, first(others))
    return zone


cdef Cells with_walls(
    Defence* search, const Node* node, Cells needs, const Cells* choices, int count
) noexcept nogil:
    """Add the choices to `needs`, and the walls that keep their cells legal.

    A choice is a pair, or a single move: a set of cells of which X gets at most one.
    """
    cdef Cells walls = both(needs, node.noughts)
    cdef int i
    walls = needed_walls(
        &search.shapes, node.crosses, choices, count, search.path, node.turns, walls
    )
    for i in range(count):
        needs = either(needs, choices[i])
    return either(needs, walls)


cdef Result search_node(
    Defence* search, const Node* node, bint x_to_move, Proof* proof
) noexcept nogil:
    """`proof` is set if X holds."""
    cdef Key key = key_of(search, node, x_to_move)
    cdef int64_t entered = search.nodes
    cdef Result result, known = UNSEEN
    proof.move = NO_BIT
    if node.turns or not x_to_move:  # X's first move must be named.
        known = recall(search, key, proof)
        if known == HOLDS or known == GIVES_UP:
            return known
        if known == UNSETTLED and search.nodes >= node.cutoff:
            return known
    # Each slice starts again from the root. Table hits do not count as nodes, or a short slice
    # could be spent on getting back to where the last one ended.
    if not count_nodes(search, 1):
        return UNSETTLED
    survey(search, node)
    result = search_x(search, node, proof) if x_to_move else search_o(search, node, known, proof)
    if result != known and not search.meter.stopped:
        remember(search, key, result, proof, search.nodes - entered)
    return result


cdef Result search_o(Defence* search, const Node* node, Result known, Proof* proof) noexcept nogil:
    """O is to move. If the table has seen the node, the search for a pairing has failed there."""
    cdef Cells empty = without(without(search.empty, node.crosses), node.noughts)
    cdef Result result = HOLDS
    cdef int pairs = 0
    clear_bits(&proof.needs)
    if some(search.o_fives):
        return GIVES_UP
    if some(search.x_fives):
        # A five is never forbidden. With two gaps in the zone, no window is filled by O's move. So
        # X wins unless that move takes the only cell that makes five.
        proof.needs = keep_gaps(search, search.x_fives, 2, node.avoided)
        if not several(search.x_fives):
            result = refute_moves(search, node, search.x_fives, True, proof)
    elif known == UNSEEN and has_safe_pairing(search, node):
        pairs = search.pairing.count
        proof.needs = with_walls(search, node, proof.needs, search.pairing.pairs, pairs)
    elif search.nodes >= node.cutoff:
        return UNSETTLED
    else:
        result = refute_moves(search, node, empty, False, proof)
    cdef Claim claim = Claim(both(proof.needs, empty), both(proof.needs, node.noughts))
    if result == HOLDS:
        add_claim(&search.recent, node.crosses, claim)
        if search.logged < search.log_size:
            log_claim(search, node.crosses, claim, pairs)
    return result


cdef void log_claim(Defence* search, Cells crosses, Claim claim, int pairs) noexcept nogil:
    cdef LoggedClaim* entry = &search.log[search.logged]
    entry.crosses, entry.claim, entry.count = crosses, claim, pairs
    memcpy(entry.pairs, search.pairing.pairs, pairs * sizeof(Cells))
    search.logged += 1


cdef bint has_safe_pairing(Defence* search, const Node* node) noexcept nogil:
    cdef Pairing* pairing = &search.pairing
    cdef int steps = PAIRING_STEPS + search.live_windows // 2
    pairing.avoided, pairing.steps_left = node.avoided, steps
    cdef bint is_found = find_safe_pairing(
        pairing, search.gaps, search.live_windows, &search.one_short
    )
    count_nodes(search, (steps - pairing.steps_left) // STEPS_PER_NODE)
    return is_found


cdef Result refute_moves(
    Defence* search, const Node* node, Cells untried, bint has_default, Proof* proof
) noexcept nogil:
    """Find an answer to each of O's moves. `has_default` says that all but `untried` have one.

    The proof that answers a move m also answers every move outside its zone, unless it needs m as a
    wall. Such a *default* proof is required even once `untried` is empty: O may pass, take a cell
    that has no number, or take one that is O's here but empty elsewhere in the claim. If no move
    gives a default, the answer to a pass does.
    """
    cdef Node child = node[0]
    cdef Proof reply
    cdef Ranking* ranking = &search.frames[node.turns].o_moves
    cdef Cells move, refuted
    cdef Result result
    cdef int i, symmetries = symmetries_at(search, node)
    cdef bint is_default
    rank_o_moves(search, untried, ranking)
    child.turns += 1
    while some(untried) or not has_default:
        search.path[node.turns] = take_untried(ranking, untried)
        move = only(search.path[node.turns])
        child.noughts, child.avoided = either(node.noughts, move), untried
        result = search_node(search, &child, True, &reply)
        if result != HOLDS:
            return result
        is_default = not some(both(reply.needs, move))
        has_default |= is_default
        refuted = either(move, without(search.empty, reply.needs)) if is_default else move
        reply.needs = without(reply.needs, move)
        untried, proof.needs = without(untried, refuted), either(proof.needs, reply.needs)
        for i in range(MAX_SYMMETRIES):
            if symmetries >> i & 1:  # The proof's image refutes the images of those moves.
                untried = without(untried, image_of(search, refuted, i))
                proof.needs = either(proof.needs, image_of(search, reply.needs, i))
    return HOLDS


cdef Result search_x(Defence* search, const Node* node, Proof* proof) noexcept nogil:
    """X is to move. The claim is the child's, plus X's move and the walls that keep that legal."""
    cdef Weights* weights = &search.frames[node.turns].weights
    cdef Result result
    if search.live_windows == 0 or some(search.x_fives):
        proof.move = first(search.x_fives)
        proof.needs = keep_gaps(search, only(proof.move), 1, node.avoided)
        return HOLDS
    cdef Cells move, moves = weigh_x_moves(search, weights)
    moves = without(without(moves, node.crosses), in_danger(&search.one_short))
    if not fit_recent_proof(search, node, moves, proof):
        result = try_moves(search, node, moves, weights, proof)
        if result != HOLDS:
            return result
    move = only(proof.move)
    proof.needs = with_walls(search, node, proof.needs, &move, 1)
    return HOLDS


cdef bint fit_recent_proof(
    Defence* search, const Node* node, Cells moves, Proof* proof
) noexcept nogil:
    """Look for a move of X's after which a proof fits. The best refutes most of O's other moves."""
    cdef Cells crosses, unrefuted
    cdef Cells last = only(search.path[node.turns - 1] if node.turns else NO_BIT)
    cdef const Slot* slot
    cdef const Claim* claim
    cdef int i, cost, least = INT32_MAX
    cdef Bit move
    while (move := take_bit(&moves)) >= 0:
        crosses = plus(node.crosses, move)
        slot = slot_for(&search.recent, crosses)
        for i in range(count_claims(slot, crosses)):
            claim = &slot.claims[i]
            if not fits(claim, node.noughts):
                continue
            unrefuted = node.avoided
            if not some(both(claim.walls, last)):
                unrefuted = both(unrefuted, plus(claim.zone, move))
            cost = size(claim.zone) + UNREFUTED_COST * size(unrefuted)
            if cost < least:
                least, proof.move, proof.needs = cost, move, either(claim.zone, claim.walls)
    return least < INT32_MAX


cdef Result try_moves(
    Defence* search, const Node* node, Cells moves, const Weights* weights, Proof* proof
) noexcept nogil:
    """Proofs differ in size by orders of magnitude, so X's moves get rounds of growing allowances.

    The first round allows no nodes, so it is for moves that leave a safe pairing at once.
    """
    cdef Ranking* ranking = &search.frames[node.turns].x_moves
    cdef Node child = node[0]
    cdef Result result
    cdef int64_t allowance, best_allowance = 0
    cdef int tried
    cdef Bit move
    while some(moves):
        rank_x_moves(moves, weights, best_allowance == 0, ranking)
        tried, allowance = 0, best_allowance
        while ranking.count and (allowance > 1 if best_allowance else tried < FIRST_ROUND_MOVES):
            move = bit_of(take_best(ranking))
            child.crosses, child.cutoff = plus(node.crosses, move), node.cutoff
            if several(moves):
                child.cutoff = min(node.cutoff, search.nodes + allowance)
            result = search_node(search, &child, False, proof)
            if result == HOLDS:
                proof.move = move
                return HOLDS
            if search.meter.stopped or search.nodes >= node.cutoff:
                return UNSETTLED
            if result == GIVES_UP:
                moves = minus(moves, move)
            else:
                tried, allowance = tried + 1, allowance >> ALLOWANCE_SHIFT
        best_allowance = max(best_allowance * ALLOWANCE_GROWTH, FIRST_ALLOWANCE)
    return GIVES_UP


# The order of the moves.


cdef void rank_o_moves(const Defence* search, Cells moves, Ranking* ranking) noexcept nogil:
    cdef int weights[WIDTH]
    cdef int i
    cdef Bit cell
    memset(weights, 0, sizeof(weights))
    for i in range(search.live_windows):
        add_weight(weights, search.gaps[i], WINDOW_WEIGHT >> size(search.gaps[i]))
    ranking.count = 0
    while (cell := take_bit(&moves)) >= 0:
        if search.thread:  # Each helper has an order of its own, so that the threads spread out.
            weights[cell] += mix(WIDTH * search.thread + cell) % THREAD_NOISE
        ranking.moves[ranking.count] = ranked(cell, weights[cell])
        ranking.count += 1


cdef Bit take_untried(Ranking* ranking, Cells untried) noexcept nogil:
    cdef Bit cell
    while some(untried):
        cell = bit_of(take_best(ranking))
        if has_bit(&untried, cell):
            return cell
    return NO_BIT


cdef Cells weigh_x_moves(const Defence* search, Weights* weights) noexcept nogil:
    """Return the cells that are worth a try. Some may have a stone of X's, or be in danger.

    A *demand* is the gaps that neighbouring windows share, while those are enough for a pair.
    Against a fork of O's, which makes two fours, X tries only the gaps of O's threes and own fours.
    """
    cdef int[RENJU_K + 1] by_gaps = [
        0, 0, TWO_GAPS_WEIGHT, THREE_GAPS_WEIGHT, FOUR_GAPS_WEIGHT, FIVE_GAPS_WEIGHT
    ]
    cdef int[FOUL][WEIGHED_LACKS] by_lack = [
        [0, FOUR_WEIGHT, THREE_WEIGHT, TWO_WEIGHT], [STRAIGHT_FOUR_WEIGHT, OPEN_THREE_WEIGHT, 0, 0]
    ]
    cdef const Shape* shape
    cdef Cells gaps, moves, demand, o_fours, o_forks, x_fours
    cdef int i, lack
    memset(weights, 0, sizeof(Weights))
    moves = demand = o_fours = o_forks = x_fours = only(NO_BIT)
    for i in range(search.live_windows):
        gaps = search.gaps[i]
        add_weight(weights.blocks, gaps, by_gaps[size(gaps)])
        if not several(both(demand, gaps)):
            add_weight(weights.blocks, demand, DEMAND_WEIGHT)
            demand = gaps
        moves, demand = either(moves, gaps), both(demand, gaps)
        if size(gaps) == 2 and not (i and same_bits(&gaps, &search.gaps[i - 1])):
            o_forks, o_fours = either(o_forks, both(o_fours, gaps)), either(o_fours, gaps)
    add_weight(weights.blocks, demand, DEMAND_WEIGHT)
    for i in range(search.shapes.count):
        shape, lack = &search.shapes.shapes[i], search.shapes.lacks[i]
        if shape.kind != FOUL and 0 <= lack < WEIGHED_LACKS:
            add_weight(weights.threats, shape.counted, by_lack[shape.kind][lack])
            moves = either(moves, shape.counted)
            if shape.kind == FOUR and lack == 1:
                x_fours = either(x_fours, shape.counted)
    if some(search.o_fives):
        return search.o_fives
    return either(o_fours, x_fours) if some(o_forks) else moves


cdef void rank_x_moves(
    Cells moves, const Weights* weights, bint is_first_round, Ranking* ranking
) noexcept nogil:
    cdef Bit cell
    ranking.count = 0
    while (cell := take_bit(&moves)) >= 0:
        ranking.moves[ranking.count] = ranked(
            cell, weights.blocks[cell] + (weights.threats[cell] >> is_first_round)
        )
        ranking.count += 1


cdef inline void add_weight(int* weights, Cells cells, int weight) noexcept nogil:
    cdef Bit cell
    while (cell := take_bit(&cells)) >= 0:
        weights[cell] += weight


# Sets of cells.


cdef inline Cells only(Bit cell) noexcept nogil:
    """The set of one cell, or of none for NO_BIT."""
    cdef Cells cells
    clear_bits(&cells)
    return cells if cell == NO_BIT else plus(cells, cell)


cdef Cells image_of(const Defence* search, Cells cells, int symmetry) noexcept nogil:
    cdef Cells image
    cdef Bit cell
    clear_bits(&image)
    while (cell := take_bit(&cells)) >= 0:
        add_bit(&image, search.graph.images[symmetry][cell])
    return image


cdef int symmetries_at(const Defence* search, const Node* node) noexcept nogil:
    """Bit i is set if the node shares the root's symmetry i."""
    cdef int i, found = 0
    for i in range(search.graph.symmetries):
        if within(image_of(search, node.crosses, i), node.crosses):
            found |= within(image_of(search, node.noughts, i), node.noughts) << i
    return found


# The table, the count of nodes, and the root.


cdef inline Key key_of(const Defence* search, const Node* node, bint x_to_move) noexcept nogil:
    cdef Key key = extended(search.salt, x_to_move)
    cdef int i
    for i in range(WIDTH // 64):
        key = extended(extended(key, node.crosses.words[i]), node.noughts.words[i])
    return key


cdef inline void remember(
    Defence* search, Key key, Result result, const Proof* proof, int64_t work
) noexcept nogil:
    """An entry has one word, so cells n and n + 64 share a bit, and `recall` returns both.

    That is sound: with a larger zone or more walls, a claim covers fewer positions.
    """
    cdef uint64_t needs = proof.needs.words[0] | proof.needs.words[1] if result == HOLDS else 0
    store(search.table, &search.meter, key, needs, min(work, MAX_WORK) << WORK_SHIFT | result)


cdef inline Result recall(Defence* search, Key key, Proof* proof) noexcept nogil:
    cdef Entry entry
    if not probe(search.table, key, &entry):
        return UNSEEN
    proof.needs.words[0] = proof.needs.words[1] = entry.data
    proof.needs = both(proof.needs, search.empty)
    return <Result>(entry.priority & (1 << RESULT_BITS) - 1)


cdef inline bint count_nodes(Defence* search, int nodes) noexcept nogil:
    """False once the slice has ended."""
    cdef int _
    search.nodes += nodes
    for _ in range(nodes):
        if not spend_node(&search.meter):
            return False
    return True


cdef void load_root(Defence* search, const Position* pos) noexcept:
    cdef const Hypergraph* graph = search.graph
    cdef short numbers[MAX_BITS]
    cdef Cells cells = only(NO_BIT)
    cdef int i, side
    cdef Bit number
    memcpy(&search.empty, &graph.empty, sizeof(Cells))
    for i in range(search.root_windows):
        memcpy(&cells, &graph.windows[graph.counts[ATTACKER] + i], sizeof(Cells))
        search.windows[i] = both(cells, search.empty)
    memset(numbers, -1, sizeof(numbers))
    for number in range(graph.width):
        numbers[pos.geometry.bit_of[graph.cells[number]]] = number
    list_shapes(&search.shapes, pos, numbers)
    memset(&search.recent, 0, sizeof(RecentProofs))
    search.pairing.shapes = &search.shapes
    # The numbers of the cells, and so the entries, mean something only below this root.
    search.salt = extended(pos.rules.key, FULL_WIDTH_KEYS)
    for i in range(pos.geometry.words):
        for side in range(2):
            search.salt = extended(search.salt, pos.stones[side].words[i])


@cython.final
cdef class DefenceSearch:
    """One thread's search for a proof that O cannot win. It can be run in several slices.

    It keeps its first `log_size` claims, so that tests can check them.
    """

    cdef Defence* search
    cdef LineGame game
    cdef TableMemory memory
    cdef bint x_to_move
    cdef Result result
    cdef Proof proof

    def __cinit__(self, Snapshot game not None, TableMemory memory not None, unsigned log_size=0):
        if not game.pos.rules.has_forbidden:
            raise ValueError("X's defence is searched only under renju")
        if is_finished(&game.pos):
            raise ValueError("the game is over")
        self.x_to_move = game.pos.side == RESTRICTED
        self.memory, self.result = memory, UNSETTLED
        # With X as its attacker, the relaxed game has every window of both sides.
        self.game = LineGame(game, self.x_to_move, relaxed=True)
        cdef const Hypergraph* graph = &self.game.graph
        if graph.width > WIDTH:
            raise ValueError(f"this search takes {MAX_WIDTH} cells, not {graph.width}")
        cdef int windows = graph.counts[DEFENDER]
        # The root's windows, the survey's, and a list for each level of the search for a pairing.
        cdef size_t lists = (MAX_PAIRS + 2) * windows * sizeof(Cells)
        cdef Defence* search = <Defence*>malloc(
            sizeof(Defence) + log_size * sizeof(LoggedClaim) + lists
        )
        if search == NULL:
            raise MemoryError
        self.search = search
        search.graph, search.table, search.nodes = graph, &memory.table, 0
        search.log, search.logged, search.log_size = <LoggedClaim*>(search + 1), 0, log_size
        search.root_windows, search.windows = windows, <Cells*>(search.log + log_size)
        search.gaps = search.windows + windows
        load_root(search, &game.pos)

    def __dealloc__(self):
        free(self.search)

    def run(self, Limits limits not None, int thread=0):
        """Search until O's win is DISPROVEN, the search gives up, or the slice ends."""
        cdef Defence* search = self.search
        cdef Node root = Node(only(NO_BIT), only(NO_BIT), 0, only(NO_BIT), INT64_MAX)
        if self.result == UNSETTLED:
            search.thread = thread
            limits.open_meter(&search.meter, NODES_PER_BATCH, thread == 0)
            with nogil:
                self.result = search_node(search, &root, self.x_to_move, &self.proof)
            limits.close_meter(&search.meter)
        if self.result == UNSETTLED:
            return Outcome.PAUSED
        return Outcome.DISPROVEN if self.result == HOLDS else Outcome.INCONCLUSIVE

    @property
    def move(self):
        """The cell with which X holds; None if O is to move, or if any will do."""
        if self.result != HOLDS or not self.x_to_move or self.proof.move == NO_BIT:
            return None
        return self.search.graph.cells[self.proof.move]

    @property
    def width(self):
        return self.game.width

    @property
    def lines(self):
        return self.game.lines

    def claims(self):
        """For each logged proof with O to move: X's new stones, its zone, walls and pairs."""
        cdef const LoggedClaim* entry
        cdef int i
        claims = []
        for i in range(self.search.logged):
            entry = &self.search.log[i]
            pairs = [self.cells_in(entry.pairs[j]) for j in range(entry.count)]
            zone, walls = self.cells_in(entry.claim.zone), self.cells_in(entry.claim.walls)
            claims.append((self.cells_in(entry.crosses), zone, walls, pairs))
        return claims

    cdef frozenset cells_in(self, Cells cells):
        return frozenset([self.search.graph.cells[i] for i in range(WIDTH) if has_bit(&cells, i)])
