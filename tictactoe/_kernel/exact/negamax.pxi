# The exact search: negamax with a null window, so alpha-beta on a question of yes or no.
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
    Question,
    Setting,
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


cdef int examine(Worker* worker, Frame* frame) noexcept nogil:
    """Settle a node by the rules, or else prepare its moves and return OPEN."""
    cdef int mover = frame.mover
    cdef const Survey* own = &worker.surveys[mover]
    cdef const Survey* other = &worker.surveys[mover ^ 1]
    frame.zone, frame.move, frame.keyed = NO_CELLS, NO_BIT, False
    frame.busy, frame.cutoff = NULL, NO_CUTOFF
    survey_lines(worker, frame, ATTACKER)
    if frame.counts[ATTACKER] == 0:
        return DEFENDER
    survey_lines(worker, frame, DEFENDER)

    # 1. A win at once comes before any block.
    if some(own.wins):
        frame.move = first(own.wins)
        add_bit(&frame.zone, frame.move)
        secure(worker, frame, mover ^ 1, 1)
        return mover
    if some(other.wins):
        frame.kind, frame.move, frame.zone = FORCED, first(other.wins), other.wins
        if not several(other.wins):
            return OPEN
        secure(worker, frame, mover, 2)
        return mover ^ 1
    if uses(worker, FORKS):
        if wins_by_fork(worker, frame):
            return mover
        frame.move = NO_BIT
        # A win in two moves, without a win in one, is a fork.
        if mover == ATTACKER and frame.deadline == 2 and uses(worker, DEADLINE):
            note(worker, DEADLINE)
            return DEFENDER

    # 2. Proofs that the attacker cannot fill a line.
    while uses(worker, TWINS) and remove_twins(worker, frame):
        if frame.counts[ATTACKER] == 0:
            return DEFENDER
    return look_deeper(worker, frame)


cdef int look_deeper(Worker* worker, Frame* frame) noexcept nogil:
    cdef Cells live = either(worker.surveys[ATTACKER].cells, worker.surveys[DEFENDER].cells)
    cdef bint root = frame == worker.frames  # It must name a move, which the table cannot.
    cdef bint attacking = frame.mover == ATTACKER
    cdef bint timeless = frame.deadline == NO_DEADLINE
    cdef int outcome = OPEN
    identify(worker, frame)
    if not root and uses(worker, TABLE):
        outcome = recall(worker, frame)
        if outcome >= 0:
            return outcome
    frame.keyed, frame.entered = True, worker.nodes
    if attacking and outcome != UNPAIRED and uses(worker, PAIRING):
        if find_pairing(worker, frame.counts[ATTACKER], preferred_cells(worker, frame)):
            frame.zone = worker.pairing.taken
            note(worker, PAIRING)
            return DEFENDER
        if worker.meter.stopped:
            return OPEN
        if worker.pairing.steps > STEPS_PER_NODE and uses(worker, TABLE):
            store(worker.table, &worker.meter, frame.key, 0, 1)
    if uses(worker, POTENTIAL) and potential_is_low(worker, frame):
        frame.zone = worker.surveys[ATTACKER].cells
        note(worker, POTENTIAL)
        return DEFENDER

    # 3. The moves.
    if attacking and not root and frame.counts[DEFENDER] == 0 and uses(worker, PARTS):
        if falls_apart(worker, frame):
            frame.kind = FIRST_PART
            note(worker, PARTS)
            return OPEN
    weigh_cells(worker, frame)
    if attacking and timeless and uses(worker, FREE_THREAT) and has_free_threat(worker, frame):
        frame.kind = FREE
        note(worker, FREE_THREAT)
        return OPEN
    frame.kind, frame.untried, frame.tried = CHOICE, live, False
    frame.dominated = frame.deferred = frame.postponed = NO_CELLS
    frame.allowance = 1
    if uses(worker, FORKS):
        answer_forks(worker, frame)
    if uses(worker, DOMINATION):
        find_dominated(worker, frame, live)
    return choose_move(worker, frame)


cdef inline Cells preferred_cells(const Worker* worker, const Frame* frame) noexcept nogil:
    """Pairs that avoid the attacker's untried moves further up refute more of them."""
    while frame != worker.frames:
        frame -= 1
        if frame.kind == CHOICE and frame.mover == ATTACKER:
            return either(without(frame.empty, frame.untried), frame.dominated)
    return NO_CELLS


cdef int choose_move(Worker* worker, Frame* frame) noexcept nogil:
    """Set the next move and its allowance. With no move left, the mover fails.

    Proofs of a draw differ in size by orders of magnitude, so the defender's heaviest moves are
    tried in rounds, each for more nodes. The table keeps what an abandoned try has settled.
    """
    cdef Cells left = without(frame.untried, frame.dominated)
    cdef int rank = size(both(left, frame.postponed))
    cdef int64_t allowance = frame.allowance >> min(62, ALLOWANCE_SHIFT * rank)
    cdef bint glancing = frame.allowance == 1
    if not some(left):
        add_dominators(frame)
        return frame.mover ^ 1
    if within(left, frame.postponed) or (rank >= GLANCES if glancing else allowance < 2):
        allowance = min(frame.allowance, NO_CUTOFF >> 16) * ALLOWANCE_GROWTH
        allowance = frame.allowance = max(allowance, FIRST_ALLOWANCE)
        frame.postponed = NO_CELLS
    frame.cutoff = NO_CUTOFF
    if frame.mover == DEFENDER and several(left):
        frame.cutoff = worker.nodes + max(allowance, 1)
    pick_heaviest(worker, frame, without(left, frame.postponed))
    return OPEN


cdef int64_t* busy_counter(const Worker* worker, const Frame* frame) noexcept nogil:
    """Moves that are each other's mirror images share one."""
    cdef int symmetry, least = frame.move
    for symmetry in range(worker.setting.symmetries):
        if frame.symmetries >> symmetry & 1:
            least = min(least, worker.setting.images[symmetry][frame.move])
    return &worker.setting.busy[(frame.key.low + 97 * least) % BUSY_SLOTS]


cdef void pick_heaviest(Worker* worker, Frame* frame, Cells left) noexcept nogil:
    """Moves that another thread is on come last."""
    cdef Cells cells
    cdef int best
    cdef bint together
    while True:
        cells = without(left, frame.deferred) if not within(left, frame.deferred) else left
        best = 0
        while some(cells):
            frame.move = take_bit(&cells)
            best = max(best, min(frame.weights[frame.move], 2 * ONE) << 9 | 511 - frame.move)
        frame.move = 511 - (best & 511)
        if worker.setting.busy == NULL:
            return
        frame.busy = busy_counter(worker, frame)
        # A defence often holds, so the threads stay together until one has failed in a search.
        together = frame.mover == DEFENDER and not frame.tried
        if together or has_bit(&frame.deferred, frame.move) or not atomic_read(frame.busy):
            atomic_add(frame.busy, 1)
            return
        add_bit(&frame.deferred, frame.move)


cdef inline void leave_move(Frame* frame) noexcept nogil:
    if frame.busy != NULL:
        atomic_add(frame.busy, -1)
        frame.busy = NULL


cdef int absorb(Worker* worker, Frame* frame, int outcome) noexcept nogil:
    """Take in a child's outcome. Returns this node's, or OPEN with the next child chosen."""
    cdef Cells zone = (frame + 1).zone
    leave_move(frame)
    if frame.kind == FIRST_PART or frame.kind == LAST_PART:
        frame.zone = zone if outcome == ATTACKER else either(frame.zone, zone)
        if outcome == ATTACKER or frame.kind == LAST_PART:
            return outcome
        frame.kind, frame.untried = LAST_PART, without(frame.empty, frame.untried)
        return OPEN
    if outcome == frame.mover:
        frame.zone = plus(zone, frame.move)
        return outcome
    if frame.kind == CHOICE:
        rule_out(worker, frame, zone)
        frame.tried |= frame.allowance > 1
        return choose_move(worker, frame)
    frame.zone = either(frame.zone, zone)
    if frame.kind == FORCED:
        secure(worker, frame, frame.mover, 2)  # Or else extra stones would win before the block.
    return outcome


cdef int recall(Worker* worker, Frame* frame) noexcept nogil:
    """An entry's data is its zone's first word; its worth is twice the work, plus the outcome.

    A worth of 1 says only that a long search for a pairing has failed here.
    """
    cdef Entry entry
    if not probe(worker.table, frame.key, &entry):
        return OPEN
    if entry.worth == 1:
        return UNPAIRED
    frame.zone = frame.empty
    frame.zone.words[0] = entry.data
    note(worker, TABLE)
    return entry.worth & 1


cdef void remember(Worker* worker, const Frame* frame, int outcome) noexcept nogil:
    cdef int64_t work = min(worker.nodes - frame.entered + 1, 1 << 30)
    store(worker.table, &worker.meter, frame.key, frame.zone.words[0], 2 * work + outcome)


cdef int catch_up(Worker* worker) noexcept nogil:
    """Go back to the highest node that another thread has settled, and return its outcome."""
    cdef Frame* frame = worker.frames + 1
    cdef int outcome
    while frame < worker.frame:
        outcome = recall(worker, frame) if frame.keyed else OPEN
        if outcome >= 0:
            while worker.frame != frame:
                worker.frame -= 1
                leave_move(worker.frame)
            return outcome
        frame += 1
    return OPEN


cdef Frame* abandon(Worker* worker, Frame* frame) noexcept nogil:
    """Go back to the node whose move has used up its allowance, and choose another."""
    leave_move(frame)
    while worker.nodes >= frame.bound:
        frame -= 1
        leave_move(frame)
    add_bit(&frame.postponed, frame.move)
    choose_move(worker, frame)
    return frame


cdef int negamax(Worker* worker) noexcept nogil:
    """Search on from `worker.frame`. Returns the root's outcome, or OPEN at a limit."""
    cdef Frame* frame
    cdef int outcome
    while spend_node(&worker.meter):
        worker.nodes += 1
        outcome = OPEN
        if worker.setting.busy != NULL and worker.nodes % CATCH_UP_NODES == 0:
            outcome = catch_up(worker)
        frame = worker.frame
        if outcome == OPEN:
            outcome = examine(worker, frame)
            if outcome == OPEN and worker.meter.stopped:
                break  # The node is examined again in the next stint.
        while outcome != OPEN:
            if frame.keyed and uses(worker, TABLE):
                remember(worker, frame, outcome)
            if frame == worker.frames:
                return outcome
            if outcome == DEFENDER:
                frame.zone = either(frame.zone, frame.paired)
            frame -= 1
            outcome = absorb(worker, frame, outcome)
        if worker.nodes >= frame.bound:
            frame = abandon(worker, frame)
        (frame + 1).bound, (frame + 1).paired = min(frame.bound, frame.cutoff), NO_CELLS
        if frame.kind == FIRST_PART or frame.kind == LAST_PART:
            enter_part(worker, frame)
        else:
            play_move(worker, frame)
        worker.frame = frame + 1
    return OPEN


cdef void* carve(char** memory, size_t size) noexcept:
    memory[0] += size
    return memory[0] - size


@cython.final
cdef class Prover:
    """One thread's search for the answer to a question. It can be run in several stints."""

    cdef Worker* worker
    cdef Question question
    cdef TableMemory memory
    cdef int outcome

    def __cinit__(
        self, Question question not None, TableMemory memory not None, int rules=ALL_RULES
    ):
        cdef const Setting* setting = &question.setting
        if setting.width > WIDTH:
            raise ValueError(f"this search takes {WIDTH} cells, not {setting.width}")
        # Each level takes a cell, or splits some off.
        cdef size_t i, levels = setting.width + 2, lines = setting.counts[0] + setting.counts[1]
        cdef size_t steps = lines + PAIRING_STEPS
        cdef char* block = <char*>malloc(
            sizeof(Worker) + levels * sizeof(Frame) + steps * sizeof(Decision)
            + lines * (3 * sizeof(Cells) + (levels + 2) * sizeof(uint16_t) + 2)
        )
        if block == NULL:
            raise MemoryError
        cdef Worker* worker = <Worker*>carve(&block, sizeof(Worker))
        self.worker, self.question, self.memory, self.outcome = worker, question, memory, OPEN
        worker.setting, worker.table, worker.rules, worker.nodes = setting, &memory.table, rules, 0
        memset(worker.fired, 0, sizeof(worker.fired))
        cdef Frame* root = <Frame*>carve(&block, levels * sizeof(Frame))
        worker.frame = worker.frames = root
        worker.decisions = <Decision*>carve(&block, steps * sizeof(Decision))
        worker.windows = <Cells*>carve(&block, lines * sizeof(Cells))
        for i in range(2):
            worker.surveys[i].gaps = <Cells*>carve(&block, lines * sizeof(Cells))
        worker.loose = <uint16_t*>carve(&block, lines * sizeof(uint16_t))
        worker.anchors = <uint16_t*>carve(&block, lines * sizeof(uint16_t))
        root.lines[ATTACKER] = <uint16_t*>carve(&block, levels * lines * sizeof(uint16_t))
        for i in range(2):
            worker.surveys[i].sizes = <uint8_t*>carve(&block, lines)
            root.counts[i] = setting.counts[i]
        root.lines[DEFENDER] = root.lines[ATTACKER] + root.counts[ATTACKER]
        for i in range(lines):
            root.lines[ATTACKER][i] = i
            memcpy(&worker.windows[i], &setting.windows[i], sizeof(Cells))
        memcpy(&root.empty, &setting.empty, sizeof(Cells))
        root.mover, root.deadline = setting.mover, setting.deadline
        root.bound, root.paired = NO_CUTOFF, NO_CELLS

    def __dealloc__(self):
        free(self.worker)

    def run(self, Limits limits not None, int thread=0):
        """Return whether the attacker wins, or None if the stint ends first."""
        if self.outcome == OPEN:
            limits.open_meter(&self.worker.meter, 16 if WIDTH == 64 else 2, thread == 0)
            with nogil:
                self.outcome = negamax(self.worker)
            limits.close_meter(&self.worker.meter)
        return None if self.outcome == OPEN else self.outcome == ATTACKER

    @property
    def move(self):
        """The cell with which the mover gets their way; None if there is none, or any will do."""
        cdef const Frame* root = self.worker.frames
        if self.outcome != root.mover or root.move == NO_BIT:
            return None
        return self.worker.setting.cells[root.move]

    @property
    def fired(self):
        """How often each rule has applied, by the number of its bit."""
        return list(self.worker.fired)
