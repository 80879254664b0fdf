"""The local search for a pairing with hubs. hubs.pxd says what that is, and why it holds.

The exact search meets one position after another that differ in a stone or two, so the last pairing
nearly serves. Its pairs are kept where they still cover a line. Then, as in WalkSAT, a random line
that is uncovered gets the pair that does the most good, even if others must be broken for it.

A fault in this search cannot make a proof wrong: `is_sound` checks each pairing against the lines.
"""

from libc.string cimport memcpy, memset

from ..base.bitboard cimport NO_BIT, Bit, add_bit, clear_bits, has_bit, take_bit
from ..base.hashing cimport mix, random_below
from ..base.limits cimport spend_node
from ..base.platform cimport count_bits, invariant, lowest_bit, nth_bit
from ..base.sets cimport some, without
from .tuning cimport (
    LINE_GAIN,
    MIN_PATIENCE,
    PREFERRED_GAIN,
    RECENT_LOSS,
    RECENT_STEPS,
    SPARING_FAILURES,
    SPARING_STEPS,
    STEPS_PER_NODE,
    STUBBORN_STEPS,
)

cdef enum:
    BARRED_LOSS = 4096  # Above any other.
    LONG_AGO = -RECENT_STEPS - 1
    # To find the best new pair without a branch, each is packed with the places of its cells on the
    # line, as | gain | anchor | one | other |.
    PLACE_BITS = 5
    PLACE_MASK = (1 << PLACE_BITS) - 1
    NO_PLACE = PLACE_MASK
    GAIN_SHIFT = 3 * PLACE_BITS

cdef struct Gap:
    # A gap of the line that needs a new pair.
    Bit cell
    Word lines                # Those through it, in that line's word.
    int own_loss              # Of using the cell, apart from the pairs that hold it.
    const Pair* holders[2]

cdef struct Price:
    # What it takes to give a gap to the new pair.
    int loss
    Word freed   # The lines that would be uncovered, in the word of the line in hand.


# Pairs, and the lines that they cover.


cdef inline Word uncovered(const HubSearch* search, int word) noexcept nogil:
    return search.lines[word] & ~(search.pairing.ones[word] | search.pairing.twos[word])


cdef inline Word needed_for(const HubPairing* pairing, const Pair* pair) noexcept nogil:
    """The lines that no other pair covers."""
    return pair.lines & ~pairing.twos[pair.word]


cdef inline void set_lines(HubPairing* pairing, Pair* pair, Word lines) noexcept nogil:
    """Take 1 from the counts of its old lines, and add 1 to those of the new ones."""
    cdef Word ones = pairing.ones[pair.word] ^ pair.lines
    pairing.twos[pair.word] ^= ones & (pair.lines ^ lines)  # The borrows, and the carries.
    pairing.ones[pair.word], pair.lines = ones ^ lines, lines


cdef inline Pair* holder_of(HubPairing* pairing, Bit cell) noexcept nogil:
    return &pairing.pairs[pairing.holders[cell][0]]


cdef inline Bit partner_in(const Pair* pair, Bit cell) noexcept nogil:
    return pair.cells[0] ^ pair.cells[1] ^ cell


cdef inline int shared_cells(const HubPairing* pairing, const Pair* pair) noexcept nogil:
    return (
        (pairing.holders[pair.cells[0]][1] != NO_PAIR)
        + (pairing.holders[pair.cells[1]][1] != NO_PAIR)
    )


cdef inline void set_anchor(HubSearch* search, Pair* pair, Bit anchor) noexcept nogil:
    cdef HubPairing* pairing = &search.pairing
    cdef Word lines = search.through[pair.cells[0]][pair.word]
    if pair.anchor != NO_BIT:
        holder_of(pairing, pair.anchor).spokes -= 1
    if anchor != NO_BIT:
        holder_of(pairing, anchor).spokes += 1
        lines &= search.through[anchor][pair.word]
    pair.anchor = anchor
    set_lines(pairing, pair, lines & search.through[pair.cells[1]][pair.word])


cdef inline void make_pair(
    HubSearch* search, int slot, Bit one, Bit other, int word, Bit anchor
) noexcept nogil:
    cdef HubPairing* pairing = &search.pairing
    cdef Pair* pair = &pairing.pairs[slot]
    pairing.slots = max(pairing.slots, slot + 1)
    pair.cells[0], pair.cells[1], pair.anchor, pair.spokes = one, other, NO_BIT, 0
    pair.lines, pair.word, pair.made_at = 0, word, search.steps
    pairing.holders[one][pairing.holders[one][0] != NO_PAIR] = slot
    pairing.holders[other][pairing.holders[other][0] != NO_PAIR] = slot
    set_anchor(search, pair, anchor)


cdef void break_pair(HubSearch* search, int slot) noexcept nogil:
    """A spoke that is left with no shared cell becomes a plain pair.

    So breaking some of a hub's spokes frees the others, and that is done before the hub is broken.
    """
    cdef HubPairing* pairing = &search.pairing
    cdef Pair* pair = &pairing.pairs[slot]
    cdef uint8_t* holders
    cdef int i
    while pair.spokes:
        break_pair(search, weakest_spoke(pairing, pair))
    if pair.anchor != NO_BIT:
        holder_of(pairing, pair.anchor).spokes -= 1
    pair.anchor = NO_BIT
    set_lines(pairing, pair, 0)
    for i in range(2):
        holders = pairing.holders[pair.cells[i]]
        holders[0], holders[1] = holders[holders[0] == slot], NO_PAIR
        if holders[0] != NO_PAIR and not shared_cells(pairing, &pairing.pairs[holders[0]]):
            set_anchor(search, &pairing.pairs[holders[0]], NO_BIT)


cdef int weakest_spoke(const HubPairing* pairing, const Pair* hub) noexcept nogil:
    """One that shares the most cells, and of those one that is needed for the fewest lines."""
    cdef const Pair* pair
    cdef int slot, score, best = -MAX_HUB_LINES, weakest = 0
    for slot in range(pairing.slots):
        pair = &pairing.pairs[slot]
        if pair.anchor == hub.cells[0] or pair.anchor == hub.cells[1]:
            score = MAX_SIDE * shared_cells(pairing, pair) - count_bits(needed_for(pairing, pair))
            if score > best:
                best, weakest = score, slot
    return weakest


cdef void drop_needless_pairs(HubSearch* search) noexcept nogil:
    cdef const Pair* pair
    cdef int slot
    for slot in range(search.pairing.slots):
        pair = &search.pairing.pairs[slot]
        if pair.lines and not pair.spokes and not needed_for(&search.pairing, pair):
            break_pair(search, slot)


cdef Bitboard paired_cells(const HubPairing* pairing) noexcept nogil:
    cdef Bitboard cells
    cdef int slot
    clear_bits(&cells)
    for slot in range(pairing.slots):
        if pairing.pairs[slot].lines:
            add_bit(&cells, pairing.pairs[slot].cells[0])
            add_bit(&cells, pairing.pairs[slot].cells[1])
    return cells


cdef inline void copy_pairing(HubPairing* to, const HubPairing* pairing) noexcept nogil:
    memcpy(to, pairing, sizeof(HubPairing) - (MAX_SLOTS - pairing.slots) * sizeof(Pair))


# One step of the search.


cdef inline Price price_of(const HubSearch* search, const Pair* pair, int word) noexcept nogil:
    """Of breaking a pair. A recent one is spared, so as not to go round in circles."""
    cdef Word lines = needed_for(&search.pairing, pair)
    cdef int weight = count_bits(lines) + count_bits(lines & search.stubborn[pair.word])
    cdef bint is_recent = search.steps - pair.made_at <= RECENT_STEPS
    return Price(
        LINE_GAIN * (weight + pair.spokes) + RECENT_LOSS * is_recent,
        lines & -<Word>(pair.word == word),
    )


cdef inline Price price_alone(const HubSearch* search, const Gap* gap, int word) noexcept nogil:
    cdef Price one = price_of(search, gap.holders[0], word)
    cdef Price other = price_of(search, gap.holders[1], word)
    return Price(gap.own_loss + one.loss + other.loss, one.freed | other.freed)


cdef inline Price price_shared(
    const HubSearch* search, const Gap* gap, int word, Bit anchor
) noexcept nogil:
    """One of the gap's pairs stays as a spoke of `anchor`, and loses the lines that miss that."""
    cdef int kept = gap.holders[1].anchor == anchor
    cdef const Pair* spoke = gap.holders[kept]
    cdef Word lost = needed_for(&search.pairing, spoke) & ~search.through[anchor][spoke.word]
    cdef Price price = price_of(search, gap.holders[kept ^ 1], word)
    return Price(gap.own_loss + price.loss + LINE_GAIN * count_bits(lost), price.freed)


cdef inline bint can_anchor(const HubSearch* search, const Pair* pair, Bit anchor) noexcept nogil:
    """Whether the pair is a spoke of the cell, or could become one."""
    cdef bint is_plain = (pair.anchor == NO_BIT) & (pair.spokes == 0)
    cdef bint is_in_line = (pair.lines & search.through[anchor][pair.word]) != 0
    return (pair.anchor == anchor) | (is_plain & is_in_line)


cdef inline bint can_be_anchor(const HubSearch* search, const Gap* gap, int line) noexcept nogil:
    """Whether the gap lies in a pair that crosses the line, and that is no spoke."""
    cdef const Pair* hub = gap.holders[0]
    cdef Bit partner = partner_in(hub, gap.cell) if hub.lines else gap.cell
    cdef bint is_along = search.through[partner][line >> 6] >> (line & 63) & 1
    return (hub.anchor == NO_BIT) & (not is_along)


cdef inline int packed_choice(
    const Gap* gaps, const Price* prices, int anchor, int one, int other, Word lines, Word bare
) noexcept nogil:
    """`lines` are those that pass the anchor, and `bare` those that are uncovered now."""
    lines &= gaps[one].lines & gaps[other].lines & (bare | prices[one].freed | prices[other].freed)
    cdef int gain = LINE_GAIN * count_bits(lines) - prices[one].loss - prices[other].loss
    gain -= BARRED_LOSS * ((one == other) | (other == anchor))
    return gain * (1 << GAIN_SHIFT) + ((anchor << PLACE_BITS | one) << PLACE_BITS | other)


cdef inline int best_spoke(
    const HubSearch* search, const Gap* gaps, const Price* alone, int line, int anchor
) noexcept nogil:
    """The best packed choice with this anchor. It shares a cell, or a plain pair would do."""
    cdef Price prices[MAX_SIDE]
    cdef Bit partner = partner_in(gaps[anchor].holders[0], gaps[anchor].cell)
    cdef int i, j, best = -BARRED_LOSS * (1 << GAIN_SHIFT), word = line >> 6
    cdef Word left, shareable = 0, bare = uncovered(search, word)
    for i in range(search.sizes[line]):
        prices[i] = alone[i]
        shareable |= <Word>(
            can_anchor(search, gaps[i].holders[0], partner) | (gaps[i].holders[1].anchor == partner)
        ) << i
    left = shareable = shareable & ~(<Word>1 << anchor)
    while left:
        i, left = lowest_bit(left), left & left - 1
        prices[i] = price_shared(search, &gaps[i], word, partner)
    while shareable:
        i, shareable = lowest_bit(shareable), shareable & shareable - 1
        for j in range(search.sizes[line]):
            best = max(best, packed_choice(gaps, prices, anchor, i, j, gaps[anchor].lines, bare))
    return best


cdef inline int best_choice(const HubSearch* search, int line) noexcept nogil:
    """Of the pairs and spokes that would cover a line, with noise to break ties."""
    cdef const HubPairing* pairing = &search.pairing
    cdef Gap gaps[MAX_SIDE]
    cdef Price prices[MAX_SIDE]
    cdef Gap* gap
    cdef int i, j, best = -BARRED_LOSS * (1 << GAIN_SHIFT), word = line >> 6
    cdef Word anchors = 0, bare = uncovered(search, word), noise = mix(search.random)
    for i in range(search.sizes[line]):
        gap = &gaps[i]
        gap.cell = search.gaps[line][i]
        gap.lines = search.through[gap.cell][word]
        gap.own_loss = (
            <int>(noise % LINE_GAIN)
            + BARRED_LOSS * has_bit(&search.barred, gap.cell)
            - PREFERRED_GAIN * has_bit(&search.preferred, gap.cell)
        )
        for j in range(2):
            gap.holders[j] = &pairing.pairs[pairing.holders[gap.cell][j]]
        prices[i], noise = price_alone(search, gap, word), noise // LINE_GAIN
        anchors |= <Word>can_be_anchor(search, gap, line) << i
    for i in range(search.sizes[line]):
        for j in range(i):
            best = max(best, packed_choice(gaps, prices, NO_PLACE, i, j, ~(<Word>0), bare))
    while anchors:
        i, anchors = lowest_bit(anchors), anchors & anchors - 1
        best = max(best, best_spoke(search, gaps, prices, line, i))
    return best


cdef inline void vacate(HubSearch* search, Bit cell, Bit anchor) noexcept nogil:
    """Break the cell's pairs, but for one that can be a spoke of `anchor`, if that is given."""
    cdef const uint8_t* holders = search.pairing.holders[cell]
    cdef int kept
    while True:
        kept = anchor != NO_BIT and can_anchor(search, &search.pairing.pairs[holders[0]], anchor)
        if holders[kept] == NO_PAIR:
            return
        break_pair(search, holders[kept])


cdef bint cover_line(HubSearch* search, int line) noexcept nogil:
    """False if too many of its gaps are barred, or no slot is left."""
    cdef HubPairing* pairing = &search.pairing
    cdef const short* gaps = search.gaps[line]
    cdef int i, slot = NO_PAIR + 1, choice = best_choice(search, line)
    if choice >> GAIN_SHIFT < -BARRED_LOSS // 2:
        return False
    cdef Bit[2] cells = [gaps[choice >> PLACE_BITS & PLACE_MASK], gaps[choice & PLACE_MASK]]
    cdef Bit anchor = NO_BIT, partner = NO_BIT
    cdef bint is_shared = False
    if choice >> 2 * PLACE_BITS & PLACE_MASK != NO_PLACE:
        anchor = gaps[choice >> 2 * PLACE_BITS & PLACE_MASK]
        partner = partner_in(holder_of(pairing, anchor), anchor)
    for i in range(2):
        vacate(search, cells[i], partner)
    for i in range(2):
        if pairing.holders[cells[i]][0] != NO_PAIR:
            is_shared = True
            set_anchor(search, holder_of(pairing, cells[i]), partner)
    while slot < pairing.slots and pairing.pairs[slot].lines:
        slot += 1
    if slot == MAX_SLOTS:
        return False
    make_pair(search, slot, cells[0], cells[1], line >> 6, anchor if is_shared else NO_BIT)
    return True


# The search.


cdef void take_over(HubSearch* search, const Pair* old) noexcept nogil:
    """Add a pair of the last pairing, if it still covers a line. Hubs are added before spokes."""
    cdef const HubPairing* pairing = &search.pairing
    cdef Bit one = old.cells[0], other = old.cells[1], anchor = old.anchor
    cdef int word
    cdef Word lines
    if not has_bit(&search.live, one) or not has_bit(&search.live, other):
        return
    if anchor != NO_BIT and pairing.holders[anchor][0] == NO_PAIR:
        anchor = NO_BIT  # The hub is gone, so only one of the pairs that shared a cell can stay.
        if pairing.holders[one][0] != NO_PAIR or pairing.holders[other][0] != NO_PAIR:
            return
    for word in range(search.words):
        lines = search.through[one][word] & search.through[other][word]
        if lines and (anchor == NO_BIT or lines & search.through[anchor][word]):
            make_pair(search, pairing.slots, one, other, word, anchor)
            return


cdef void start_from_last(HubSearch* search) noexcept nogil:
    cdef HubPairing* pairing = &search.pairing
    cdef Pair* pair
    cdef int is_spoke, slot
    memset(pairing, 0, sizeof(HubPairing) - (MAX_SLOTS - 1) * sizeof(Pair))
    pairing.slots, pairing.pairs[NO_PAIR].anchor = NO_PAIR + 1, NO_BIT
    for is_spoke in range(2):
        for slot in range(search.found.slots):
            pair = &search.found.pairs[slot]
            if pair.lines and (pair.anchor != NO_BIT) == is_spoke:
                take_over(search, pair)
    for slot in range(pairing.slots):
        pair = &pairing.pairs[slot]
        pair.made_at = LONG_AGO
        if pair.anchor != NO_BIT and not shared_cells(pairing, pair):
            set_anchor(search, pair, NO_BIT)
    drop_needless_pairs(search)


cdef inline int count_uncovered(const HubSearch* search) noexcept nogil:
    cdef int word, count = 0
    for word in range(search.words):
        count += count_bits(uncovered(search, word))
    return count


cdef bint take_step(HubSearch* search, Meter* meter, int uncovered_lines) noexcept nogil:
    """Cover a random one of the uncovered lines. False if the search cannot go on."""
    cdef int word = 0, rank = random_below(&search.random, uncovered_lines)
    while rank >= count_bits(uncovered(search, word)):
        rank, word = rank - count_bits(uncovered(search, word)), word + 1
    cdef int bit = nth_bit(uncovered(search, word), rank)
    search.stubborn[word] |= search.picked[word] & <Word>1 << bit
    search.picked[word] |= <Word>1 << bit
    search.steps += 1
    if search.steps % STUBBORN_STEPS == 0:
        memcpy(search.picked, search.stubborn, sizeof(search.picked))
        memset(search.stubborn, 0, sizeof(search.stubborn))
    if search.steps % STEPS_PER_NODE == 0 and not spend_node(meter):
        return False
    return cover_line(search, 64 * word + bit)


cdef bint cover_all(HubSearch* search, Meter* meter, int patience) noexcept nogil:
    """The nearer it has come to covering every line, the longer it goes on without progress."""
    cdef int left, halvings, fewest = MAX_HUB_LINES + 1, last_step = 0
    while (left := count_uncovered(search)):
        if left < fewest:
            fewest, halvings = left, min(3 * (left - 1) // 4, 31)
            last_step = search.steps + max(patience >> halvings, <int>MIN_PATIENCE)
        if search.steps >= last_step or not take_step(search, meter, left):
            return False
    return True


cdef bint spare_cell(HubSearch* search, Meter* meter, Bit cell) noexcept nogil:
    """Try to do without a cell, and without taking up another that is not preferred."""
    cdef int left, _
    search.barred = without(without(search.live, search.preferred), paired_cells(&search.pairing))
    add_bit(&search.barred, cell)
    vacate(search, cell, NO_BIT)
    for _ in range(SPARING_STEPS):
        if not (left := count_uncovered(search)) or not take_step(search, meter, left):
            break
    return count_uncovered(search) == 0


cdef void keep_as_found(HubSearch* search) noexcept nogil:
    drop_needless_pairs(search)
    copy_pairing(&search.found, &search.pairing)


cdef void spare_other_cells(HubSearch* search, Meter* meter) noexcept nogil:
    """Each cell that the pairing does without is a move of the attacker's that it refutes too."""
    cdef Bitboard others = without(search.live, search.preferred)
    cdef int failures = 0
    cdef Bit cell
    while failures < SPARING_FAILURES and (cell := take_bit(&others)) != NO_BIT:
        if search.pairing.holders[cell][0] == NO_PAIR:
            continue
        if spare_cell(search, meter, cell):
            keep_as_found(search)
        else:
            failures += 1
            copy_pairing(&search.pairing, &search.found)


cdef bint is_sound(const HubSearch* search) noexcept nogil:
    """Whether the pairs are a pairing with hubs, going by their cells and anchors alone."""
    cdef const HubPairing* pairing = &search.found
    cdef const Pair* pair
    cdef uint8_t uses[MAX_BITS]
    cdef short anchors[MAX_BITS]   # By cell: that of its first pair,
    cdef short partners[MAX_BITS]  # and the other cell of that.
    cdef Word covered[LINE_WORDS]
    cdef Word lines
    cdef int is_spoke, slot, i
    cdef Bit cell
    memset(uses, 0, sizeof(uses))
    memset(covered, 0, sizeof(covered))
    for is_spoke in range(2):
        for slot in range(pairing.slots):
            pair = &pairing.pairs[slot]
            if not pair.lines or (pair.anchor != NO_BIT) != is_spoke:
                continue
            if is_spoke and (uses[pair.anchor] != 1 or anchors[pair.anchor] != NO_BIT):
                return False  # Its anchor is in no hub.
            lines = search.through[pair.anchor][pair.word] if is_spoke else ~(<Word>0)
            for i in range(2):
                cell = pair.cells[i]
                if not has_bit(&search.live, cell):
                    return False
                uses[cell] += 1
                if uses[cell] == 1:
                    anchors[cell], partners[cell] = pair.anchor, pair.cells[i ^ 1]
                elif uses[cell] > 2 or not is_spoke or anchors[cell] != partners[pair.anchor]:
                    return False  # Only spokes of a hub's two cells may share a cell.
                lines &= search.through[cell][pair.word]
            covered[pair.word] |= lines
    for i in range(search.words):
        if search.lines[i] & ~covered[i]:
            return False
    return True


cdef bint find_hub_pairing(HubSearch* search, Meter* meter, int patience) noexcept nogil:
    """Whether a pairing of the lines is now in `search.found`. Giving up is always safe."""
    search.steps = 0
    clear_bits(&search.barred)
    memset(search.picked, 0, sizeof(search.picked))
    memset(search.stubborn, 0, sizeof(search.stubborn))
    start_from_last(search)
    if not cover_all(search, meter, patience):
        return False
    keep_as_found(search)
    if some(search.preferred):
        spare_other_cells(search, meter)
    invariant(is_sound(search), "the local search keeps to the rules of hubs")
    return is_sound(search)
