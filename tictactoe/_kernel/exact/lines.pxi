# Keeps each side's lines from node to node.
#
# A line is an index into `windows`. The lists of all the nodes on the path lie end to end in one
# array, so a child's lists start where its parent's stop:
#
#     | root: attacker's | root: defender's | child: attacker's | child: defender's | ...
from ..base.bitboard cimport has_bit
from ..base.sets cimport both, either, minus, only_if, plus, size, some, within, without
from ..game.geometry cimport MAX_SIDE
from .line_game cimport ATTACKER, DEFENDER, NO_DEADLINE
from .pruning cimport SUBSUMPTION


cdef inline void hand_down(
    const Negamax* search, const Node* node, Node* child, int role, Cells killers
) noexcept nogil:
    """Give the child a role's lines, but for those through `killers`. The attacker's go first."""
    cdef const uint16_t* lines = node.lines[role]
    cdef uint16_t* kept = (
        node.lines[DEFENDER] + node.counts[DEFENDER] if role == ATTACKER
        else child.lines[ATTACKER] + child.counts[ATTACKER]
    )
    cdef int i, count = 0
    for i in range(node.counts[role]):
        kept[count] = lines[i]
        count += not some(both(search.windows[lines[i]], killers))
    child.lines[role], child.counts[role] = kept, count


cdef void enter_move(const Negamax* search, Node* node) noexcept nogil:
    """Make the next node on the path the game after `node.move`."""
    cdef Cells stone = plus(NO_CELLS, node.move)
    cdef Node* child = node + 1
    cdef int role
    for role in range(2):
        hand_down(search, node, child, role, only_if(role != node.mover, stone))
    child.empty = minus(node.empty, node.move)
    child.mover = node.mover ^ 1
    child.deadline = node.deadline - (node.mover == ATTACKER and node.deadline != NO_DEADLINE)


cdef void enter_part(const Negamax* search, Node* node) noexcept nogil:
    """Make the next node on the path the same game, with only the lines on `node.untried`."""
    cdef Node* child = node + 1
    cdef int role
    for role in range(2):
        hand_down(search, node, child, role, without(node.empty, node.untried))
    child.empty, child.mover, child.deadline = node.empty, node.mover, node.deadline


cdef void survey_lines(Negamax* search, Node* node, int role) noexcept nogil:
    """Fill the role's survey, and drop the two kinds of line that cannot matter.

    A line with more gaps than its owner has moves before the deadline is never filled in time.

    Subsumption: if the gaps of line A are all gaps of line B, then A is full by the time that B is,
    and a stone that kills A kills B too. So B can be dropped. Only neighbours on one track are
    compared, which is where nearly all such lines are.
    """
    cdef Survey* survey = &search.surveys[role]
    cdef uint16_t* lines = node.lines[role]
    cdef Cells* gaps = survey.gaps
    cdef Cells line, empty = node.empty
    cdef int i, count = 0, total = node.counts[role]
    cdef bint subsuming = uses(search, SUBSUMPTION)
    cdef int moves_left = node.deadline - (role == DEFENDER and node.mover == ATTACKER)
    for i in range(total):
        line = both(search.windows[lines[i]], empty)
        if moves_left < MAX_SIDE and size(line) > moves_left:
            continue
        if subsuming and count:
            if within(gaps[count - 1], line):
                count_firing(search, SUBSUMPTION)
                continue
            while count and within(line, gaps[count - 1]):
                count -= 1
        gaps[count], lines[count] = line, lines[i]
        count += 1
    node.counts[role] = count
    sum_up(search, node, role)


cdef void sum_up(Negamax* search, const Node* node, int role) noexcept nogil:
    """Work out the rest of a survey from its gaps."""
    cdef Survey* survey = &search.surveys[role]
    cdef const uint16_t* lines = node.lines[role]
    cdef Cells covered = NO_CELLS, wins = NO_CELLS, threats = NO_CELLS, forks = NO_CELLS
    cdef Cells line, two_gaps
    cdef int i, gaps
    for i in range(node.counts[role]):
        line = survey.gaps[i]
        gaps = size(line)
        survey.sizes[i] = gaps
        covered = either(covered, search.windows[lines[i]])
        wins = either(wins, only_if(gaps == 1, line))
        two_gaps = only_if(gaps == 2, line)
        forks = either(forks, both(threats, two_gaps))
        threats = either(threats, two_gaps)
    survey.covered, survey.cells = covered, both(covered, node.empty)
    survey.wins, survey.threats, survey.forks = wins, threats, forks


cdef inline Cells live_cells(const Negamax* search) noexcept nogil:
    return either(search.surveys[ATTACKER].cells, search.surveys[DEFENDER].cells)


cdef Cells wins_after(const Negamax* search, const Node* node, int role, Bit cell) noexcept nogil:
    """The new cells on which the role would win at once after playing `cell`."""
    cdef const Survey* survey = &search.surveys[role]
    cdef Cells found = NO_CELLS
    cdef int i
    for i in range(node.counts[role]):
        found = either(
            found, only_if((survey.sizes[i] == 2) & has_bit(&survey.gaps[i], cell), survey.gaps[i])
        )
    return minus(found, cell)
