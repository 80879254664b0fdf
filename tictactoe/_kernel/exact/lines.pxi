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

cdef struct Node:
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
    int symmetries       # Bit i: the graph's image i maps this node onto itself.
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

cdef struct Negamax:
    const Hypergraph* graph
    Table* table
    Meter meter
    int rules
    int64_t fired[RULE_COUNT]
    int64_t nodes
    Cells* windows
    Node* path
    Node* node   # The next to be examined.
    Survey surveys[2]
    Cells common[WIDTH]  # By cell: the cells that all of its lines share.
    Pairing pairing
    Decision* decisions
    uint16_t* loose      # Scratch for the pairing: lines, and the demand before each.
    uint16_t* anchors

cdef Cells NO_CELLS, ALL_CELLS
clear_bits(&NO_CELLS)
fill_bits(&ALL_CELLS)


cdef inline bint uses(const Negamax* search, int rule) noexcept nogil:
    return search.rules & rule


cdef inline void note(Negamax* search, int rule) noexcept nogil:
    search.fired[lowest_bit(rule)] += 1


cdef inline void copy_lines(
    const Negamax* search, const Node* node, Node* child, int role, Cells lost
) noexcept nogil:
    """Hand down a role's lines, but for those through `lost`. The attacker's must come first."""
    cdef const uint16_t* lines = node.lines[role]
    cdef uint16_t* kept = (
        node.lines[DEFENDER] + node.counts[DEFENDER] if role == ATTACKER
        else child.lines[ATTACKER] + child.counts[ATTACKER]
    )
    cdef int i, count = 0
    for i in range(node.counts[role]):
        kept[count] = lines[i]
        count += not some(both(search.windows[lines[i]], lost))
    child.lines[role], child.counts[role] = kept, count


cdef void play_move(const Negamax* search, Node* node) noexcept nogil:
    cdef Cells stone = plus(NO_CELLS, node.move)
    cdef Node* child = node + 1
    cdef int role
    for role in range(2):
        copy_lines(search, node, child, role, only_if(role != node.mover, stone))
    child.empty = minus(node.empty, node.move)
    child.mover = node.mover ^ 1
    child.deadline = node.deadline - (node.mover == ATTACKER and node.deadline != NO_DEADLINE)


cdef void enter_part(const Negamax* search, Node* node) noexcept nogil:
    cdef Node* child = node + 1
    cdef int role
    for role in range(2):
        copy_lines(search, node, child, role, without(node.empty, node.untried))
    child.empty, child.mover, child.deadline = node.empty, node.mover, node.deadline


cdef void survey_lines(Negamax* search, Node* node, int role) noexcept nogil:
    """Fill the role's survey, and drop the lines that cannot matter."""
    cdef Survey* survey = &search.surveys[role]
    cdef uint16_t* lines = node.lines[role]
    cdef Cells* gaps = survey.gaps
    cdef Cells line, empty = node.empty
    cdef int i, count = 0, total = node.counts[role]
    cdef bint subsuming = uses(search, SUBSUMPTION)
    # A line that cannot be filled by the attacker's last move neither wins nor forces.
    cdef int turns = node.deadline - (role == DEFENDER and node.mover == ATTACKER)
    for i in range(total):
        line = both(search.windows[lines[i]], empty)
        if turns < MAX_SIDE and size(line) > turns:
            continue
        # A line whose gaps include another's is never filled first, and is blocked with it.
        if subsuming and count:
            if within(gaps[count - 1], line):
                note(search, SUBSUMPTION)
                continue
            while count and within(line, gaps[count - 1]):
                count -= 1
        gaps[count], lines[count] = line, lines[i]
        count += 1
    node.counts[role] = count
    sum_up(search, node, role)


cdef void sum_up(Negamax* search, const Node* node, int role) noexcept nogil:
    cdef Survey* survey = &search.surveys[role]
    cdef const uint16_t* lines = node.lines[role]
    cdef Cells covered = NO_CELLS, wins = NO_CELLS, halves = NO_CELLS, forks = NO_CELLS, line, half
    cdef int i, gaps
    for i in range(node.counts[role]):
        line = survey.gaps[i]
        gaps = size(line)
        survey.sizes[i] = gaps
        covered = either(covered, search.windows[lines[i]])
        wins = either(wins, only_if(gaps == 1, line))
        half = only_if(gaps == 2, line)
        forks = either(forks, both(halves, half))
        halves = either(halves, half)
    survey.covered, survey.cells = covered, both(covered, node.empty)
    survey.wins, survey.halves, survey.forks = wins, halves, forks


cdef Cells partners(const Negamax* search, const Node* node, int role, Bit cell) noexcept nogil:
    """The cells on which the role would win at once after playing `cell`."""
    cdef const Survey* survey = &search.surveys[role]
    cdef Cells found = NO_CELLS
    cdef int i
    for i in range(node.counts[role]):
        found = either(
            found, only_if((survey.sizes[i] == 2) & has_bit(&survey.gaps[i], cell), survey.gaps[i])
        )
    return minus(found, cell)


cdef void secure(const Negamax* search, Node* node, int role, int least) noexcept nogil:
    """Widen the zone until each of the role's lines has `least` gaps in it, or all that it has."""
    cdef Cells line, outside, zone = node.zone
    cdef int i, _
    for i in range(node.counts[role] if node.deadline == NO_DEADLINE else 0):
        line = both(search.windows[node.lines[role][i]], node.empty)
        outside = without(line, zone)
        for _ in range(min(least - size(both(line, zone)), size(outside))):
            zone = plus(zone, take_bit(&outside))
    node.zone = zone


cdef Cells image_of(const Negamax* search, int symmetry, Cells cells) noexcept nogil:
    cdef Cells image = NO_CELLS
    while some(cells):
        image = plus(image, search.graph.images[symmetry][take_bit(&cells)])
    return image


cdef void identify(Negamax* search, Node* node) noexcept nogil:
    """Set the key and the symmetries.

    A role's plane holds the live cells and its stones on live lines. The windows inside it are
    the role's lines, and some that were dropped as idle, so the planes stand for the node.
    """
    cdef const Hypergraph* graph = search.graph
    cdef Cells live = either(search.surveys[ATTACKER].cells, search.surveys[DEFENDER].cells)
    cdef Cells ours = either(live, search.surveys[ATTACKER].covered)
    cdef Cells theirs = either(live, search.surveys[DEFENDER].covered)
    cdef uint64_t state = node.mover | (node.counts[DEFENDER] == 0) << 1 | node.deadline << 2
    cdef uint64_t high
    cdef int i
    if graph.exact:
        # 36 + 36 + 13 + 10 bits, through steps that can all be undone.
        high = theirs.words[0] >> 28 | state << 8 | <uint64_t>graph.shape << 18
        node.key.low = mix((ours.words[0] | theirs.words[0] << EXACT_WIDTH) ^ mix(high))
        node.key.high = high << 32
    else:
        node.key = extended(graph.key, state)
        for i in range(word_count(&live)):
            node.key = extended(extended(node.key, ours.words[i]), theirs.words[i])
    node.symmetries = 0
    if uses(search, SYMMETRY) and node - search.path < SYMMETRY_PLIES:
        for i in range(graph.symmetries):
            if within(image_of(search, i, ours), ours):
                node.symmetries |= within(image_of(search, i, theirs), theirs) << i
