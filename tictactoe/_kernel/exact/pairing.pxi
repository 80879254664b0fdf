# The search for a pairing: disjoint pairs of cells such that each of the attacker's lines holds a
# whole pair. The defender then answers either cell of a pair with the other, and so gets a stone
# on every line. Only the finished pairing matters to the proof, so giving up is always safe.
#
# A demand is one pair that is required, to be chosen from allowed cells. Giving each demand two
# cells of its own is a bipartite matching, which is quick. The hard part is that one pair can
# serve several overlapping lines, and usually must. That is found by backtracking:
#
# 1. Go through the lines in order. One that shares at most one cell with the last demand cannot
#    share its pair, and starts a demand of its own. These demands are the backbone, and the other
#    lines are loose. Match the backbone.
# 2. Find a loose line that holds no pair. Either narrow a demand to the cells that it has on that
#    line, or add a demand for the line, and match again. If nothing works, undo the last choice.
from libc.string cimport memcpy, memmove

from ..base.bitboard cimport Bitboard, drop_bit
from ..base.limits cimport spend_node
from ..base.platform cimport DEBUG_BUILD, invariant
from .hubs cimport MAX_HUB_LINES, find_hub_pairing, paired_cells
from .pruning cimport HUBS, PAIRING
from .tuning cimport (
    BRIEF_PATIENCE,
    FULL_PATIENCE,
    MIN_CELLS_PER_100_PAIRS,
    MIN_HUB_CELLS,
    PAIRING_STEPS,
    STEPS_PER_NODE,
)

cdef enum:
    NO_LINE = -1
    NEARBY_OPTIONS = 2  # A loose line lies between two demands of the backbone.


cdef bint find_cell(Pairing* pairing, int demand) noexcept nogil:
    """Give a demand one more cell, by a breadth-first search for an augmenting path.

    If all its cells are taken, it asks their holders to take others, which may ask in their turn.
    """
    cdef short queue[MAX_DEMANDS]
    cdef short asker[MAX_DEMANDS]  # By demand: the demand that wants one of its cells,
    cdef short asked[MAX_DEMANDS]  # and that cell.
    cdef Cells free, wanted, seen = pairing.held[demand]
    cdef int head = 0, tail = 1, current, holder
    cdef Bit cell
    queue[0] = demand
    while head < tail:
        current = queue[head]
        head += 1
        free = without(pairing.allowed[current], pairing.taken)
        if some(free):
            wanted = both(free, pairing.preferred)
            cell = first(wanted if some(wanted) else free)
            add_bit(&pairing.taken, cell)
            while True:  # Each demand on the path takes a cell, and hands one to its asker.
                add_bit(&pairing.held[current], cell)
                pairing.holders[cell] = current
                if current == demand:
                    return True
                cell = asked[current]
                drop_bit(&pairing.held[current], cell)
                current = asker[current]
        wanted = without(pairing.allowed[current], seen)
        while some(wanted):
            cell = first(wanted)
            holder = pairing.holders[cell]
            asker[holder], asked[holder], queue[tail] = current, cell, holder
            tail += 1
            seen = either(seen, pairing.held[holder])
            wanted = without(wanted, seen)
    return False


cdef bint allow(Pairing* pairing, int demand, Cells allowed) noexcept nogil:
    """Change the cells that a demand may choose from. False if it can then get no pair."""
    cdef int _
    pairing.taken = without(pairing.taken, without(pairing.held[demand], allowed))
    pairing.held[demand] = both(pairing.held[demand], allowed)
    pairing.allowed[demand] = allowed
    for _ in range(2 - size(pairing.held[demand])):
        if not find_cell(pairing, demand):
            return False
    return True


cdef inline bint add_demand(Pairing* pairing, Cells allowed) noexcept nogil:
    pairing.held[pairing.demands] = NO_CELLS
    pairing.demands += 1
    return allow(pairing, pairing.demands - 1, allowed)


cdef inline void take_back(Pairing* pairing, const Decision* decision) noexcept nogil:
    if some(decision.before):
        allow(pairing, decision.demand, decision.before)  # It was matched so before, so it can be.
    else:
        pairing.demands -= 1
        pairing.taken = without(pairing.taken, pairing.held[pairing.demands])


cdef inline int uncovered_line(const Negamax* search, int loose) noexcept nogil:
    """The place in `pairing.loose` of a line that holds no pair, or NO_LINE."""
    cdef const Pairing* pairing = &search.pairing
    cdef Cells line
    cdef int i, demand, backbone = pairing.backbone
    for i in range(loose):
        line = search.surveys[ATTACKER].gaps[pairing.loose[i]]
        demand = pairing.previous[pairing.loose[i]]
        if within(pairing.held[demand], line):
            continue
        if demand + 1 < backbone and within(pairing.held[demand + 1], line):
            continue
        for demand in range(backbone, pairing.demands):
            if within(pairing.held[demand], line):
                break
        else:
            return i
    return NO_LINE


cdef bint cover_line(Negamax* search, Decision* decision) noexcept nogil:
    """Cover a loose line in the next way that works. False if none is left.

    The options are, in order: the backbone's demand before the line, the one after it, each demand
    that was added since the backbone, and a new demand.
    """
    cdef Pairing* pairing = &search.pairing
    cdef Cells shared, line = search.surveys[ATTACKER].gaps[decision.line]
    cdef int demand, option
    while True:
        option = decision.option
        decision.option += 1
        if option < NEARBY_OPTIONS:
            demand = pairing.previous[decision.line] + option
            if demand == pairing.backbone:
                continue  # The backbone has no demand after this line.
        else:
            demand = pairing.backbone + option - NEARBY_OPTIONS
        if demand > pairing.demands:
            return False
        decision.demand = demand
        if demand == pairing.demands:
            decision.before = NO_CELLS
            if add_demand(pairing, line):
                return True
        else:
            decision.before = pairing.allowed[demand]
            shared = both(decision.before, line)
            if not several(shared):
                continue
            if allow(pairing, demand, shared):
                return True
        take_back(pairing, decision)


cdef bint find_pairing(Negamax* search, int lines, Cells preferred) noexcept nogil:
    """Whether the attacker's lines have a pairing. If so, `search.pairing.held` has its pairs.

    They are made of `preferred` cells where there is a choice.
    """
    cdef Pairing* pairing = &search.pairing
    cdef const Cells* gaps = search.surveys[ATTACKER].gaps
    cdef Decision* decision = search.decisions
    cdef int i, backbone = 0, loose = 0
    pairing.steps = 0
    for i in range(lines):
        if backbone and several(both(gaps[i], pairing.allowed[backbone - 1])):
            pairing.loose[loose], pairing.previous[i] = i, backbone - 1
            loose += 1
        elif 2 * (backbone + 1) > size(search.surveys[ATTACKER].cells):
            return False
        else:
            pairing.allowed[backbone] = gaps[i]
            backbone += 1
    pairing.backbone, pairing.demands = backbone, 0
    pairing.taken, pairing.preferred = NO_CELLS, preferred
    for i in range(backbone):
        if not add_demand(pairing, pairing.allowed[i]):
            return False
    while pairing.steps < PAIRING_STEPS + loose:
        pairing.steps += 1
        if pairing.steps % STEPS_PER_NODE == 0 and not spend_node(&search.meter):
            return False
        i = uncovered_line(search, loose)
        if i == NO_LINE:
            if DEBUG_BUILD:
                invariant(pairing_is_ok(search, lines), "a pairing covers every line")
            return True
        decision.line, decision.option = pairing.loose[i], 0
        if not cover_line(search, decision):
            # A line that was hard once is likely to be hard again, so it goes to the front.
            memmove(pairing.loose + 1, pairing.loose, i * sizeof(uint16_t))
            pairing.loose[0] = decision.line
            while True:
                if decision == search.decisions:
                    return False
                decision -= 1
                take_back(pairing, decision)
                if cover_line(search, decision):
                    break
        decision += 1
    return False


cdef inline bint pairing_is_ok(const Negamax* search, int lines) noexcept nogil:
    """For debug builds: whether the pairs are disjoint, and each line holds one."""
    cdef const Pairing* pairing = &search.pairing
    cdef Cells taken = NO_CELLS
    cdef int i, demand
    for demand in range(pairing.demands):
        if size(pairing.held[demand]) != 2 or some(both(taken, pairing.held[demand])):
            return False
        taken = either(taken, pairing.held[demand])
    for i in range(lines):
        for demand in range(pairing.demands):
            if within(pairing.held[demand], search.surveys[ATTACKER].gaps[i]):
                break
        else:
            return False
    return within(taken, pairing.taken)


# Pairings with hubs; see hubs.pxd.


cdef bint ask_for_hubs(Negamax* search, int lines, Cells preferred) noexcept nogil:
    """Put the attacker's lines into `search.hubs`. False if they are too many."""
    cdef HubSearch* hubs = search.hubs
    cdef const Survey* survey = &search.surveys[ATTACKER]
    cdef const Geometry* geometry = search.graph.rules.geometry
    cdef int longest_track = max(geometry.rows, geometry.cols) - search.graph.rules.k + 1
    cdef Cells gaps, cells = survey.cells
    cdef int i, count, line = 0
    cdef Bit cell
    clear_bits(&hubs.live)
    clear_bits(&hubs.preferred)
    memcpy(&hubs.live, &cells, sizeof(Cells))
    memcpy(&hubs.preferred, &preferred, sizeof(Cells))
    memset(hubs.lines, 0, sizeof(hubs.lines))
    while some(cells):
        memset(hubs.through[take_bit(&cells)], 0, sizeof(hubs.lines))
    for i in range(lines):
        gaps, count = survey.gaps[i], 0
        if line % 64 + longest_track > 64 and not several(both(gaps, survey.gaps[i - 1])):
            line += 64 - line % 64  # A track starts here, and might not fit in this word.
        if line == MAX_HUB_LINES:
            return False
        while some(gaps):
            cell = hubs.gaps[line][count] = take_bit(&gaps)
            hubs.through[cell][line >> 6] |= <uint64_t>1 << (line & 63)
            count += 1
        hubs.lines[line >> 6] |= <uint64_t>1 << (line & 63)
        hubs.sizes[line] = count
        line += 1
    hubs.words = (line + 63) // 64
    return True


cdef int count_backbone(const Survey* survey, int lines) noexcept nogil:
    """A pairing has at least this many pairs."""
    cdef Cells demand = NO_CELLS
    cdef int i, demands = 0
    for i in range(lines):
        if not several(both(survey.gaps[i], demand)):
            demand, demands = survey.gaps[i], demands + 1
    return demands


cdef bint holds_by_hubs(Negamax* search, Node* node, Cells preferred, int patience) noexcept nogil:
    if not ask_for_hubs(search, node.counts[ATTACKER], preferred):
        return holds_by_plain_pairing(search, node, preferred)
    cdef bint is_found = find_hub_pairing(search.hubs, &search.meter, patience)
    cdef Bitboard zone
    search.pairing.steps = search.hubs.steps
    search.nodes += search.hubs.steps // STEPS_PER_NODE
    if is_found:
        zone = paired_cells(&search.hubs.found)
        memcpy(&node.zone, &zone, sizeof(Cells))
        count_firing(search, HUBS)
        if search.log != NULL:
            settle_by(search, node, log_hub_pairing(search))
    return is_found


cdef bint holds_by_plain_pairing(Negamax* search, Node* node, Cells preferred) noexcept nogil:
    if not uses(search, PAIRING) or not find_pairing(search, node.counts[ATTACKER], preferred):
        return False
    node.zone = search.pairing.taken
    count_firing(search, PAIRING)
    hold_by_pairs(search, node, search.pairing.demands)
    return True


cdef bint holds_by_pairing(Negamax* search, Node* node, bint is_brief) noexcept nogil:
    """Look for a pairing in the way that suits the position, and settle the node by it."""
    cdef const Survey* survey = &search.surveys[ATTACKER]
    cdef Cells preferred = preferred_for_pairs(search, node)
    cdef int cells = size(survey.cells), patience = BRIEF_PATIENCE if is_brief else FULL_PATIENCE
    search.pairing.steps = 0
    if not uses(search, HUBS) or (uses(search, PAIRING) and cells < MIN_HUB_CELLS):
        return holds_by_plain_pairing(search, node, preferred)
    if uses(search, PAIRING):  # Alone, in a test, the search for hubs is always tried.
        if 100 * cells < MIN_CELLS_PER_100_PAIRS * count_backbone(survey, node.counts[ATTACKER]):
            return False
    return holds_by_hubs(search, node, preferred, patience)
