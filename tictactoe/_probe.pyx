"""Shows the tests and training the kernel's insides. Only a build for development has it."""

from enum import IntFlag

cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int16_t
from libc.stdlib cimport free, malloc

from ._game cimport Game
from ._kernel.alphabeta.ordering cimport candidates
from ._kernel.base.bitboard cimport MAX_BITS, NO_BIT, Bit, Bitboard, has_bit, list_bits
from ._kernel.base.hashing cimport extended
from ._kernel.base.table cimport TableMemory
from ._kernel.exact cimport pruning
from ._kernel.game.geometry cimport DIRECTIONS, MAX_CELLS, MAX_TRACKS, Cell, Geometry
from ._kernel.game.moves cimport is_legal, legal_bits
from ._kernel.game.position cimport position_is_ok
from ._kernel.game.rules cimport (
    GOMOKU_GAME,
    LONG_RUNS_WIN,
    POSITIONAL_GAME,
    TACTICAL_GAME,
    GameName,
    Rules,
    Ruleset,
    gives,
    require,
)
from ._kernel.game.snapshot cimport Snapshot
from ._kernel.network.evaluator cimport Evaluator, opinion, priors, refresh, update, value
from ._kernel.network.graph cimport (
    CellInputs,
    Graph,
    Layout,
    Link,
    MoveInputs,
    Node,
    build_graph,
    move_inputs,
    start_layout,
)
from ._kernel.network.inference cimport (
    DOUBT_UNIT,
    Opinion,
    Weights,
    network_opinion,
    network_priors,
)
from ._kernel.network.lines cimport line_table
from ._kernel.tactics.forcing cimport (
    CAN_WIN,
    UNFORCED,
    Forcing,
    forced_moves,
    forcing_of,
    winning_cells,
)
from ._kernel.tactics.patterns cimport (
    MAX_PLY,
    Patterns,
    load_patterns,
    make,
    make_pass,
    recent_move,
    unmake,
    unmake_pass,
)
from ._kernel.tactics.ranking cimport Ranking, bit_of, prior_of
from ._kernel.tactics.shapes cimport (
    COMBINATIONS,
    THREATS,
    Profile,
    Quad,
    combination_table,
    profile_table,
    shape_in,
    threat_of,
)

FORCING_NAMES = (
    "CAN_WIN", "CANNOT_BLOCK", "MUST_BLOCK", "MUST_PARRY", "CAN_DOUBLE_FOUR", "MUST_DEFEND",
    "UNFORCED", "STALEMATED",
)

Pruning = IntFlag("Pruning", {
    "SUBSUMPTION": <int>pruning.SUBSUMPTION,
    "FORKS": <int>pruning.FORKS,
    "TWINS": <int>pruning.TWINS,
    "POTENTIAL": <int>pruning.POTENTIAL,
    "PAIRING": <int>pruning.PAIRING,
    "PARTS": <int>pruning.PARTS,
    "FREE_THREAT": <int>pruning.FREE_THREAT,
    "DOMINATION": <int>pruning.DOMINATION,
    "SYMMETRY": <int>pruning.SYMMETRY,
    "ZONES": <int>pruning.ZONES,
    "TABLE": <int>pruning.TABLE,
    "DEADLINE": <int>pruning.DEADLINE,
    "HUBS": <int>pruning.HUBS,
})

cdef struct Probed:
    Evaluator evaluator
    Patterns board


@cython.final
cdef class PatternProbe:
    """The patterns and the evaluator of an unfinished game, moved as a search moves them."""

    cdef Probed* state
    cdef Weights weights
    cdef TableMemory memory

    def __cinit__(self, Snapshot game not None, Weights weights):
        require(game.pos.rules, TACTICAL_GAME, "a probe")
        if game.pos.winner >= 0:
            raise ValueError("the game is over")
        self.state, self.weights = <Probed*>malloc(sizeof(Probed)), weights
        if self.state == NULL:
            raise MemoryError
        self.memory = TableMemory(0)
        load_patterns(&self.state.board, game)
        refresh(&self.state.evaluator, weights, &self.state.board, &self.memory.table)

    def __dealloc__(self):
        free(self.state)

    cpdef push(self, cell):
        """Make a move that does not win, or with None a pass."""
        cdef Patterns* board = &self.state.board
        cdef Cell number = -1 if cell is None else cell
        cdef Bitboard wins = winning_cells(board, board.pos.side)
        if board.ply == MAX_PLY:
            raise ValueError("a search goes no deeper")
        if cell is None:
            make_pass(board)
        elif not is_cell(board.pos.geometry, number) or not is_legal(&board.pos, number):
            raise ValueError("that move is not legal")
        elif has_bit(&wins, board.pos.geometry.bit_of[number]):
            raise ValueError("a search never makes a winning move")
        else:
            make(board, board.pos.geometry.bit_of[number])
        update(&self.state.evaluator, board)

    cpdef pop(self):
        cdef Patterns* board = &self.state.board
        if board.ply == 0:
            raise IndexError("there is no move to take back")
        if recent_move(board, 0) == NO_BIT:
            unmake_pass(board)
        else:
            unmake(board)

    def value(self):
        return value(&self.state.evaluator, &self.state.board)

    def doubt(self):
        """The rise and the fall, in points of score."""
        cdef Opinion found = opinion(&self.state.evaluator, &self.state.board)
        return DOUBT_UNIT * found.rise, DOUBT_UNIT * found.fall

    def network_scores_after(self, list cells not None):
        """The network's score after each of these moves, with no cache and no call from Python."""
        if self.weights is None:
            raise ValueError("this probe has no network")
        values = []
        for cell in cells:
            self.push(cell)
            values.append(network_opinion(&self.state.evaluator.inference, &self.state.board).score)
            self.pop()
        return values

    def priors(self, bint cached=False):
        """Of the legal moves, by cell. A search has the network's through its cache."""
        cdef const Patterns* board = &self.state.board
        cdef Bitboard legal = legal_bits(&board.pos)
        cdef Ranking ranking
        if cached or self.weights is None:
            priors(&self.state.evaluator, board, &legal, &ranking)
        else:
            network_priors(&self.state.evaluator.inference, board, &legal, &ranking)
        return {
            board.pos.geometry.cell_of[bit_of(ranking.moves[i])]: prior_of(ranking.moves[i])
            for i in range(ranking.count)
        }

    def candidates(self):
        """The moves that a search considers."""
        cdef const Patterns* board = &self.state.board
        return cells_of(board.pos.geometry, candidates(board, forcing_of(board), True))

    def forcing(self):
        """The status's name, and the forced moves or None."""
        cdef const Patterns* board = &self.state.board
        cdef Forcing forcing = forcing_of(board)
        if forcing >= UNFORCED:
            return FORCING_NAMES[forcing - CAN_WIN], None
        cells = cells_of(board.pos.geometry, forced_moves(board, forcing))
        return FORCING_NAMES[forcing - CAN_WIN], cells

    def patterns(self):
        """All that is kept incrementally, by name."""
        cdef const Patterns* board = &self.state.board
        cdef int i, side
        return {
            "is_ok": position_is_ok(&board.pos),
            "key": (board.key.low, board.key.high),
            "tracks": [board.tracks[i] for i in range(MAX_TRACKS)],
            "quads": [board.quads[i] for i in range(MAX_BITS)],
            "profiles": [(board.profiles[i][0], board.profiles[i][1]) for i in range(MAX_BITS)],
            "tallies": (board.tallies[0], board.tallies[1]),
            "by_threat": [
                [cells_of(board.pos.geometry, board.by_threat[side][i]) for i in range(1, THREATS)]
                for side in range(2)
            ],
        }


cdef list cells_of(const Geometry* geometry, Bitboard bits):
    cdef Bit bit
    return [geometry.cell_of[bit] for bit in range(MAX_BITS) if has_bit(&bits, bit)]


# What the network sees, for training.

cdef struct Sizes:
    int16_t nodes, links, cells, moves
    int16_t best  # The place of the best among the moves, or -1.

cdef struct Describing:
    Graph graph
    Layout layout
    Patterns board


def describe(Snapshot start not None, const short[:] played, const short[:] bests):
    """Replay a game, and describe the position before each move whose entry in `bests` is a cell.

    Returns bytes for each: `Sizes`, then the nodes, cells, candidate moves and links of weights.h.
    """
    require(start.pos.rules, GOMOKU_GAME, "training")
    if len(bests) != len(played):
        raise ValueError("each move needs an entry in `bests`")
    cdef Describing* state = <Describing*>malloc(sizeof(Describing))
    cdef const Geometry* geometry = start.pos.geometry
    cdef int ply
    if state == NULL:
        raise MemoryError
    try:
        load_patterns(&state.board, start)
        start_layout(&state.layout, &state.board, line_table())
        described = []
        for ply in range(len(played)):
            if not (is_cell(geometry, played[ply]) and is_legal(&state.board.pos, played[ply])):
                raise ValueError("that move is not legal")
            if is_cell(geometry, bests[ply]):
                described.append(description(state, geometry.bit_of[bests[ply]]))
            make(&state.board, geometry.bit_of[played[ply]])
        return described
    finally:
        free(state)


cdef bint is_cell(const Geometry* geometry, int number) noexcept:
    return 0 <= number < geometry.cells


cdef bytes description(Describing* state, Bit best):
    cdef Graph* graph = &state.graph
    cdef Bitboard moves = candidates(&state.board, forcing_of(&state.board), True)
    cdef MoveInputs inputs[MAX_CELLS]
    cdef short bits[MAX_CELLS]
    cdef int i, count = list_bits(&moves, bits)
    build_graph(graph, &state.layout, &state.board)
    cdef Sizes sizes = Sizes(graph.node_count, graph.link_count, graph.cell_count, count, -1)
    for i in range(count):
        inputs[i] = move_inputs(&state.layout, &state.board, bits[i])
        if bits[i] == best:
            sizes.best = i
    return b"".join([
        (<char*>&sizes)[:sizeof(Sizes)],
        (<char*>graph.nodes)[:sizes.nodes * sizeof(Node)],
        (<char*>graph.cells)[:sizes.cells * sizeof(CellInputs)],
        (<char*>inputs)[:sizes.moves * sizeof(MoveInputs)],
        (<char*>graph.links)[:sizes.links * sizeof(Link)],
    ])


def list_combinations():
    """Each combination's four shapes and its threat."""
    cdef const Quad* quads = combination_table()
    cdef const Profile* profiles = profile_table()
    return [
        ([shape_in(quads[i], rank) for rank in range(DIRECTIONS)], threat_of(profiles[quads[i]]))
        for i in range(COMBINATIONS)
    ]


# A game that the package does not know.

cdef int UNKNOWN_GAME = 7  # No GameName has this number.
cdef dict unknown_rulesets = {}


def as_unknown_game(Game board not None, int guarantees):
    """Return a freestyle position as one of a new game, which gives only these guarantees."""
    cdef Game copied = board.copy()
    cdef Ruleset made = Ruleset.__new__(Ruleset)
    cdef Rules* rules = &made.rules
    made.game, made.title = "unknown", "an unknown game"
    rules[0] = board.pos.rules[0]
    rules.game, rules.owner = <GameName>UNKNOWN_GAME, <PyObject*>made
    rules.guarantees = guarantees & (POSITIONAL_GAME | GOMOKU_GAME)
    rules.wins_in_one_word &= gives(rules, LONG_RUNS_WIN)
    rules.key = extended(rules.key, UNKNOWN_GAME)
    made = unknown_rulesets.setdefault((board._rules, rules.guarantees), made)
    copied.pos.rules = &made.rules
    return copied
