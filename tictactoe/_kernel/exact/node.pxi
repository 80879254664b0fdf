# The state of the exact search. `Cells` and WIDTH come from the module that includes it.
from libc.stdint cimport int64_t, uint16_t, uint64_t, uint8_t

from ..base.bitboard cimport Bit, clear_bits, fill_bits, has_bit
from ..base.hashing cimport Key
from ..base.limits cimport Meter
from ..base.platform cimport lowest_bit
from ..base.sets cimport both, either, minus, only_if, plus, size, some, within, without
from ..base.table cimport Table
from ..game.geometry cimport MAX_SIDE
from ..lemmas.steps cimport Log, Step
from .hubs cimport HubSearch
from .line_game cimport ATTACKER, DEFENDER, NO_DEADLINE, Hypergraph
from .move_order cimport Rating
from .pruning cimport PRUNING_RULES, SUBSUMPTION

# A node's result is the role that succeeds there, ATTACKER or DEFENDER, or else one of these.
cdef enum:
    UNSETTLED = -1
    # Unsettled, and the table remembers that no pairing was found: by a brief look, or a full one.
    NOT_PAIRED_BRIEFLY = -2
    NOT_PAIRED = -3

cdef enum Plan:
    # How a node that no theorem settles is searched.
    CHOICE       # The mover tries the cells of `untried`, until one succeeds.
    BLOCK        # The mover must block, so that one move decides.
    FREE_MOVE    # The attacker makes a threat that costs nothing, so that one move decides.
    FIRST_PART   # The lines fall into two parts. The one on `untried` is searched first.
    SECOND_PART

cdef struct Node:
    # The game.
    uint16_t* lines[2]   # By role: indices into `Negamax.windows`.
    int counts[2]        # By role: how many lines.
    Cells empty
    int mover            # A role.
    int deadline         # How many moves the attacker may still make, or NO_DEADLINE.
    Cells twins          # The pairs of cells that `remove_twins` has taken out of the game.

    # The table.
    Key key
    Cells live           # The live cells, once `key` is set.
    bint is_keyed        # Whether `key` is set, so that the result is to be stored.
    int64_t entered      # The search's node count on arrival.
    int symmetries       # Bit i is set if the hypergraph's symmetry i maps this node onto itself.

    # The moves.
    Plan plan
    Bit move             # The one being tried, or the one that succeeded.
    Cells zone           # The relevance zone of the result so far; see theorems.pxi.
    Cells untried        # The moves that are not yet refuted; or the cells of the part in hand.
    Cells dominated      # These need not be tried, even though they are in `untried`.
    short dominators[WIDTH]  # For each of them, a cell that is at least as good.

    # The order of the moves; see ordering.pxi.
    int weights[WIDTH]
    Cells postponed      # These have used up their allowance for this round.
    int64_t allowance    # The nodes for this round's first move.
    int64_t cutoff       # The search's node count at which `move` is postponed.
    int64_t cutoff_above  # The earliest cutoff of the nodes above this one.
    bint is_rated        # Whether the weights are the network's.
    bint has_rounds      # Whether moves get allowances.
    int64_t cost         # The nodes that the network expects of it, or else half its parent's.
    bint has_failed      # Whether a move has been refuted by a real search.
    Cells deferred       # Other threads were searching these.
    int64_t* busy        # The counter that `move` has raised, or NULL.

cdef struct Derivation:
    # For a certificate, each node on the path has one of these too; see certify.pxi.
    Step step            # That derives the node's lemma, once it is settled.
    Step usual           # What answers the moves that are not listed.
    Cells listed
    Cells open           # Those of them that have no answer yet.
    Step answers[WIDTH]  # By listed move.

cdef struct Survey:
    # One role's lines at the node that is being examined. The next node overwrites it.
    Cells* gaps          # By line: its empty cells.
    uint8_t* sizes       # By line: how many they are.
    Cells cells          # All the gaps.
    Cells covered        # All the gaps, and the role's stones on its lines.
    Cells wins           # The gaps of the lines that have one: each wins at once.
    Cells threats        # The gaps of the lines that have two: each threatens to win.
    Cells forks          # The cells that lie on two of those lines.

cdef struct Pairing:
    # See pairing.pxi.
    int demands
    int steps
    Cells taken                  # The cells of all the pairs.
    Cells preferred
    Cells allowed[MAX_DEMANDS]   # By demand: the cells that it may choose from.
    Cells held[MAX_DEMANDS]      # By demand: its pair.
    short holders[WIDTH]         # By taken cell: the demand that holds it.
    int backbone                 # How many of the demands were made before any backtracking.
    uint16_t* loose              # The lines that have no demand in the backbone.
    uint16_t* previous            # For each loose line, the backbone's demand before it.

cdef struct Decision:
    # How the search for a pairing has covered one loose line, so that it can be taken back.
    int line
    int option     # The next way to try.
    int demand
    Cells before   # What the demand allowed until then. Nothing, if the demand is a new one.

cdef struct Negamax:
    # One thread's search.
    const Hypergraph* graph
    Cells* windows       # The hypergraph's, at this width.
    Table* table
    Meter meter
    int pruning          # The rules that are turned on.
    int64_t fired[PRUNING_RULES]
    int64_t nodes
    Node* path           # From the root down.
    Node* node           # The next to be examined.
    Survey surveys[2]
    Cells common[WIDTH]  # By live cell: the cells that lie on every one of its lines.
    Pairing pairing
    HubSearch* hubs
    Decision* decisions
    short partners[WIDTH]  # For each twin on the path, the other.
    Rating rating        # Its weights are NULL if no network orders the moves.
    short rated_as[WIDTH]  # By cell: its number in `rating`.
    int widest
    int64_t unrated_nodes  # So many are searched before the network is first asked.

    # For a certificate. Otherwise they are NULL.
    Log* log
    Derivation* derivations

cdef Cells NO_CELLS, ALL_CELLS
clear_bits(&NO_CELLS)
fill_bits(&ALL_CELLS)


cdef inline bint uses(const Negamax* search, int rule) noexcept nogil:
    return search.pruning & rule


cdef inline void count_firing(Negamax* search, int rule) noexcept nogil:
    search.fired[lowest_bit(rule)] += 1


# Keeps each side's lines from node to node.
#
# A line is an index into `windows`. The lists of all the nodes on the path lie end to end in one
# array, so a child's lists start where its parent's stop:
#
#     | root: attacker's | root: defender's | child: attacker's | child: defender's | ...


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
