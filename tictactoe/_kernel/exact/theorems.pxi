# The rules that settle a node without search, or cut its moves. Each says why it is sound.
# They read the surveys, so they run only while the node is being examined.


cdef bint wins_by_fork(Worker* worker, Frame* frame) noexcept nogil:
    """Two winning cells cannot both be blocked. The other side must have no win at once."""
    cdef Cells wins, forks = worker.surveys[frame.mover].forks
    while some(forks):
        frame.move = take_bit(&forks)
        wins = partners(worker, frame, frame.mover, frame.move)
        if several(wins):
            frame.zone = plus(wins, frame.move)
            secure(worker, frame, frame.mover ^ 1, 2)
            note(worker, FORKS)
            return True
    return False


cdef void answer_forks(Worker* worker, Frame* frame) noexcept nogil:
    """A move that leaves a fork whole, and threatens nothing itself, loses to that fork."""
    cdef Cells fork, answers = frame.untried, forks = worker.surveys[frame.mover ^ 1].forks
    cdef Bit cell
    while some(forks):
        cell = take_bit(&forks)
        fork = plus(partners(worker, frame, frame.mover ^ 1, cell), cell)
        if size(fork) > 2:
            frame.zone = either(frame.zone, fork)
            answers = both(answers, fork if size(fork) == 3 else plus(NO_CELLS, cell))
    if some(frame.zone):
        frame.untried = either(answers, worker.surveys[frame.mover].halves)
        secure(worker, frame, frame.mover, 3)
        note(worker, FORKS)


cdef bint remove_twins(Worker* worker, Frame* frame) noexcept nogil:
    """Drop the attacker's lines through two cells that lie on just the same lines.

    The defender answers one twin with the other. No other line of either side passes through
    them, so that exchange changes nothing else.
    """
    cdef Survey* survey = &worker.surveys[ATTACKER]
    cdef Cells more_than[TWIN_LINES + 1]  # The cells on more than so many lines.
    cdef Cells shared, twins, paired = NO_CELLS
    cdef int i, j, kept = 0, count = frame.counts[ATTACKER]
    for j in range(TWIN_LINES + 1):
        more_than[j] = worker.surveys[DEFENDER].cells
    for i in range(count):
        for j in range(TWIN_LINES, 0, -1):
            more_than[j] = either(more_than[j], both(more_than[j - 1], survey.gaps[i]))
        more_than[0] = either(more_than[0], survey.gaps[i])
    i = 0
    while i < count:
        shared = survey.gaps[i]
        for j in range(i, min(i + TWIN_LINES, count)):
            shared = both(shared, survey.gaps[j])
            twins = without(shared, more_than[j - i + 1])
            if several(twins):
                paired = plus(paired, take_bit(&twins))
                paired = plus(paired, take_bit(&twins))
                i = j
                break
        else:
            survey.gaps[kept] = survey.gaps[i]
            frame.lines[ATTACKER][kept] = frame.lines[ATTACKER][i]
            kept += 1
        i += 1
    if kept == count:
        return False
    frame.paired, frame.counts[ATTACKER] = either(frame.paired, paired), kept
    sum_up(worker, frame, ATTACKER)
    note(worker, TWINS)
    return True


cdef bint potential_is_low(Worker* worker, Frame* frame) noexcept nogil:
    """Erdős and Selfridge: let each of the attacker's lines weigh 2 ** -gaps, so a full one 1.

    A defender who takes the heaviest cell removes as much as the attacker can then add. So a sum
    under 1 at the defender's turn stays so. An attacker to move first adds the heaviest cell.
    """
    cdef const Survey* survey = &worker.surveys[ATTACKER]
    cdef Cells cells
    cdef int i, heaviest = 0, total = 0
    cdef Bit cell
    for i in range(frame.counts[ATTACKER]):
        total += ONE >> survey.sizes[i]
    if total >= ONE:
        return False
    memset(frame.weights, 0, worker.setting.width * sizeof(int))
    for i in range(frame.counts[ATTACKER]):
        cells = survey.gaps[i]
        while some(cells):
            cell = take_bit(&cells)
            frame.weights[cell] += ONE >> survey.sizes[i]
            if frame.weights[cell] > heaviest:
                heaviest, frame.move = frame.weights[cell], cell
    return frame.mover == DEFENDER or total + heaviest < ONE


cdef bint falls_apart(Worker* worker, Frame* frame) noexcept nogil:
    """Whether the attacker's lines form parts that share no cell; `untried` gets one of them.

    With the attacker to move and no lines of the defender's, the defender answers in the part that
    was played in, and so holds if each part holds. A win in one part is a win in the whole.
    """
    cdef const Survey* survey = &worker.surveys[ATTACKER]
    cdef Cells before = NO_CELLS, part = survey.gaps[0]
    cdef int i
    while not within(part, before):
        before = part
        for i in range(frame.counts[ATTACKER]):
            part = either(part, only_if(some(both(part, survey.gaps[i])), survey.gaps[i]))
        if within(survey.cells, part):
            return False
    frame.untried = part
    return True


cdef void weigh_cells(Worker* worker, Frame* frame) noexcept nogil:
    """Fill `weights`, which only order the moves, and `common`."""
    cdef const Survey* survey
    cdef Cells line, cells = either(worker.surveys[ATTACKER].cells, worker.surveys[DEFENDER].cells)
    cdef int i, role, weight
    cdef Bit cell
    while some(cells):
        cell = take_bit(&cells)
        frame.weights[cell], worker.common[cell] = worker.setting.centrality[cell], ALL_CELLS
    for role in range(2):
        survey = &worker.surveys[role]
        for i in range(frame.counts[role]):
            cells = line = survey.gaps[i]
            weight = WORTH[frame.mover][role][survey.sizes[i]]
            while some(cells):
                cell = take_bit(&cells)
                frame.weights[cell] += weight
                worker.common[cell] = both(worker.common[cell], line)


cdef bint has_free_threat(Worker* worker, Frame* frame) noexcept nogil:
    """Find an attacker's line of two gaps, one of which is on no other line, to play the other.

    The block then costs the attacker nothing and gives the defender nothing. If the defender holds
    after that exchange, the defender holds before it too, by pairing the two cells.
    """
    cdef const Survey* survey = &worker.surveys[ATTACKER]
    cdef Cells line, lonely = without(survey.halves, worker.surveys[DEFENDER].cells)
    cdef Bit cell
    while some(lonely):
        cell = take_bit(&lonely)
        # Every line through `cell` holds the whole of this one, so it is this one, or idle.
        line = worker.common[cell]
        if several(line):
            frame.move, frame.zone = first(minus(line, cell)), line
            return True
    return False


cdef void find_dominated(Worker* worker, Frame* frame, Cells live) noexcept nogil:
    """A cell is no better than another that lies on all of its lines, those of both sides.

    Swapping the two cells turns any strategy that starts with the first into one that starts
    with the second. Of cells on just the same lines, the lowest stays.
    """
    cdef Cells others
    cdef Bit cell, other
    while some(live):
        cell = take_bit(&live)
        others = minus(worker.common[cell], cell)
        while some(others):
            other = take_bit(&others)
            if other < cell or not has_bit(&worker.common[other], cell):
                add_bit(&frame.dominated, cell)
                frame.dominators[cell] = other
                note(worker, DOMINATION)
                break


cdef void add_dominators(Frame* frame) noexcept nogil:
    """The swap that stands in for a dominated move needs the better cell to be empty."""
    cdef Cells skipped = frame.untried
    cdef Bit cell
    while some(skipped):
        cell = take_bit(&skipped)
        while has_bit(&frame.dominated, cell):
            cell = frame.dominators[cell]
        add_bit(&frame.zone, cell)


cdef void rule_out(Worker* worker, Frame* frame, Cells zone) noexcept nogil:
    """The move being tried has failed, to a proof with this zone.

    That proof survives the mover having every cell outside its zone, so it refutes every move
    there. Where the node is its own mirror image, the proof's image refutes as many again.
    """
    cdef Cells spared = minus(frame.empty, frame.move)
    cdef int symmetry
    frame.zone = either(frame.zone, zone)
    if uses(worker, ZONES) and frame.deadline == NO_DEADLINE:
        if not within(both(spared, frame.untried), zone):
            note(worker, ZONES)
        spared = zone
    frame.untried = both(frame.untried, spared)
    for symmetry in range(worker.setting.symmetries if frame.symmetries else 0):
        if frame.symmetries >> symmetry & 1:
            frame.untried = without(
                frame.untried, image_of(worker, symmetry, without(frame.empty, spared))
            )
            frame.zone = either(frame.zone, both(frame.empty, image_of(worker, symmetry, zone)))
            note(worker, SYMMETRY)
