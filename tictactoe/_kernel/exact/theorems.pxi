# The rules that settle a node without search, or cut its moves. Each says why it is sound.
#
# They read the surveys, so they run only while the node is being examined. All of them may assume
# that neither side can win at once. The last two also read `search.common`; see `weigh_cells`.
from libc.string cimport memset

from ..base.bitboard cimport add_bit
from .pruning cimport DOMINATION, FORKS, SYMMETRY, TWINS, ZONES
from .tuning cimport TWIN_LINES

cdef enum:
    # Potentials are scaled by this, so that even a line of MAX_SIDE gaps has a whole number.
    FULL_LINE = 1 << MAX_SIDE


cdef bint wins_by_fork(Negamax* search, Node* node) noexcept nogil:
    """Whether the mover has a fork, a move that makes two winning cells. `node.move` gets it.

    The opponent has no win at once, and can block only one of the two.
    """
    cdef Cells wins, forks = search.surveys[node.mover].forks
    while some(forks):
        node.move = take_bit(&forks)
        wins = wins_after(search, node, node.mover, node.move)
        if several(wins):  # Two lines with the very same gaps make only one.
            node.zone = plus(wins, node.move)
            keep_gaps(search, node, node.mover ^ 1, 2)
            count_firing(search, FORKS)
            if search.log != NULL:
                settle_by(search, node, log_fork(search, node, node.mover, node.move, wins))
            return True
    return False


cdef void answer_forks(Negamax* search, Node* node) noexcept nogil:
    """If the opponent has a fork, keep only the moves that stop it or that threaten to win.

    After any other move the opponent plays the fork and wins. A fork with two winning cells is
    stopped by taking its own cell or either of those. One with more is stopped only on its cell.
    """
    cdef Cells fork, stoppers = node.untried, forks = search.surveys[node.mover ^ 1].forks
    cdef Bit cell
    while some(forks):
        cell = take_bit(&forks)
        fork = plus(wins_after(search, node, node.mover ^ 1, cell), cell)
        if size(fork) >= 3:
            node.zone = either(node.zone, fork)
            stoppers = both(stoppers, fork if size(fork) == 3 else plus(NO_CELLS, cell))
            if search.log != NULL:
                answer_by_fork(search, node, cell, minus(fork, cell))
    if some(node.zone):
        node.untried = either(stoppers, search.surveys[node.mover].threats)
        keep_gaps(search, node, node.mover, 3)
        count_firing(search, FORKS)


cdef bint remove_twins(Negamax* search, Node* node) noexcept nogil:
    """Drop the attacker's lines through twins: two cells that lie on just the same lines.

    The defender can answer one twin with the other, so none of those lines is ever filled. No other
    line of either side passes through the twins, so that exchange changes nothing else. The game
    is therefore the same without them. Returns whether any line was dropped.

    Two cells share at most one track, so the lines through both are neighbours in the list. A cell
    lies on just the n lines from i to j if it is on each of them, and on no more than n in all.
    """
    cdef Survey* survey = &search.surveys[ATTACKER]
    cdef Cells more_than[TWIN_LINES + 1]  # The cells on more than n lines, or on a defender's.
    cdef Cells shared, twins, paired = NO_CELLS
    cdef Bit one, other
    cdef int i, j, n, kept = 0, count = node.counts[ATTACKER]
    for n in range(TWIN_LINES + 1):
        more_than[n] = search.surveys[DEFENDER].cells
    for i in range(count):
        for n in range(TWIN_LINES, 0, -1):
            more_than[n] = either(more_than[n], both(more_than[n - 1], survey.gaps[i]))
        more_than[0] = either(more_than[0], survey.gaps[i])
    i = 0
    while i < count:
        shared = survey.gaps[i]
        for j in range(i, min(i + TWIN_LINES, count)):
            shared = both(shared, survey.gaps[j])
            twins = without(shared, more_than[j - i + 1])
            if several(twins):
                one, other = take_bit(&twins), take_bit(&twins)
                paired = plus(plus(paired, one), other)
                search.partners[one], search.partners[other] = other, one
                i = j
                break
        else:
            survey.gaps[kept] = survey.gaps[i]
            node.lines[ATTACKER][kept] = node.lines[ATTACKER][i]
            kept += 1
        i += 1
    if kept == count:
        return False
    node.twins, node.counts[ATTACKER] = either(node.twins, paired), kept
    sum_up(search, node, ATTACKER)
    count_firing(search, TWINS)
    return True


cdef bint potential_is_low(Negamax* search, Node* node) noexcept nogil:
    """Whether the defender succeeds by the theorem of Erdős and Selfridge.

    Give each of the attacker's lines a potential of 2 ** -gaps, so that a full one has 1, and each
    cell the potential of the lines through it. The attacker's move adds its cell's potential to the
    total, and the defender's takes its cell's away. A defender who takes the highest cell, which
    `node.move` gets, therefore removes at least as much as the attacker can add next. So a total
    under 1 at the defender's turn stays under 1, and no line is ever filled. With the attacker to
    move, the total must still be under 1 after the highest cell's potential is added.
    """
    cdef const Survey* survey = &search.surveys[ATTACKER]
    cdef int* potentials = node.weights  # It is free until the moves are ordered.
    cdef Cells cells
    cdef int i, highest = 0, total = 0
    cdef Bit cell
    for i in range(node.counts[ATTACKER]):
        total += FULL_LINE >> survey.sizes[i]
    if total >= FULL_LINE:
        return False
    memset(potentials, 0, search.graph.width * sizeof(int))
    for i in range(node.counts[ATTACKER]):
        cells = survey.gaps[i]
        while some(cells):
            cell = take_bit(&cells)
            potentials[cell] += FULL_LINE >> survey.sizes[i]
            if potentials[cell] > highest:
                highest, node.move = potentials[cell], cell
    return node.mover == DEFENDER or total + highest < FULL_LINE


cdef bint falls_apart(Negamax* search, Node* node) noexcept nogil:
    """Whether the attacker's lines form two parts that share no cell. `untried` gets one part.

    The attacker must be to move, and the defender have no line. Then the attacker wins the whole
    just if there is a win in one part. For a win in a part needs no cell outside it, and nothing
    outside can force a reply. And if each part holds, the defender always answers in the part that
    the attacker has just played in, and so holds them both.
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


cdef bint has_free_threat(Negamax* search, Node* node) noexcept nogil:
    """Whether the attacker has a line of two gaps, a and b, where b is of no use without a.

    That is, every line of the attacker's through b also has a, and no line of the defender's has b.
    Then the attacker may as well play a, which `node.move` gets, and force the block on b. If the
    attacker wins after that exchange, it was a win. If the defender holds after it, the defender
    holds now too, by answering either of a and b with the other: the attacker gets a at best, and
    b is of no use to either side. This spends a move, so it is not for a game with a deadline.
    """
    cdef Cells blocks = without(search.surveys[ATTACKER].threats, search.surveys[DEFENDER].cells)
    cdef Cells line
    cdef Bit block
    while some(blocks):
        block = take_bit(&blocks)
        line = search.common[block]  # At most the two gaps, since one of its lines has no more.
        if several(line):
            node.move, node.zone = first(minus(line, block)), line
            return True
    return False


cdef void find_dominated(Negamax* search, Node* node) noexcept nogil:
    """Mark each cell a for which some other cell b lies on all of a's lines, those of both sides.

    Then b is at least as good a move. Take any strategy that starts with a, and swap the two cells
    throughout. The mover gets b in place of a, which serves every line that a served. The opponent
    can get a in place of b, which is no better, since the mover's b has killed every line through
    it. Of cells that lie on just the same lines the lowest stays, so that one of them is tried.
    """
    cdef Cells others, live = live_cells(search)
    cdef Bit cell, other
    while some(live):
        cell = take_bit(&live)
        others = minus(search.common[cell], cell)
        while some(others):
            other = take_bit(&others)
            if other < cell or not has_bit(&search.common[other], cell):
                add_bit(&node.dominated, cell)
                node.dominators[cell] = other
                count_firing(search, DOMINATION)
                break


# Relevance zones.
#
# A settled node has a zone: a set of empty cells with this promise. Whoever succeeds there would
# still succeed if the other side were first given stones on any empty cells outside the zone.
#
# So suppose that the mover tries cell a and fails, to a proof whose zone is Z. That proof holds
# with the mover's stone on a and another on any cell b outside Z. An extra stone never harms its
# owner, so it holds with the stone on b alone: b fails too, and is not searched. Only the moves in
# Z are left, and each further failure narrows them again.
#
# A zone is built from the leaves up. It has the cells that the winner plays or threatens, and
# enough gaps of the loser's lines that extra stones could neither fill one nor threaten to.
#
# When every move fails, the node's zone is the union of their zones. Extra stones outside the union
# lie outside each proof's zone, so every refutation still holds. The zone also gets the cells that
# spared a move from being tried: the opponent's forks, the dominators, and any twins.
#
# Under a deadline some lines have been dropped that extra stones would bring back to life, so there
# zones are not used.


cdef void keep_gaps(const Negamax* search, Node* node, int role, int least) noexcept nogil:
    """Widen the zone until each of the loser's lines has `least` gaps in it, or all that it has.

    With one gap kept, extra stones fill no line. With two, they give no new win at once. With
    three, they give no new move that threatens one.
    """
    cdef Cells line, outside, zone = node.zone
    cdef int i, _
    if node.deadline != NO_DEADLINE:
        return
    for i in range(node.counts[role]):
        line = both(search.windows[node.lines[role][i]], node.empty)
        outside = without(line, zone)
        for _ in range(min(least - size(both(line, zone)), size(outside))):
            zone = plus(zone, take_bit(&outside))
    node.zone = zone


cdef void add_dominators(Node* node) noexcept nogil:
    """Complete the zone of a node where every move has failed, but some only by domination.

    A dominated move fails because a better cell does. That argument needs the better cell to be
    empty, so the zone must keep the mover's extra stones off it.
    """
    cdef Cells skipped = node.untried
    cdef Bit cell
    while some(skipped):
        cell = take_bit(&skipped)
        while has_bit(&node.dominated, cell):
            cell = node.dominators[cell]
        add_bit(&node.zone, cell)


cdef Cells mirror_cells(const Negamax* search, int symmetry, Cells cells) noexcept nogil:
    cdef Cells image = NO_CELLS
    while some(cells):
        image = plus(image, search.graph.images[symmetry][take_bit(&cells)])
    return image


cdef void rule_out(Negamax* search, Node* node, Cells zone) noexcept nogil:
    """`node.move` has failed, to a proof with this zone. Drop all the moves that the proof refutes.

    Symmetry: where the node is its own mirror image, the image of the proof is a proof too. It
    refutes the images of those moves, and its zone is the image of the zone.
    """
    cdef Cells unrefuted = minus(node.empty, node.move)
    cdef int symmetry
    node.zone = either(node.zone, zone)
    if uses(search, ZONES) and node.deadline == NO_DEADLINE:
        if not within(both(unrefuted, node.untried), zone):
            count_firing(search, ZONES)
        unrefuted = minus(zone, node.move)  # A zone from the table may be wider than it need be.
    node.untried = both(node.untried, unrefuted)
    if search.log != NULL:
        answer_all_but(search, node, step_of(search, node + 1), unrefuted)
    for symmetry in range(search.graph.symmetries if node.symmetries else 0):
        if (node.symmetries >> symmetry) & 1:
            node.untried = without(
                node.untried, mirror_cells(search, symmetry, without(node.empty, unrefuted))
            )
            node.zone = either(node.zone, both(node.empty, mirror_cells(search, symmetry, zone)))
            count_firing(search, SYMMETRY)
            if search.log != NULL:
                answer_by_image(search, node, symmetry, mirror_cells(search, symmetry, unrefuted))
