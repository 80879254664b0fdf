# Pairings: disjoint pairs of cells such that each of the attacker's lines holds a pair. The
# defender answers either cell of a pair with the other, so no line is ever filled.
#
# Lines that share at most one cell need pairs of their own, so each of those starts a demand, and
# a bipartite matching gives every demand two cells. A line that is then left without a pair either
# narrows a demand to its own cells or starts another, with backtracking. Giving up is always safe.


cdef bint find_cell(Pairing* pairing, int demand) noexcept nogil:
    """Give a demand one more cell, moving others along if need be."""
    cdef short queue[MAX_DEMANDS]
    cdef short asker[MAX_DEMANDS]
    cdef short asked[MAX_DEMANDS]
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
            while True:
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
    """Change what a demand allows, and fill it again."""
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
    if some(decision.allowed):
        allow(pairing, decision.demand, decision.allowed)  # It was filled before, so it can be.
    else:
        pairing.demands -= 1
        pairing.taken = without(pairing.taken, pairing.held[pairing.demands])


cdef inline int bare_line(Negamax* search, int loose, int fixed) noexcept nogil:
    """The place in `search.loose` of a line that holds no pair, or -1."""
    cdef const Pairing* pairing = &search.pairing
    cdef Cells line
    cdef int i, demand, index
    for i in range(loose):
        index = search.loose[i]
        line, demand = search.surveys[ATTACKER].gaps[index], search.anchors[index]
        if within(pairing.held[demand], line):
            continue
        if demand + 1 < fixed and within(pairing.held[demand + 1], line):
            continue
        for demand in range(fixed, pairing.demands):
            if within(pairing.held[demand], line):
                break
        else:
            return i
    return -1


cdef bint decide(Negamax* search, Decision* decision, int fixed) noexcept nogil:
    """Take the line's next option that works: a demand beside it, a later one, or a new one."""
    cdef Pairing* pairing = &search.pairing
    cdef Cells shared, line = search.surveys[ATTACKER].gaps[decision.line]
    cdef int demand
    while True:
        demand = decision.option - 2 + fixed
        decision.option += 1
        if demand < fixed:
            demand += search.anchors[decision.line] + 2 - fixed
            if demand == fixed:
                continue
        if demand > pairing.demands:
            return False
        decision.demand = demand
        if demand == pairing.demands:
            decision.allowed = NO_CELLS
            if add_demand(pairing, line):
                return True
        else:
            decision.allowed = pairing.allowed[demand]
            shared = both(decision.allowed, line)
            if not several(shared):
                continue
            if allow(pairing, demand, shared):
                return True
        take_back(pairing, decision)


cdef bint find_pairing(Negamax* search, int lines, Cells preferred) noexcept nogil:
    """On success, `search.pairing.taken` has the pairs' cells: `preferred` ones where it can."""
    cdef Pairing* pairing = &search.pairing
    cdef const Cells* gaps = search.surveys[ATTACKER].gaps
    cdef Decision* decision = search.decisions
    cdef int i, fixed = 0, loose = 0
    pairing.steps = 0
    for i in range(lines):
        if fixed and several(both(gaps[i], pairing.allowed[fixed - 1])):
            search.loose[loose], search.anchors[i] = i, fixed - 1
            loose += 1
        elif 2 * fixed + 2 > size(search.surveys[ATTACKER].cells):
            return False
        else:
            pairing.allowed[fixed] = gaps[i]
            fixed += 1
    pairing.demands, pairing.taken, pairing.preferred = 0, NO_CELLS, preferred
    for i in range(fixed):
        if not add_demand(pairing, pairing.allowed[i]):
            return False
    while pairing.steps < PAIRING_STEPS + loose:
        pairing.steps += 1
        if pairing.steps % STEPS_PER_NODE == 0 and not spend_node(&search.meter):
            return False
        i = bare_line(search, loose, fixed)
        if i < 0:
            return True
        decision.line, decision.option = search.loose[i], 0
        if not decide(search, decision, fixed):
            # What was hard once is likely to be hard again, so it goes to the front.
            memmove(search.loose + 1, search.loose, i * sizeof(uint16_t))
            search.loose[0] = decision.line
            while True:
                if decision == search.decisions:
                    return False
                decision -= 1
                take_back(pairing, decision)
                if decide(search, decision, fixed):
                    break
        decision += 1
    return False
