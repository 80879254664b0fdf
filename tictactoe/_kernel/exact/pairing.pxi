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

from ..base.bitboard cimport drop_bit
from ..base.limits cimport spend_node
from ..base.platform cimport DEBUG_BUILD, invariant
from .tuning cimport (
    MIN_REPAIR_STEPS,
    MIN_SPARE_CELLS,
    LINE_GAIN,
    NEAR_REPAIR_STEPS,
    PAIRING_STEPS,
    PREFERRED_GAIN,
    RECENT_LOSS,
    RECENT_STEPS,
    REPAIR_STEPS_PER_NODE,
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
        demand = pairing.anchors[pairing.loose[i]]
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
            demand = pairing.anchors[decision.line] + option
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
            pairing.loose[loose], pairing.anchors[i] = i, backbone - 1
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


# A second way to find a pairing: repair the last one that was found.
#
# The search meets one position after another that differ in a stone or two, so the last pairing
# nearly serves. Its pairs are kept where they still cover a line. Then, as in WalkSAT, a random
# line that holds no pair gets the one that leaves the fewest lines uncovered, even if other pairs
# must be broken for it. Where there is room, this ends far sooner than backtracking does.
#
# Each covered line is credited to one pair that it holds. So when no line is left uncovered, the
# pairs are a pairing, however they were come by.

cdef enum:
    PLACE_BITS = 5            # Enough for a gap's place on its line.
    PLACE_MASK = (1 << PLACE_BITS) - 1


cdef bint has_pairing(Negamax* search, int lines, Cells preferred) noexcept nogil:
    """As `find_pairing`, in the way that suits the position."""
    cdef const Survey* survey = &search.surveys[ATTACKER]
    cdef Cells demand = NO_CELLS
    cdef int i, spare_cells = size(survey.cells)
    if lines > 64 * word_count(&demand):
        return find_pairing(search, lines, preferred)
    for i in range(lines):  # Each line of the backbone takes two cells.
        if not several(both(survey.gaps[i], demand)):
            demand, spare_cells = survey.gaps[i], spare_cells - 2
    search.pairing.steps = 0
    if spare_cells < MIN_SPARE_CELLS:
        return spare_cells >= 0 and find_pairing(search, lines, preferred)
    if not repair_pairing(search, lines, preferred):
        return False
    list_pairs(search, preferred)
    use_preferred_cells(&search.pairing, both(preferred, survey.cells))
    if DEBUG_BUILD:
        invariant(pairing_is_ok(search, lines), "a repaired pairing covers every line")
    return True


cdef bint has_pairing_within(Negamax* search, const Node* node, Cells zone) noexcept nogil:
    """Find again a pairing of which only the cells are known.

    The search for a certificate can follow the first search only as long as its zones are the same.
    """
    cdef Survey* survey = &search.surveys[ATTACKER]
    cdef Cells cells = survey.cells
    cdef int i, lines = node.counts[ATTACKER]
    cdef bint is_found = True
    for i in range(lines):
        survey.gaps[i] = both(survey.gaps[i], zone)
        is_found &= several(survey.gaps[i])
    survey.cells = both(cells, zone)
    is_found = is_found and find_pairing(search, lines, zone)
    for i in range(lines):
        survey.gaps[i] = both(search.windows[node.lines[ATTACKER][i]], node.empty)
    survey.cells = cells
    return is_found


cdef bint repair_pairing(Negamax* search, int lines, Cells preferred) noexcept nogil:
    """The nearer it has come to covering every line, the longer it goes on."""
    cdef Repair* repair = &search.repair
    cdef const Survey* survey = &search.surveys[ATTACKER]
    cdef int line, start, step = 0, fewest = lines
    start_repair(repair, survey, lines)
    while some(repair.uncovered):
        fewest, step = min(fewest, size(repair.uncovered)), step + 1
        if step > max(NEAR_REPAIR_STEPS >> min(fewest - 1, 31), MIN_REPAIR_STEPS):
            return False
        if step % REPAIR_STEPS_PER_NODE == 0 and not spend_node(&search.meter):
            return False
        search.pairing.steps = step
        repair.random = mix(repair.random + 1)
        start = (repair.random >> 32) * 64 * word_count(&preferred) >> 32
        line = first_from(repair.uncovered, start)
        pair_on_line(repair, survey.gaps[line], preferred, step)
    return True


cdef inline int first_from(LineSet lines, int start) noexcept nogil:
    """The first of some lines from `start` on, or else the first of all."""
    cdef LineSet later = lines
    cdef int i
    for i in range(word_count(&lines)):
        if i <= start >> 6:
            later.words[i] &= -(<uint64_t>(i == start >> 6) << (start & 63))
    return first(later if some(later) else lines)


cdef void start_repair(Repair* repair, const Survey* survey, int lines) noexcept nogil:
    cdef Cells cells = survey.cells
    cdef Bit cell
    cdef int i
    while some(cells):
        cell = take_bit(&cells)
        repair.through[cell] = repair.credited[cell] = NO_CELLS
        repair.paired_at[cell] = -RECENT_STEPS
    repair.uncovered = NO_CELLS
    for i in range(lines):
        cells = survey.gaps[i]
        while some(cells):
            add_bit(&repair.through[take_bit(&cells)], i)
        add_bit(&repair.uncovered, i)
    cells = both(repair.last_cells, survey.cells)
    while some(cells):
        cell = take_bit(&cells)
        if has_bit(&cells, repair.last_partners[cell]):
            make_pair(repair, cell, repair.last_partners[cell])


cdef inline void make_pair(Repair* repair, Bit one, Bit other) noexcept nogil:
    """Neither cell may be in a pair. A pair that is credited with no line counts as none."""
    cdef LineSet covered = both(both(repair.through[one], repair.through[other]), repair.uncovered)
    repair.credited[one] = repair.credited[other] = covered
    repair.partners[one], repair.partners[other] = other, one
    repair.uncovered = without(repair.uncovered, covered)


cdef inline void break_pair(Repair* repair, Bit cell) noexcept nogil:
    if some(repair.credited[cell]):
        repair.uncovered = either(repair.uncovered, repair.credited[cell])
        repair.credited[cell] = repair.credited[repair.partners[cell]] = NO_CELLS


cdef inline void pair_on_line(Repair* repair, Cells gaps, Cells preferred, int step) noexcept nogil:
    """Make the best pair of a line's gaps, with a little noise so as not to go round in circles."""
    cdef short cells[MAX_SIDE]
    cdef int gains[MAX_SIDE]  # Of taking each cell out of the pair that it is in.
    cdef LineSet covered
    cdef uint64_t noise = repair.random
    cdef int i, j, gain, count = 0, best = -(1 << 30)
    cdef Bit one, other
    while some(gaps):
        one = cells[count] = take_bit(&gaps)
        gains[count] = (
            <int>(noise % LINE_GAIN)
            + PREFERRED_GAIN * has_bit(&preferred, one)
            - LINE_GAIN * size(repair.credited[one])
            - RECENT_LOSS * (step - repair.paired_at[one] <= RECENT_STEPS)
        )
        noise, count = noise // LINE_GAIN, count + 1
    for i in range(count):
        for j in range(i):
            one, other = cells[i], cells[j]
            covered = either(repair.uncovered, either(repair.credited[one], repair.credited[other]))
            covered = both(covered, both(repair.through[one], repair.through[other]))
            gain = LINE_GAIN * size(covered) + gains[i] + gains[j]
            best = max(best, gain * (1 << 2 * PLACE_BITS) + (i << PLACE_BITS) + j)
    one, other = cells[(best >> PLACE_BITS) & PLACE_MASK], cells[best & PLACE_MASK]
    break_pair(repair, one)
    break_pair(repair, other)
    make_pair(repair, one, other)
    repair.paired_at[one] = repair.paired_at[other] = step


cdef void list_pairs(Negamax* search, Cells preferred) noexcept nogil:
    """Keep the pairs for the next repair, and make a demand of each, as `find_pairing` does."""
    cdef const Survey* survey = &search.surveys[ATTACKER]
    cdef Repair* repair = &search.repair
    cdef Pairing* pairing = &search.pairing
    cdef Cells allowed, pair, cells = survey.cells
    cdef LineSet lines
    cdef Bit cell
    pairing.demands, pairing.taken, pairing.preferred = 0, NO_CELLS, preferred
    while some(cells):
        cell = take_bit(&cells)
        allowed, lines = ALL_CELLS, repair.credited[cell]
        if some(lines) and cell < repair.partners[cell]:
            while some(lines):
                allowed = both(allowed, survey.gaps[take_bit(&lines)])
            pair = plus(plus(NO_CELLS, cell), repair.partners[cell])
            pairing.held[pairing.demands], pairing.allowed[pairing.demands] = pair, allowed
            pairing.holders[cell] = pairing.holders[repair.partners[cell]] = pairing.demands
            pairing.taken, pairing.demands = either(pairing.taken, pair), pairing.demands + 1
    repair.last_cells = pairing.taken
    memcpy(repair.last_partners, repair.partners, search.graph.width * sizeof(short))


cdef void use_preferred_cells(Pairing* pairing, Cells preferred) noexcept nogil:
    """Free each cell that is not preferred, if the pairs can move up to take one that is."""
    cdef Cells allowed, usable, others = without(pairing.taken, preferred)
    cdef int demand, holder
    cdef Bit cell
    while some(others) and not within(preferred, pairing.taken):
        usable = either(preferred, pairing.taken)
        for demand in range(pairing.demands):
            pairing.allowed[demand] = both(pairing.allowed[demand], usable)
        cell = take_bit(&others)
        holder = pairing.holders[cell]
        allowed = pairing.allowed[holder]
        if not allow(pairing, holder, minus(allowed, cell)):
            allow(pairing, holder, allowed)  # The cell is still free, so this cannot fail.
