"""The full-width search: can the attacker force a win, within a deadline?

Where a run can be too long or a move can be forbidden, a stone may harm its owner, and to have to
move may lose. So this search never lets a side pass, never takes one move for better than another,
and has no zones. It tries every legal move, or the forced ones, with only these cuts:

- Too slow: the attacker has no window that the moves left could fill.
- No move to spare: every such window needs all of those moves, so the next must go into one.
- Potential: the defender can block every such window, by the theorem of Erdős and Selfridge.
- Inert cells: those that can never matter are all alike, so one of them stands for the rest.

Each has its reason beside its code.
"""

cimport cython
from libc.stdint cimport int16_t, int64_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from ..base.bitboard cimport (
    MAX_BITS,
    NO_BIT,
    Bit,
    Bitboard,
    add_bit,
    clear_bits,
    keep_only,
    take_bit,
)
from ..base.hashing cimport Key, extended, mix, toggled
from ..base.limits cimport Limits, Meter, spend_node
from ..base.sets cimport without
from ..base.table cimport FULL_WIDTH_KEYS, Entry, Table, TableMemory, probe, store
from ..game.geometry cimport DIRECTIONS, MAX_CELLS
from ..game.position cimport Position, Side, empty_bits, is_finished
from ..game.renju cimport RESTRICTED
from ..game.rules cimport GOMOKU_GAME, require
from ..game.runs cimport run_beyond
from ..game.snapshot cimport Snapshot
from ..tactics.forcing cimport (
    CANNOT_BLOCK,
    CAN_DOUBLE_FOUR,
    CAN_WIN,
    STALEMATED,
    UNFORCED,
    Forcing,
    drop_forbidden,
    forced_move,
    forced_moves,
    forcing_of,
)
from ..tactics.patterns cimport MAX_PLY, Patterns, load_patterns, make, threat_at, unmake
from ..tactics.ranking cimport Ranking, bit_of, ranked, take_best
from .survey cimport (
    SURE_POTENTIAL,
    Survey,
    Window,
    bit_in,
    filter_windows,
    survey_board,
    turns_left,
)

from ..base.outcome import Outcome

NEEDS = <int>GOMOKU_GAME
CUTS = ("too slow", "no move to spare", "potential", "inert cells")

cdef enum:
    TOO_SLOW
    NO_MOVE_TO_SPARE
    POTENTIAL
    INERT_CELLS
    CUT_COUNT

cdef enum:
    LONGEST_DEADLINE = MAX_PLY // 2 - 1  # So that a search stays within the patterns' plies.
    NODES_PER_BATCH = 64
    MAX_WORK = (1 << 22) - 1             # In a table entry's priority,
    WORK_SHIFT = 9                       # which is scaled as the other provers' is.
    # For the order of the moves.
    BEST_WINDOW_WEIGHT = 1024
    THREAT_WEIGHT = 16
    HINT_WEIGHT = 1 << 20
    THREAD_NOISE = 256

cdef enum Result:
    # In the attacker's order of preference.
    HOLDS_FOR_GOOD
    HOLDS_IN_TIME  # Until the deadline. What comes after it is not known.
    ATTACKER_WINS

cdef struct StoredResult:
    int16_t result
    int16_t deadline
    int16_t move  # With which the mover succeeds, or NO_BIT.

cdef union PackedResult:
    StoredResult stored
    uint64_t data

cdef struct Frame:
    # One node on the path.
    Survey survey
    Bit move  # As in a StoredResult. NO_BIT also stands for "any".
    Ranking ranking

cdef struct FullWidth:
    Table* table
    Meter meter
    Side attacker
    Key salt
    int thread
    int64_t nodes
    int64_t fired[CUT_COUNT]
    Survey whole_board
    Frame frames[MAX_PLY + 1]  # From here on nothing is cleared, so that pages stay untouched.
    Patterns board
    Window windows[(MAX_PLY + 2) * DIRECTIONS * MAX_CELLS]


cdef Result search_node(FullWidth* search, const Survey* parent, int deadline) noexcept nogil:
    """Whether the attacker wins within `deadline` moves. It means nothing if the slice ends."""
    cdef Patterns* board = &search.board
    cdef Frame* frame = &search.frames[board.ply]
    cdef bint attacking = board.pos.side == search.attacker
    cdef int64_t entered = search.nodes
    cdef Key key = toggled(board.key, search.salt)
    cdef PackedResult known
    cdef Entry entry
    if not spend_node(&search.meter):
        return HOLDS_IN_TIME
    search.nodes += 1
    frame.move, deadline = NO_BIT, min(deadline, turns_left(&board.pos, search.attacker))
    filter_windows(&frame.survey, parent, &board.pos, search.attacker, deadline)
    cdef Result held = HOLDS_IN_TIME if frame.survey.is_cut_short else HOLDS_FOR_GOOD

    # 1. Too slow. Every winning run includes a window that is not blocked.
    if frame.survey.count == 0:
        search.fired[TOO_SLOW] += 1
        return held

    # 2. Forced moves. With a window in time, the attacker has one move left if a cell wins at once,
    # and otherwise two, so the wins that `forcing_of` sees are in time too.
    cdef Forcing forcing = forcing_of(board)
    if forcing == STALEMATED:
        return HOLDS_FOR_GOOD
    if forcing == CAN_WIN or forcing == CAN_DOUBLE_FOUR:
        frame.move = forced_move(board, forcing)
        return ATTACKER_WINS if attacking else HOLDS_FOR_GOOD
    if forcing == CANNOT_BLOCK:
        return HOLDS_FOR_GOOD if attacking else ATTACKER_WINS

    # 3. Potential. A defender who always takes the cell of most potential keeps the sum from
    # growing past twice what it is now, so below a half no window gets full. That asks nothing of
    # the defender's own runs. But the defender must be free to take any cell.
    if attacking and 2 * frame.survey.potential < SURE_POTENTIAL:
        if not (board.pos.rules.has_forbidden and search.attacker != RESTRICTED):
            search.fired[POTENTIAL] += 1
            return held

    # 4. The table.
    if probe(search.table, key, &entry):
        known.data = entry.data
        frame.move = known.stored.move
        if settles(known.stored, deadline):
            return <Result>known.stored.result

    # 5. The moves.
    cdef Result result = search_moves(search, frame, forcing, deadline)
    if not search.meter.stopped:
        known.data = 0
        known.stored = StoredResult(result, deadline, frame.move)
        store(
            search.table, &search.meter, key, known.data,
            min(search.nodes - entered, MAX_WORK) << WORK_SHIFT,
        )
    return result


cdef inline bint settles(StoredResult stored, int deadline) noexcept nogil:
    if stored.result == ATTACKER_WINS:
        return stored.deadline <= deadline
    return stored.result == HOLDS_FOR_GOOD or stored.deadline >= deadline


cdef Result search_moves(
    FullWidth* search, Frame* frame, Forcing forcing, int deadline
) noexcept nogil:
    """`frame.move` comes in as a hint, and goes out as the move that succeeds, or NO_BIT."""
    cdef Patterns* board = &search.board
    cdef bint attacking = board.pos.side == search.attacker
    cdef Bitboard moves = (
        empty_bits(&board.pos) if forcing == UNFORCED else forced_moves(board, forcing)
    )
    cdef Result result, best = HOLDS_FOR_GOOD if attacking else ATTACKER_WINS
    cdef Bit bit
    if attacking and frame.survey.fewest_gaps == deadline:
        # No move to spare: after any other move, every window is too slow.
        search.fired[NO_MOVE_TO_SPARE] += 1
        keep_on_windows(&moves, &frame.survey, board.pos.rules.k)
        if deadline < turns_left(&board.pos, search.attacker):
            best = HOLDS_IN_TIME
    drop_forbidden(&moves, board)
    rank_moves(search, frame, moves)
    frame.move = NO_BIT
    while frame.ranking.count:
        bit = bit_of(take_best(&frame.ranking))
        make(board, bit)
        result = search_node(search, &frame.survey, deadline - attacking)
        unmake(board)
        if search.meter.stopped:
            break
        if (result == ATTACKER_WINS) == attacking:
            frame.move = bit
            return result
        best = max(best, result)
    return best


cdef void keep_on_windows(Bitboard* moves, const Survey* survey, int k) noexcept nogil:
    cdef Bitboard covered
    cdef int i, place
    clear_bits(&covered)
    for i in range(survey.count):
        for place in range(k):
            add_bit(&covered, bit_in(survey.windows[i], place))
    keep_only(moves, &covered)


cdef bint is_inert(const Patterns* board, Bit bit) noexcept nogil:
    """Whether neither side has room for k in a row through an empty cell.

    Then no stone on it can be part of a winning run, make one too long, or block one. Nor can it
    help forbid a move, which also takes five cells in a row without O. All that lasts, so a move
    there only passes the turn, and leaves one inert cell fewer. It does not matter which.
    """
    cdef const Position* pos = &board.pos
    cdef Bitboard room
    cdef int direction, step, length
    cdef Side side
    if board.quads[bit] != 0:  # It lies in a window. Without one, it may still spoil a run.
        return False
    for side in range(2):
        room = without(pos.geometry.board, pos.stones[side ^ 1])
        for direction in range(DIRECTIONS):
            step = pos.geometry.steps[direction]
            length = run_beyond(pos.geometry, room.words, bit, step) + 1
            if length + run_beyond(pos.geometry, room.words, bit, -step) >= pos.rules.k:
                return False
    return True


cdef void rank_moves(FullWidth* search, Frame* frame, Bitboard moves) noexcept nogil:
    """List the moves, with one for all the inert cells. The attacker's best windows weigh most."""
    cdef const Patterns* board = &search.board
    cdef const Survey* survey = &frame.survey
    cdef Ranking* ranking = &frame.ranking
    cdef int weights[MAX_BITS]
    cdef int i, place, weight
    cdef bint has_inert = False
    cdef Bit bit
    memset(weights, 0, sizeof(weights))
    for i in range(survey.count):
        weight = BEST_WINDOW_WEIGHT >> (survey.windows[i].gaps - survey.fewest_gaps)
        for place in range(board.pos.rules.k):
            weights[bit_in(survey.windows[i], place)] += weight
    ranking.count = 0
    while (bit := take_bit(&moves)) >= 0:
        if is_inert(board, bit):
            if has_inert:
                search.fired[INERT_CELLS] += 1
                continue
            has_inert = True
        weight = weights[bit] + THREAT_WEIGHT * threat_at(board, search.attacker ^ 1, bit)
        if search.thread:  # Each helper has an order of its own, so that the threads spread out.
            weight += mix(board.key.low + MAX_BITS * search.thread + bit) % THREAD_NOISE
        ranking.moves[ranking.count] = ranked(bit, weight + HINT_WEIGHT * (bit == frame.move))
        ranking.count += 1


@cython.final
cdef class FullWidthSearch:
    """One thread's search for a win by the side to move, or with `by_mover` false, the other.

    With a `deadline`, the win may take only that many moves. It can be run in several slices.
    """

    cdef FullWidth* search
    cdef TableMemory memory
    cdef int deadline  # That of the question.
    cdef int horizon   # That of the next search.
    cdef Result result
    cdef bint is_settled

    def __cinit__(
        self, Snapshot game not None, bint by_mover, TableMemory memory not None, deadline=None
    ):
        require(game.pos.rules, NEEDS, "the full-width search")
        if is_finished(&game.pos):
            raise ValueError("the game is over")
        cdef FullWidth* search = <FullWidth*>malloc(sizeof(FullWidth))
        if search == NULL:
            raise MemoryError
        self.search, self.memory = search, memory
        memset(search, 0, <char*>search.frames - <char*>search)
        search.table, search.attacker = &memory.table, game.pos.side ^ (not by_mover)
        search.salt = extended(game.pos.rules.key, FULL_WIDTH_KEYS + search.attacker)
        load_patterns(&search.board, game)
        survey_board(&search.whole_board, search.windows, &game.pos, search.attacker)
        self.deadline = turns_left(&game.pos, search.attacker)
        if deadline is not None:
            self.deadline = max(0, min(deadline, self.deadline))
        # On an open board a search without a horizon would get lost in its first line.
        self.horizon = self.deadline if self.deadline <= LONGEST_DEADLINE else 1

    def __dealloc__(self):
        free(self.search)

    def run(self, Limits limits not None, int thread=0):
        """Search until the attacker's win is proven or disproven, or the slice ends."""
        cdef FullWidth* search = self.search
        if not self.is_settled:
            search.thread = thread
            limits.open_meter(&search.meter, NODES_PER_BATCH, thread == 0)
            with nogil:
                self.deepen()
            limits.close_meter(&search.meter)
        if not self.is_settled:
            return Outcome.PAUSED
        return Outcome.PROVEN if self.result == ATTACKER_WINS else Outcome.DISPROVEN

    cdef void deepen(self) noexcept nogil:
        """A question that is still open at the longest horizon goes on until a limit ends it."""
        while not self.is_settled:
            self.result = search_node(self.search, &self.search.whole_board, self.horizon)
            if self.search.meter.stopped:
                return
            self.is_settled = self.result != HOLDS_IN_TIME or self.horizon == self.deadline
            self.horizon = min(self.horizon + 1, LONGEST_DEADLINE)

    @property
    def move(self):
        """The cell with which the mover succeeds; None if there is none, or if any will do."""
        cdef Bit bit = self.search.frames[0].move if self.is_settled else NO_BIT
        return None if bit == NO_BIT else self.search.board.pos.geometry.cell_of[bit]

    @property
    def width(self):
        """How many empty cells are not inert."""
        cdef Bitboard empty = empty_bits(&self.search.board.pos)
        cdef int count = 0
        cdef Bit bit
        while (bit := take_bit(&empty)) >= 0:
            count += not is_inert(&self.search.board, bit)
        return count

    @property
    def fired(self):
        """How often each of CUTS has applied."""
        return dict(zip(CUTS, self.search.fired))
