# The rules that settle a node without search, or cut its moves. Each says why it is sound.
# They read the surveys, so they run only while the node is being examined.


cdef bint wins_by_fork(Negamax* search, Node* node) noexcept nogil:
    """Two winning cells cannot both be blocked. The other side must have no win at once."""
    cdef Cells wins, forks = search.surveys[node.mover].forks
    while some(forks):
        node.move = take_bit(&forks)
        wins = partners(search, node, node.mover, node.move)
        if several(wins):
            node.zone = plus(wins, node.move)
            secure(search, node, node.mover ^ 1, 2)
            note(search, FORKS)
            return True
    return False


cdef void answer_forks(Negamax* search, Node* node) noexcept nogil:
    """A move that leaves a fork whole, and threatens nothing itself, loses to that fork."""
    cdef Cells fork, answers = node.untried, forks = search.surveys[node.mover ^ 1].forks
    cdef Bit cell
    while some(forks):
        cell = take_bit(&forks)
        fork = plus(partners(search, node, node.mover ^ 1, cell), cell)
        if size(fork) > 2:
            node.zone = either(node.zone, fork)
            answers = both(answers, fork if size(fork) == 3 else plus(NO_CELLS, cell))
    if some(node.zone):
        node.untried = either(answers, search.surveys[node.mover].halves)
        secure(search, node, node.mover, 3)
        note(search, FORKS)


cdef bint remove_twins(Negamax* search, Node* node) noexcept nogil:
    """Drop the attacker's lines through two cells that lie on just the same lines.

    The defender answers one twin with the other. No other line of either side passes through
    them, so that exchange changes nothing else.
    """
    cdef Survey* survey = &search.surveys[ATTACKER]
    cdef Cells more_than[TWIN_LINES + 1]  # The cells on more than so many lines.
    cdef Cells shared, twins, paired = NO_CELLS
    cdef int i, j, kept = 0, count = node.counts[ATTACKER]
    for j in range(TWIN_LINES + 1):
        more_than[j] = search.surveys[DEFENDER].cells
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
            node.lines[ATTACKER][kept] = node.lines[ATTACKER][i]
            kept += 1
        i += 1
    if kept == count:
        return False
    node.paired, node.counts[ATTACKER] = either(node.paired, paired), kept
    sum_up(search, node, ATTACKER)
    note(search, TWINS)
    return True


cdef bint potential_is_low(Negamax* search, Node* node) noexcept nogil:
    """Erdős and Selfridge: let each of the attacker's lines weigh 2 ** -gaps, so a full one 1.

    A defender who takes the heaviest cell removes as much as the attacker can then add. So a sum
    under 1 at the defender's turn stays so. An attacker to move first adds the heaviest cell.
    """
    cdef const Survey* survey = &search.surveys[ATTACKER]
    cdef Cells cells
    cdef int i, heaviest = 0, total = 0
    cdef Bit cell
    for i in range(node.counts[ATTACKER]):
        total += ONE >> survey.sizes[i]
    if total >= ONE:
        return False
    memset(node.weights, 0, search.graph.width * sizeof(int))
    for i in range(node.counts[ATTACKER]):
        cells = survey.gaps[i]
        while some(cells):
            cell = take_bit(&cells)
            node.weights[cell] += ONE >> survey.sizes[i]
            if node.weights[cell] > heaviest:
                heaviest, node.move = node.weights[cell], cell
    return node.mover == DEFENDER or total + heaviest < ONE


cdef bint falls_apart(Negamax* search, Node* node) noexcept nogil:
    """Whether the attacker's lines form parts that share no cell; `untried` gets one of them.

    With the attacker to move and no lines of the defender's, the defender answers in the part that
    was played in, and so holds if each part holds. A win in one part is a win in the whole.
    """
    cdef const Survey* survey = &search.surveys[ATTACKER]
    cdef Cells before = NO_CELLS, part = survey.gaps[0]
    cdef int i
    while not within(part, before):
        before = part
        for i in range(node.counts[ATTACKER]):
            part = either(part, only_if(some(both(part, survey.gaps[i])), survey.gaps[i]))
        if within(survey.cells, part):
            return False
    node.untried = part
    return True


cdef void weigh_cells(Negamax* search, Node* node) noexcept nogil:
    """Fill `weights`, which only order the moves, and `common`."""
    cdef const Survey* survey
    cdef Cells line, cells = either(search.surveys[ATTACKER].cells, search.surveys[DEFENDER].cells)
    cdef int i, role, weight
    cdef Bit cell
    while some(cells):
        cell = take_bit(&cells)
        node.weights[cell], search.common[cell] = search.graph.centrality[cell], ALL_CELLS
    for role in range(2):
        survey = &search.surveys[role]
        for i in range(node.counts[role]):
            cells = line = survey.gaps[i]
            weight = WORTH[node.mover][role][survey.sizes[i]]
            while some(cells):
                cell = take_bit(&cells)
                node.weights[cell] += weight
                search.common[cell] = both(search.common[cell], line)


cdef bint has_free_threat(Negamax* search, Node* node) noexcept nogil:
    """Find an attacker's line of two gaps, one of which is on no other line, to play the other.

    The block then costs the attacker nothing and gives the defender nothing. If the defender holds
    after that exchange, the defender holds before it too, by pairing the two cells.
    """
    cdef const Survey* survey = &search.surveys[ATTACKER]
    cdef Cells line, lonely = without(survey.halves, search.surveys[DEFENDER].cells)
    cdef Bit cell
    while some(lonely):
        cell = take_bit(&lonely)
        # Every line through `cell` holds the whole of this one, so it is this one, or idle.
        line = search.common[cell]
        if several(line):
            node.move, node.zone = first(minus(line, cell)), line
            return True
    return False


cdef void find_dominated(Negamax* search, Node* node, Cells live) noexcept nogil:
    """A cell is no better than another that lies on all of its lines, those of both sides.

    Swapping the two cells turns any strategy that starts with the first into one that starts
    with the second. Of cells on just the same lines, the lowest stays.
    """
    cdef Cells others
    cdef Bit cell, other
    while some(live):
        cell = take_bit(&live)
        others = minus(search.common[cell], cell)
        while some(others):
            other = take_bit(&others)
            if other < cell or not has_bit(&search.common[other], cell):
                add_bit(&node.dominated, cell)
                node.dominators[cell] = other
                note(search, DOMINATION)
                break


cdef void add_dominators(Node* node) noexcept nogil:
    """The swap that stands in for a dominated move needs the better cell to be empty."""
    cdef Cells skipped = node.untried
    cdef Bit cell
    while some(skipped):
        cell = take_bit(&skipped)
        while has_bit(&node.dominated, cell):
            cell = node.dominators[cell]
        add_bit(&node.zone, cell)


cdef void rule_out(Negamax* search, Node* node, Cells zone) noexcept nogil:
    """The move being tried has failed, to a proof with this zone.

    That proof survives the mover having every cell outside its zone, so it refutes every move
    there. Where the node is its own mirror image, the proof's image refutes as many again.
    """
    cdef Cells spared = minus(node.empty, node.move)
    cdef int symmetry
    node.zone = either(node.zone, zone)
    if uses(search, ZONES) and node.deadline == NO_DEADLINE:
        if not within(both(spared, node.untried), zone):
            note(search, ZONES)
        spared = zone
    node.untried = both(node.untried, spared)
    for symmetry in range(search.graph.symmetries if node.symmetries else 0):
        if node.symmetries >> symmetry & 1:
            node.untried = without(
                node.untried, image_of(search, symmetry, without(node.empty, spared))
            )
            node.zone = either(node.zone, both(node.empty, image_of(search, symmetry, zone)))
            note(search, SYMMETRY)
