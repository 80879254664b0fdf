"""Grows a tree for each of many boards, in rounds, and reads the results off their roots.

It makes every move by the rules and takes no shortcut that rests on a guarantee, so it serves every
game in which the players take turns.
"""

cimport cython
from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint64_t, uint8_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from ..base.buffers cimport data_of
from ..base.hashing cimport mix
from ..base.limits cimport Limits, Meter, spend_node
from ..game.geometry cimport MAX_CELLS
from ..game.moves cimport Move, list_moves, move_numbers
from ..game.rules cimport Rules
from ..game.snapshot cimport Snapshot
from .leaves cimport NO_MOVE, write_mask, write_planes
from .pool cimport free_pool, take_piece
from .priors cimport shuffle_moves
from .simulation cimport (
    Search,
    Tree,
    finish_simulation,
    give_priors,
    is_growing,
    simulate,
    simulations_left,
    start_tree,
)
from .tree cimport UNKNOWN, Blocks, Node, value_of

cdef enum:
    SIMULATIONS_PER_BATCH = 256
    # A tree is in the cache after its first simulation, so it does several while it can. The turns
    # start at one and double, so that a limit finds all the trees about equally far.
    LONGEST_TURN = 256


@cython.final
cdef class Forest:
    """The trees of one call. The boards must be of one game and size.

    Call `grow` while `growing`. Whenever it leaves some leaves waiting, answer them with `feed`.
    `first` numbers the first tree among those of all threads, which gives each its random numbers.
    """

    cdef Search* search
    cdef const Rules* rules
    cdef Tree* trees
    cdef Tree** active   # The trees that were growing when the latest round began.
    cdef Tree** waiting  # Those whose simulation waits for an answer, by row.
    cdef int count, active_count, waiting_count, turn

    def __cinit__(
        self, list snapshots not None, int64_t simulations, double exploration, double noise,
        double noise_alpha, bint prove, bint plays_out, uint64_t seed, int64_t memory,
        int64_t first=0,
    ):
        cdef int i
        self.rules = (<Snapshot?>snapshots[0] if snapshots else Snapshot()).pos.rules
        self.search = <Search*>malloc(sizeof(Search))
        if self.search == NULL:
            raise MemoryError
        cdef Search* search = self.search
        memset(&search.blocks, 0, sizeof(Blocks))
        search.blocks.pool.allowance = memory
        search.simulations, search.exploration = simulations, exploration
        search.noise, search.noise_alpha = noise, noise_alpha
        search.prove, search.plays_out = prove, plays_out
        shuffle_moves(&search.order, move_numbers(self.rules), mix(seed))
        self.count = self.active_count = len(snapshots)
        self.turn = 1 if self.count > 1 else LONGEST_TURN
        self.trees = <Tree*>calloc(self.count + 1, sizeof(Tree))
        self.active = <Tree**>calloc(self.count + 1, sizeof(Tree*))
        self.waiting = <Tree**>calloc(self.count + 1, sizeof(Tree*))
        if self.trees == NULL or self.active == NULL or self.waiting == NULL:
            raise MemoryError
        for i in range(self.count):
            self.load(&self.trees[i], snapshots[i])
            self.trees[i].random = mix(mix(seed) + first + i + 1)
            self.active[i] = &self.trees[i]
        with nogil:
            for i in range(self.count):
                start_tree(search, &self.trees[i])
            self.drop_finished()
        self.check_memory()

    def __dealloc__(self):
        if self.search != NULL:
            free_pool(&self.search.blocks.pool)
        free(self.search)
        free(self.trees)
        free(self.active)
        free(self.waiting)

    cdef int load(self, Tree* tree, Snapshot game) except -1:
        if game is None or game.pos.rules != self.rules:
            raise ValueError("the boards must be of one game")
        tree.start = game.pos
        if game.visits:
            tree.appearances = <uint8_t*>take_piece(&self.search.blocks.pool, len(game.visits))
            self.check_memory()
            memcpy(tree.appearances, <const char*>game.visits, len(game.visits))
        return 0

    cdef int check_memory(self) except -1:
        if self.search.blocks.pool.exhausted:
            self.active_count = self.waiting_count = 0
            raise MemoryError(
                "the search trees have outgrown their memory: "
                "raise memory_mb, or ask for fewer boards or simulations"
            )
        return 0

    cdef void drop_finished(self) noexcept nogil:
        cdef int i, kept = 0
        for i in range(self.active_count):
            self.active[kept] = self.active[i]
            kept += is_growing(self.search, self.active[i])
        self.active_count = kept

    @property
    def growing(self):
        """Whether any tree has simulations left."""
        return self.active_count > 0

    def grow(self, Limits limits not None, int thread, plane_array=None, mask_array=None):
        """Give each tree a turn, and return how many leaves wait in the arrays.

        Those have a row for each board, and are not needed for playouts.
        """
        cdef int cells = self.rules.geometry.cells, moves = self.search.order.count
        cdef int i, turn = max(1, min(self.turn, limits.nodes_left // max(1, self.active_count)))
        cdef Meter meter
        cdef uint8_t* planes = NULL
        cdef uint8_t* masks = NULL
        if self.waiting_count:
            raise RuntimeError("the leaves that wait must be fed first")
        if not self.search.plays_out:
            planes = <uint8_t*>data_of(plane_array, <int64_t>self.count * 2 * cells)
            masks = <uint8_t*>data_of(mask_array, <int64_t>self.count * moves)
        limits.open_meter(&meter, SIMULATIONS_PER_BATCH, thread == 0)
        with nogil:
            for i in range(self.active_count):
                if take_turn(self.search, self.active[i], turn, &meter):
                    write_planes(&self.search.leaf, &planes[2 * cells * self.waiting_count])
                    write_mask(&self.search.leaf, &masks[moves * self.waiting_count])
                    self.waiting[self.waiting_count] = self.active[i]
                    self.waiting_count += 1
                if meter.stopped or self.search.blocks.pool.exhausted:
                    break
            self.drop_finished()
        limits.close_meter(&meter)
        self.check_memory()
        self.turn = min(2 * self.turn, LONGEST_TURN)
        return self.waiting_count

    def feed(self, prior_array, mask_array, value_array):
        """Finish the simulations that wait. This overwrites the priors and the masks.

        The arrays have a row for each board, and the masks are as `grow` left them.
        """
        cdef int64_t row, count = self.count, moves = self.search.order.count
        cdef double* priors = <double*>data_of(prior_array, count * moves * sizeof(double))
        cdef uint8_t* masks = <uint8_t*>data_of(mask_array, count * moves)
        cdef double* values = <double*>data_of(value_array, count * sizeof(double))
        with nogil:
            for row in range(self.waiting_count):
                finish_simulation(
                    self.search, self.waiting[row], &priors[moves * row], &masks[moves * row],
                    max(-1.0, min(values[row], 1.0)),
                )
            self.waiting_count = 0
            self.drop_finished()
        self.check_memory()

    def report(self, visit_array, move_value_array, value_array, move_array, proven_array):
        """Fill the arrays of a result."""
        cdef int64_t i, count = self.count, width = self.search.order.count
        cdef int32_t* visits = <int32_t*>data_of(visit_array, count * width * sizeof(int32_t))
        cdef float* move_values = <float*>data_of(move_value_array, count * width * sizeof(float))
        cdef float* values = <float*>data_of(value_array, count * sizeof(float))
        cdef int64_t* moves = <int64_t*>data_of(move_array, count * sizeof(int64_t))
        cdef uint8_t* proven = <uint8_t*>data_of(proven_array, count)
        with nogil:
            for i in range(count):
                list_root(self.search, &self.trees[i], &visits[i * width], &move_values[i * width])
                values[i] = root_value(&self.trees[i].root)
                moves[i] = root_move(&self.trees[i])
                proven[i] = self.trees[i].root.outcome != UNKNOWN


cdef bint take_turn(Search* search, Tree* tree, int turn, Meter* meter) noexcept nogil:
    """Run at most `turn` simulations. True if the last of them waits for its evaluation."""
    if tree.root.visits == 0:  # The root's evaluation is no simulation, and so costs no node.
        if simulate(search, tree):
            return True
        spread_root_priors(search, tree)
    while turn and is_growing(search, tree) and not search.blocks.pool.exhausted:
        if not spend_node(meter):
            return False
        if simulate(search, tree):
            return True
        turn -= 1
    return False


cdef void spread_root_priors(Search* search, Tree* tree) noexcept nogil:
    """With playouts the priors are equal, but the root lists them so that it can have noise."""
    cdef double priors[MAX_CELLS]
    cdef uint8_t mask[MAX_CELLS]
    memset(priors, 0, search.order.count * sizeof(double))
    write_mask(&tree.start, mask)
    give_priors(search, tree, &tree.root, priors, mask)


cdef inline bint keeps_outcome(const Node* root, const Node* child) noexcept nogil:
    return child.outcome == -root.outcome


cdef void list_root(
    const Search* search, const Tree* tree, int32_t* visits, float* values
) noexcept nogil:
    """A proof ends a search early. The moves that keep its value share the simulations left."""
    cdef const Node* root = &tree.root
    cdef const Node* child
    cdef int64_t left = min(search.simulations, simulations_left(search, tree))
    cdef int i, best_children = 0
    for i in range(search.order.count):
        visits[i], values[i] = 0, NAN
    for i in range(root.tried):
        best_children += keeps_outcome(root, &root.children[i])
    for i in range(root.tried):
        child = &root.children[i]
        visits[child.move], values[child.move] = child.visits, value_of(child)
        if keeps_outcome(root, child):
            visits[child.move] += left // best_children
    if best_children:
        visits[root_move(tree)] += left % best_children


cdef double root_value(const Node* root) noexcept nogil:
    """For the side to move: the exact value, or else the mean of its moves' by their visits."""
    cdef double total = 0
    cdef int i
    if root.outcome != UNKNOWN:
        return -root.outcome
    if root.tried == 0:
        return 0 - root.mean
    for i in range(root.tried):
        total += root.children[i].visits * value_of(&root.children[i])
    return total / (root.visits - 1)


cdef Move root_move(const Tree* tree) noexcept nogil:
    """The most visited move, among those that a proof does not show to be worse than another."""
    cdef const Node* root = &tree.root
    cdef const Node* best = NULL
    cdef const Node* child
    cdef short moves[MAX_CELLS]
    cdef int i
    for i in range(root.tried):
        child = &root.children[i]
        if root.outcome != UNKNOWN and not keeps_outcome(root, child):
            continue
        if root.outcome == UNKNOWN and child.outcome == -1:
            continue
        if best == NULL or child.visits > best.visits or (
            child.visits == best.visits and child.mean > best.mean
        ):
            best = child
    if best != NULL:
        return best.move
    if root.candidates != NULL and root.next:
        return root.candidates[root.next - 1].move
    return moves[0] if list_moves(&tree.start, moves) else NO_MOVE
