"""The network against a plain model in NumPy, and each instruction set against the others."""

import itertools
import random

import numpy as np
import pytest
from sampling import melee, skirmish
from tictactoe._probe import PatternProbe, describe

import tictactoe
from tictactoe import Board, Engine
from tictactoe._kernel.network.inference import FORMAT, INSTRUCTIONS, Network, Weights
from tictactoe._search import weights as shipped
from tictactoe._search.networks import ROLES, weights_for

SHIPPED = shipped.read("freestyle.bin")
STEPS = [(0, 1), (1, 0), (1, 1), (1, -1)]
LAYOUT = np.dtype(
    [
        ("by_profile", "<i2", (2, 1380, 3, 32)),
        ("by_line", "<i2", (2, 496, 2, 32)),
        ("message_by_pair", "<i2", (2, 13, 13, 32)),
        ("node_by_margins", "<i2", (6, 6, 32)),
        ("own_taps", "<i2", (2, 32)),
        ("taps", "<i2", (3, 2, 4, 5, 5, 32)),
        ("node_bias", "<i2", (2, 3, 3, 32)),
        ("message_bias", "<i2", (2, 3, 3, 32)),
        ("summary_bias", "<i2", (3, 32)),
        ("hidden_bias", "<i2", 32),
        ("query_bias", "<i2", (4, 32)),
        ("outcome", "<i2", (4, 128)),
        ("prior_by_distance", "<i2", (2, 6, 6)),
        ("outcome_bias", "<i2", 24),
        ("node", "i1", (2, 3, 3, 32, 32)),
        ("message", "i1", (2, 3, 3, 32, 32)),
        ("context", "i1", (2, 96, 32)),
        ("summary", "i1", (3, 224, 32)),
        ("hidden", "i1", (96, 32)),
        ("query", "i1", (4, 96, 32)),
    ]
)
WALL = "wall"


def noise(seed, bits):
    """A file of random numbers. With more than 10 bits, its sums overflow."""
    rng, numbers = np.random.default_rng(seed), np.zeros((), LAYOUT)
    for name in LAYOUT.names:
        limit = 1 << (
            min(bits + 5 * ("taps" in name), 15) if numbers[name].itemsize == 2 else bits - 8
        )
        numbers[name] = rng.integers(1 - limit, limit, numbers[name].shape)
    return FORMAT.pack(numbers.tobytes())


def overflowing():
    """Half of the lanes have sums that leave 16 bits, some upwards and some downwards."""
    numbers = np.frombuffer(noise(4, 10)[-LAYOUT.itemsize :], LAYOUT).copy()
    for sums in numbers["by_profile"][0, :, :, :2], numbers["node_bias"], numbers["summary_bias"]:
        sums[..., ::2] = [32_000, -32_000] * 8
    return FORMAT.pack(numbers.tobytes())


class PlainGraph:
    """The network's inputs, from the board and the shapes alone."""

    def __init__(self, board):
        self.board, self.players = board, (board.turn, board.turn.opponent)
        self.patterns = PatternProbe(board._snapshot(), None).patterns()
        self.sides = (0, 1) if board.turn is tictactoe.X else (1, 0)
        threats = {
            cell: [profile % 16 for profile in self._profiles(cell)]
            for cell in range(board.rows * board.cols)
        }
        self.cells = [cell for cell, both in threats.items() if any(both)]
        self.nodes = [cell for cell, both in threats.items() if max(both) >= 3]
        for kinds in [[2, 0], [2, 1], [2, 2], [1, 2], [0, 2]], [[1, 1]], [[1, 0]], [[0, 1]]:
            more = [cell for cell, both in threats.items() if both in kinds]
            if len(self.nodes + more) > 48:
                break
            self.nodes += more

    def _bit(self, cell):
        return cell + cell // self.board.cols

    def _profiles(self, cell):
        return [self.patterns["profiles"][self._bit(cell)][side] for side in self.sides]

    def profile_rows(self, cell):
        return [each if each < 16 else 15 + each // 16 for each in self._profiles(cell)]

    def kind(self, cell):
        return [(0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2)[each % 16] for each in self._profiles(cell)]

    def shapes(self, cell, direction):
        quads = self.patterns["quads"][self._bit(cell)]
        return [quads >> 16 * side + 4 * direction & 15 for side in self.sides]

    def neighbour(self, cell, direction, steps):
        (row, col), (down, right) = self.board.coords(cell), STEPS[direction]
        row, col = row + steps * down, col + steps * right
        is_inside = 0 <= row < self.board.rows and 0 <= col < self.board.cols
        return row * self.board.cols + col if is_inside else None

    def along(self, cell, direction, steps):
        cells = [self.neighbour(cell, direction, step) for step in steps]
        return [WALL if each is None else self.board[each] for each in cells]

    def line(self, cell, direction, player):
        halves = []
        for steps in range(1, 5), range(-1, -5, -1):
            stones = self.along(cell, direction, steps)
            stones = itertools.takewhile(lambda stone: stone in (None, player), stones)
            halves.append(int("1" + "".join("01"[stone is player] for stone in stones), 2) - 1)
        return max(halves) * (max(halves) + 1) // 2 + min(halves)

    def tie(self, cell, direction, distance, player):
        windows = [self.along(cell, direction, range(at, at + 5)) for at in range(distance - 4, 1)]
        is_open = {None, player}.issuperset
        return max((1 + each.count(player) for each in windows if is_open(each)), default=0)

    def links(self):
        """Each has its two nodes, its direction, and the indices of its tap."""
        for one, direction, distance in itertools.product(self.nodes, range(4), range(1, 5)):
            if (other := self.neighbour(one, direction, distance)) in self.nodes:
                ties = [self.tie(one, direction, distance, player) for player in self.players]
                if any(ties):
                    yield one, other, direction, (direction // 2, 4 - distance, *ties)

    def margins(self, cell):
        row, col = self.board.coords(cell)
        return unordered(min(row, self.board.rows - 1 - row), min(col, self.board.cols - 1 - col))

    def distance(self, cell, age):
        if len(self.board.moves) <= age:
            return 0, 0
        recent = self.board.coords(self.board.moves[-1 - age])
        return unordered(*np.abs(np.subtract(self.board.coords(cell), recent)))


def unordered(*steps):
    return tuple(sorted(min(each, 5) for each in steps))


def scaled(numbers, factors):
    return (numbers * factors + (1 << 14)) >> 15


def activated(sums):
    return scaled(sums, 1 << 9).clip(0, 127)


def pooled_sum(vectors, bits):
    return scaled(sum(vectors, np.zeros(32, int)), 1 << 15 - bits).clip(max=127)


def softplus(logit):
    return round(200 * np.logaddexp(0, (logit * 200 >> 11) / 200))


def plain_model(data, graph):
    """The score, the doubt and the legal moves' priors, in integers that never overflow."""
    numbers = np.frombuffer(data[-LAYOUT.itemsize :], LAYOUT)[0]
    weights = {name: numbers[name].astype(np.int64) for name in LAYOUT.names}

    def by_profile(cell):
        return weights["by_profile"][[0, 1], graph.profile_rows(cell)].sum(0)

    def cell_vector(cell):
        return activated(by_profile(cell)[0])

    sums, messages = {}, {}
    for node in graph.nodes:
        sums[node] = by_profile(node)[1] + weights["node_by_margins"][graph.margins(node)]
        for direction in range(4):
            lines = [graph.line(node, direction, player) for player in graph.players]
            for_node, for_message = weights["by_line"][[0, 1], lines].sum(0)
            by_pair = weights["message_by_pair"][(direction // 2, *graph.shapes(node, direction))]
            message = (by_profile(node)[2] + for_message + by_pair).clip(0)
            sums[node] += for_node + scaled(message, weights["own_taps"][direction // 2])
            messages[node, direction] = message
    pooled, rounds, links = [pooled_sum(map(cell_vector, graph.cells), 4)], [], list(graph.links())
    for number, taps in enumerate(weights["taps"]):
        for one, other, direction, kind in links:
            sums[one] += scaled(messages[other, direction], taps[kind])
            sums[other] += scaled(messages[one, direction], taps[kind])
        vectors = {node: activated(sums[node]) for node in graph.nodes}
        rounds.append(vectors)
        pooled += [pooled_sum(vectors.values(), 3), np.max([0 * pooled[0], *vectors.values()], 0)]
        for node, vector in vectors.items() if number < 2 else ():
            context = np.hstack([pooled[0], *pooled[-2:]]) @ weights["context"][number]
            layer = number, *graph.kind(node)
            sums[node] = vector @ weights["node"][layer] + context + weights["node_bias"][layer]
            message = vector @ weights["message"][layer] + weights["message_bias"][layer]
            messages |= {(node, direction): message for direction in range(4)}
    summary = activated(np.hstack(pooled) @ weights["summary"] + weights["summary_bias"]).flatten()
    hidden = activated(summary @ weights["hidden"] + weights["hidden_bias"])
    last = np.hstack([summary, hidden])
    outcomes = (weights["outcome"] @ last >> 5) + weights["outcome_bias"][:4]
    win, loss = outcomes[:2]
    doubt = tuple(4 * ((outcomes[2:] * 200 >> 11) // 4).clip(0, 255))
    queries, priors = summary @ weights["query"] + weights["query_bias"], {}
    for move in graph.board.legal_moves():
        vectors = [cell_vector(move), *(each.get(move, 0 * hidden) for each in rounds)]
        prior = (queries * vectors).sum() >> 5
        prior += sum(weights["prior_by_distance"][age][graph.distance(move, age)] for age in (0, 1))
        priors[move] = int(prior / 8)
    return np.clip(softplus(win) - softplus(loss), -5000, 5000), doubt, priors


def boards():
    rng = random.Random(1)
    yield from (Board(15), Board.from_moves("a1 t20 a20 t1", 20), Board.from_moves("c1", 1, 9, k=5))
    for _ in range(2):
        yield from (skirmish(rng, side, 5, stones) for side, stones in [(7, 9), (15, 20), (20, 30)])
        yield from (melee(rule, rng, side=15, stones=24) for rule in ("exact", "renju"))
    yield skirmish(rng, 19, 6, 30)


def outputs(network, board):
    probe = PatternProbe(board._snapshot(), Weights(network, network))
    return probe.value(), probe.doubt(), probe.priors()


@pytest.mark.parametrize("data", [noise(1, 10), overflowing()], ids=["small", "overflowing"])
def test_every_instruction_set_gives_the_plain_models_numbers(data):
    networks = {name: Network(data, name) for name in INSTRUCTIONS}
    for board in boards():
        expected = plain_model(data, PlainGraph(board))
        for name, network in networks.items():
            assert outputs(network, board) == expected, (name, board)


def crowded_boards():
    """They have three or four times the usual nodes, and so the largest sums."""
    rng = random.Random(1)
    for side, stones in [(15, 60), (15, 90), (20, 100), (20, 150)] * 2:
        yield melee("freestyle", rng, side=side, span=side, stones=stones)


@pytest.mark.parametrize("role", ROLES)
def test_the_shipped_weights_seldom_overflow_a_sum_on_its_way_and_then_lose_little(role):
    data = shipped.read(f"{role}.bin")
    pairs = [
        (outputs(Network(data), board), plain_model(data, PlainGraph(board)))
        for board in [*boards(), *crowded_boards()]
    ]
    assert sum(found != exact for found, exact in pairs) <= 2
    assert max(abs(found[0] - exact[0]) for found, exact in pairs) < 50


@pytest.mark.parametrize("data", [SHIPPED, noise(2, 12), noise(3, 15)], ids=range(3))
def test_the_instruction_sets_agree_where_sums_overflow_on_their_way(data):
    *others, plain = [Network(data, name) for name in INSTRUCTIONS]
    for board, network in itertools.product(boards(), others):
        assert outputs(network, board) == outputs(plain, board), board


@pytest.mark.parametrize("shape", [(20, 20), (15, 15), (6, 19)])
def test_the_way_to_a_position_leaves_no_trace(shape):
    board, rng = Board(*shape, k=5), random.Random(1)
    weights = Weights(*[Network(noise(3, 11))] * 2)
    probe = PatternProbe(board._snapshot(), weights)
    for _ in range(60):
        for _ in range(rng.randint(0, min(len(board.moves), 3))):
            probe.pop(), board.pop()
        for _ in range(rng.randint(1, 4)):
            move = rng.choice(
                [cell for cell in board.legal_moves() if not board._after(cell).is_over]
            )
            probe.push(move), board.push(move)
        assert probe.priors() == PatternProbe(board._snapshot(), weights).priors()


def as_gaps(priors):
    top = max(priors.values())
    return {cell: -16 * min((top - prior) // 16, 255) for cell, prior in priors.items()}


def shipped_probe(board):
    return PatternProbe(board._snapshot(), weights_for(board))


def test_the_cache_of_priors_keeps_each_ones_gap_to_the_best():
    board, rng = Board.from_moves("e5 e4 f4", 10), random.Random(1)
    probe = shipped_probe(board)
    for move in rng.choices(board.legal_moves(), k=300):  # Most of them come again.
        probe.push(move)
        assert probe.priors(cached=True) == as_gaps(probe.priors())
        probe.pop()


def test_another_order_of_moves_finds_the_priors_of_the_first():
    """Priors depend a little on the last two moves, which shows where they came from."""
    probe, found = shipped_probe(Board(10)), []
    for moves in (44, 34, 67, 56), (67, 56, 44, 34):
        for move in moves:
            probe.push(move)
        found.append((probe.priors(cached=True), as_gaps(probe.priors())))
        for _ in moves:
            probe.pop()
    (_, first), (cached, fresh) = found
    assert cached == first != fresh


def test_a_list_of_moves_that_is_too_long_for_the_cache_gets_exact_priors():
    probe = shipped_probe(Board.from_moves("e5 e4 f4", 12))
    assert probe.priors(cached=True) == probe.priors(cached=True) == probe.priors()


def test_a_game_to_describe_needs_a_best_move_for_each_move():
    with pytest.raises(ValueError, match="each move"):
        describe(Board(15)._snapshot(), np.int16([0, 1]), np.int16([0]))


def test_the_plain_instructions_are_always_there_and_others_are_refused():
    assert INSTRUCTIONS[-1] == "plain"
    with pytest.raises(ValueError, match="not 'mmx'"):
        Network(SHIPPED, "mmx")


def opinion(board):
    probe = shipped_probe(board)
    return probe.value(), probe.priors()


@pytest.mark.parametrize("rule", ["freestyle", "exact", "renju"])
def test_a_mirror_image_gets_the_same_opinion(rule):
    board = Board.from_moves("c4 d5 d3 e4 e2 b5 f5", 9, 14, rule=rule)
    score, priors = opinion(board)
    for shape, image in [
        ((14, 9), lambda row, col: col * 9 + row),
        ((9, 14), lambda row, col: (8 - row) * 14 + col),
    ]:
        moves = [image(*board.coords(move)) for move in board.moves]
        mirrored = {image(*board.coords(move)): prior for move, prior in priors.items()}
        assert opinion(Board.from_moves(moves, *shape, rule=rule)) == (score, mirrored)


def test_a_search_seldom_moves_the_score_further_than_the_doubt():
    """Each should be exceeded about one time in ten, and more doubt should mean more error."""
    rng, rows = random.Random(1), []
    for _ in range(40):
        board = skirmish(rng, 15, 5, 4)
        while len(board.moves) < 30 and not board.is_over:
            probe = shipped_probe(board)
            result = Engine(level=9, seed=1, memory_mb=1).search(board, nodes=1000)
            if abs(probe.value()) < 600 and not board.winning_moves(board.turn.opponent):
                rows.append((np.clip(result.score, -1400, 1400) - probe.value(), *probe.doubt()))
            board.push(result.move)
    error, rise, fall = np.transpose(rows)
    assert 0.03 < np.mean(error > rise) < 0.2 and 0.03 < np.mean(-error > fall) < 0.2
    is_doubtful = rise + fall > np.median(rise + fall)
    assert np.abs(error[is_doubtful]).mean() > 1.5 * np.abs(error[~is_doubtful]).mean()


def test_it_sees_what_lies_near_what():
    """The two twos make the same shapes in both positions, but can work together only in one."""
    far_replies = [(0, 0), (0, 19), (19, 0), (19, 19)]

    def with_twos(*stones):
        moves = [move for pair in zip(stones, far_replies, strict=True) for move in pair]
        return opinion(Board.from_moves([row * 20 + col for row, col in moves], 20))[0]

    assert with_twos((8, 8), (8, 9), (10, 9), (10, 10)) > with_twos(
        (5, 5), (5, 6), (14, 12), (14, 13)
    )
