# A node of the exact search: the lines that each side can still fill, and their gaps.
#
# A stone never harms its owner, so nobody gains by passing. Cells on no line are therefore left
# out, and the lines and the turn alone decide the game.

cdef enum:
    OPEN = -1      # An outcome is this, or the role that gets its way: ATTACKER or DEFENDER.
    UNPAIRED = -2  # Open, and not worth another search for a pairing.
    ONE = 1 << 20  # Potentials are in these units, so that 2 ** -20 is still an integer.

cdef enum Kind:
    CHOICE      # The mover tries `untried`.
    FORCED      # The mover must block.
    FREE        # The attacker makes a threat that costs nothing.
    FIRST_PART  # The lines fall apart; the part on `untried` is searched, and then the rest.
    LAST_PART

cdef struct Frame:
    uint16_t* lines[2]   # By role: indices into the windows.
    int counts[2]
    Cells empty
    int mover
    int deadline
    Kind kind
    Key key
    bint keyed
    int64_t entered      # The prover's node count on arrival.
    Bit move             # Being tried, or the one that succeeded.
    int64_t* busy        # The counter that `move` has raised, or NULL.
    int symmetries       # Bit i: the setting's image i maps this node onto itself.
    bint tried           # Whether a move has failed in a search.
    Cells untried
    Cells dominated      # Not to be tried.
    Cells deferred       # Other threads are on these.
    Cells postponed      # These have had their allowance in this round.
    int64_t allowance    # In nodes, for the round's first move.
    int64_t cutoff       # The prover's node count at which `move` is postponed.
    int64_t bound        # The least cutoff of the nodes above.
    Cells paired         # Twins that were taken out.
    # The zone: whoever gets their way does so even if the other side is given every empty cell
    # outside it. It means nothing under a deadline.
    Cells zone
    int weights[WIDTH]
    short dominators[WIDTH]

cdef struct Survey:
    # One role's lines at the node being examined.
    Cells* gaps
    uint8_t* sizes
    Cells cells    # All the gaps.
    Cells covered  # All the windows, with the stones on them.
    Cells wins     # The gaps of lines with one.
    Cells halves   # The gaps of lines with two.
    Cells forks    # Cells on two of those. Unless the two are equal, each makes two winning cells.

cdef struct Pairing:
    # Each demand needs two cells of its own from those that it allows.
    int demands
    int steps
    Cells taken
    Cells preferred
    Cells allowed[MAX_DEMANDS]
    Cells held[MAX_DEMANDS]
    short holders[WIDTH]

cdef struct Decision:
    int line, option, demand
    Cells allowed  # By the demand, before.

cdef struct Worker:
    const Setting* setting
    Table* table
    Meter meter
    int rules
    int64_t fired[RULE_COUNT]
    int64_t nodes
    Cells* windows
    Frame* frames
    Frame* frame   # The next to be examined.
    Survey surveys[2]
    Cells common[WIDTH]  # By cell: the cells that all of its lines share.
    Pairing pairing
    Decision* decisions
    uint16_t* loose      # Scratch for the pairing: lines, and the demand before each.
    uint16_t* anchors

cdef Cells NO_CELLS, ALL_CELLS
clear_bits(&NO_CELLS)
fill_bits(&ALL_CELLS)


cdef inline bint uses(const Worker* worker, int rule) noexcept nogil:
    return worker.rules & rule


cdef inline void note(Worker* worker, int rule) noexcept nogil:
    worker.fired[lowest_bit(rule)] += 1


cdef inline void copy_lines(
    const Worker* worker, const Frame* frame, Frame* child, int role, Cells lost
) noexcept nogil:
    """Hand down a role's lines, but for those through `lost`. The attacker's must come first."""
    cdef const uint16_t* lines = frame.lines[role]
    cdef uint16_t* kept = (
        frame.lines[DEFENDER] + frame.counts[DEFENDER] if role == ATTACKER
        else child.lines[ATTACKER] + child.counts[ATTACKER]
    )
    cdef int i, count = 0
    for i in range(frame.counts[role]):
        kept[count] = lines[i]
        count += not some(both(worker.windows[lines[i]], lost))
    child.lines[role], child.counts[role] = kept, count


cdef void play_move(const Worker* worker, Frame* frame) noexcept nogil:
    cdef Cells stone = plus(NO_CELLS, frame.move)
    cdef Frame* child = frame + 1
    cdef int role
    for role in range(2):
        copy_lines(worker, frame, child, role, only_if(role != frame.mover, stone))
    child.empty = minus(frame.empty, frame.move)
    child.mover = frame.mover ^ 1
    child.deadline = frame.deadline - (frame.mover == ATTACKER and frame.deadline != NO_DEADLINE)


cdef void enter_part(const Worker* worker, Frame* frame) noexcept nogil:
    cdef Frame* child = frame + 1
    cdef int role
    for role in range(2):
        copy_lines(worker, frame, child, role, without(frame.empty, frame.untried))
    child.empty, child.mover, child.deadline = frame.empty, frame.mover, frame.deadline


cdef void survey_lines(Worker* worker, Frame* frame, int role) noexcept nogil:
    """Fill the role's survey, and drop the lines that cannot matter."""
    cdef Survey* survey = &worker.surveys[role]
    cdef uint16_t* lines = frame.lines[role]
    cdef Cells* gaps = survey.gaps
    cdef Cells line, empty = frame.empty
    cdef int i, count = 0, total = frame.counts[role]
    cdef bint subsuming = uses(worker, SUBSUMPTION)
    # A line that cannot be filled by the attacker's last move neither wins nor forces.
    cdef int turns = frame.deadline - (role == DEFENDER and frame.mover == ATTACKER)
    for i in range(total):
        line = both(worker.windows[lines[i]], empty)
        if turns < MAX_SIDE and size(line) > turns:
            continue
        # A line whose gaps include another's is never filled first, and is blocked with it.
        if subsuming and count:
            if within(gaps[count - 1], line):
                note(worker, SUBSUMPTION)
                continue
            while count and within(line, gaps[count - 1]):
                count -= 1
        gaps[count], lines[count] = line, lines[i]
        count += 1
    frame.counts[role] = count
    sum_up(worker, frame, role)


cdef void sum_up(Worker* worker, const Frame* frame, int role) noexcept nogil:
    cdef Survey* survey = &worker.surveys[role]
    cdef const uint16_t* lines = frame.lines[role]
    cdef Cells covered = NO_CELLS, wins = NO_CELLS, halves = NO_CELLS, forks = NO_CELLS, line, half
    cdef int i, gaps
    for i in range(frame.counts[role]):
        line = survey.gaps[i]
        gaps = size(line)
        survey.sizes[i] = gaps
        covered = either(covered, worker.windows[lines[i]])
        wins = either(wins, only_if(gaps == 1, line))
        half = only_if(gaps == 2, line)
        forks = either(forks, both(halves, half))
        halves = either(halves, half)
    survey.covered, survey.cells = covered, both(covered, frame.empty)
    survey.wins, survey.halves, survey.forks = wins, halves, forks


cdef Cells partners(const Worker* worker, const Frame* frame, int role, Bit cell) noexcept nogil:
    """The cells on which the role would win at once after playing `cell`."""
    cdef const Survey* survey = &worker.surveys[role]
    cdef Cells found = NO_CELLS
    cdef int i
    for i in range(frame.counts[role]):
        found = either(
            found, only_if((survey.sizes[i] == 2) & has_bit(&survey.gaps[i], cell), survey.gaps[i])
        )
    return minus(found, cell)


cdef void secure(const Worker* worker, Frame* frame, int role, int least) noexcept nogil:
    """Widen the zone until each of the role's lines has `least` gaps in it, or all that it has."""
    cdef Cells line, outside, zone = frame.zone
    cdef int i, _
    for i in range(frame.counts[role] if frame.deadline == NO_DEADLINE else 0):
        line = both(worker.windows[frame.lines[role][i]], frame.empty)
        outside = without(line, zone)
        for _ in range(min(least - size(both(line, zone)), size(outside))):
            zone = plus(zone, take_bit(&outside))
    frame.zone = zone


cdef Cells image_of(const Worker* worker, int symmetry, Cells cells) noexcept nogil:
    cdef Cells image = NO_CELLS
    while some(cells):
        image = plus(image, worker.setting.images[symmetry][take_bit(&cells)])
    return image


cdef void identify(Worker* worker, Frame* frame) noexcept nogil:
    """Set the key and the symmetries.

    A role's plane holds the live cells and its stones on live lines. The windows inside it are
    the role's lines, and some that were dropped as idle, so the planes stand for the node.
    """
    cdef const Setting* setting = worker.setting
    cdef Cells live = either(worker.surveys[ATTACKER].cells, worker.surveys[DEFENDER].cells)
    cdef Cells ours = either(live, worker.surveys[ATTACKER].covered)
    cdef Cells theirs = either(live, worker.surveys[DEFENDER].covered)
    cdef uint64_t state = frame.mover | (frame.counts[DEFENDER] == 0) << 1 | frame.deadline << 2
    cdef uint64_t high
    cdef int i
    if setting.exact:
        # 36 + 36 + 13 + 10 bits, through steps that can all be undone.
        high = theirs.words[0] >> 28 | state << 8 | <uint64_t>setting.shape << 18
        frame.key.low = mix((ours.words[0] | theirs.words[0] << EXACT_WIDTH) ^ mix(high))
        frame.key.high = high << 32
    else:
        frame.key = extended(setting.key, state)
        for i in range(word_count(&live)):
            frame.key = extended(extended(frame.key, ours.words[i]), theirs.words[i])
    frame.symmetries = 0
    if uses(worker, SYMMETRY) and frame - worker.frames < SYMMETRY_PLIES:
        for i in range(setting.symmetries):
            if within(image_of(worker, i, ours), ours):
                frame.symmetries |= within(image_of(worker, i, theirs), theirs) << i
