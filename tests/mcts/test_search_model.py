"""The search beside a plain model of PUCT, and its proofs beside the solver."""

import itertools
import math
import random
import zlib

import numpy as np
import pytest
from reference import model_of
from sampling import after, crowded, melee, positions, skirmish
from tictactoe._probe import as_unknown_game

import tictactoe as ttt
from tictactoe import Board, mcts, suites
from tictactoe.variants import Pente, TerniLapilli

KEPT = 16
CROWDED = [(3, 4, 3), (4, 4, 3), (4, 4, 4), (5, 5, 4), (2, 9, 3), (9, 9, 5)]


def opinion(planes, mask, sharpness):
    """Arbitrary priors and a value, which depend on all that an evaluator is shown."""
    rng = np.random.default_rng(zlib.crc32(planes.tobytes() + mask.tobytes()))
    return rng.random(len(mask)) ** sharpness, rng.uniform(-0.9, 0.9)


def network(sharpness):
    def evaluate(planes, masks):
        return tuple(zip(*map(opinion, planes, masks, itertools.repeat(sharpness)), strict=True))

    return evaluate


class Node:
    """PUCT with a board and every prior in each node. Values are for the side to move."""

    def __init__(self, board, sharpness, exploration, prove, is_root=False):
        self.board, self.settings = board, (sharpness, exploration, prove)
        self.children, self.visits, self.total, self.exact = {}, 0, 0.0, None
        self.allowed = math.inf if is_root else 0  # Children, before it is evaluated again.
        if board.is_over:
            self.exact = -1 if board.winner else 0
        elif prove and any(after(board, move).winner for move in board.winning_moves()):
            self.exact = 1

    @property
    def value(self):
        return self.total / self.visits if self.exact is None else self.exact

    def evaluate(self):
        priors, value = opinion(self.board.observe(), self.board.legal_mask(), self.settings[0])
        legal = self.board.legal_moves()
        self.priors = dict(zip(legal, priors[legal] / priors[legal].sum(), strict=True))
        self.allowed += max(KEPT, 3 * len(self.children))
        return value

    def score(self, move):
        _, exploration, prove = self.settings
        child, prior = self.children.get(move), self.priors[move]
        if child is None and len(self.children) == self.allowed:
            prior = min(self.priors[tried] for tried in self.children)
        if child is None:
            return self.value + exploration * prior * math.sqrt(self.visits)
        if prove and child.exact == 1:
            return -math.inf
        return exploration * prior * math.sqrt(self.visits) / (1 + child.visits) - child.value

    def simulate(self):
        if self.exact is not None:
            value = self.exact
        elif not self.visits:
            value = self.evaluate()
        else:
            value = self.try_move(max(self.priors, key=self.score))
        self.visits += 1
        self.total += value
        return value

    def try_move(self, move):
        if move not in self.children:
            if len(self.children) == self.allowed:
                return self.evaluate()
            self.children[move] = Node(after(self.board, move), *self.settings)
        value = -self.children[move].simulate()
        known = [-child.exact for child in self.children.values() if child.exact is not None]
        if self.settings[2] and (1 in known or len(known) == len(self.priors)):
            value = self.exact = max(known)
        return value

    def evaluated_again(self):
        below = sum(child.evaluated_again() for child in self.children.values())
        return below + (KEPT < self.allowed < math.inf)


def assert_as_in_the_model(boards, simulations, sharpness, exploration, prove):
    result = mcts.search(
        boards, network(sharpness), simulations=simulations, exploration=exploration, prove=prove
    )
    roots = [Node(board, sharpness, exploration, prove, is_root=True) for board in boards]
    for row, root in enumerate(roots):
        while root.visits <= simulations and root.exact is None:
            root.simulate()
        tried = np.flatnonzero(~np.isnan(result.move_values[row])).tolist()
        assert tried == sorted(root.children)
        assert result.proven[row] == (root.exact is not None)
        assert result.visits[row].sum() == simulations
        for move, child in root.children.items():
            assert result.move_values[row, move] == pytest.approx(-child.value, abs=1e-6)
            if root.exact is None or child.exact != -root.exact:
                assert result.visits[row, move] == child.visits
        mean = sum(-child.value * child.visits for child in root.children.values()) / simulations
        expected = mean if root.exact is None else root.exact
        assert result.values[row] == pytest.approx(expected, abs=1e-6)
    assert result.nodes == sum(root.visits - 1 for root in roots)
    return roots


def wander(board, plies, rng):
    """A random game that stops early sooner than leave a win at once."""
    for _ in range(plies):
        options = [after(board, move) for move in board.legal_moves()]
        options = [each for each in options if not each.is_over and not each.winning_moves()]
        board = rng.choice(options or [board])
    return board


@pytest.mark.parametrize("prove", [False, True])
@pytest.mark.parametrize("shape", [(3, 3, 3), (4, 4, 3), (4, 5, 4), (1, 20, 3), (8, 8, 5)], ids=str)
def test_small_boards(shape, prove):
    boards = list(itertools.islice(positions(1, 3, 20, [shape]), 5))
    assert_as_in_the_model(boards, 200, 3, 1.5, prove)


@pytest.mark.parametrize("prove", [False, True])
@pytest.mark.parametrize("side", [15, 20])
def test_large_boards(side, prove):
    rng = random.Random(side)
    assert_as_in_the_model([skirmish(rng, side, stones=24) for _ in range(2)], 120, 40, 2, prove)


def test_a_node_that_has_tried_all_its_kept_moves_is_evaluated_again():
    board = Board.from_moves("e5 f5", 9)
    (root,) = assert_as_in_the_model([board], 1500, 1, 3, False)
    assert root.evaluated_again() > 0


def test_a_node_can_come_to_try_every_move():
    """The root has one good move, and below it all moves are alike."""
    seen = set()

    def evaluate(planes, masks):
        seen.update(each.tobytes() for each in planes if each.sum() == 2)
        priors = masks * 1.0
        priors[planes.sum(axis=(1, 2, 3)) == 0, 1:] = 0
        return priors, np.zeros(len(masks))

    result = mcts.search(Board(20), evaluate, simulations=403, seed=1)
    # One visit for the node, 399 for its moves, and one more after 16, 64 and 256 of them.
    assert result.visits[0, 0] == 403 and len(seen) == 399


@pytest.mark.parametrize("prove", [False, True])
def test_pente(prove):
    captures = Pente.from_moves("j10 k10 k11 l10 l12 i9 m10 j11 h8 i11 a1 j12")
    assert_as_in_the_model([Pente(), captures], 100, 60, 2, prove)
    assert_as_in_the_model([after(Pente(tournament=True), 180)], 60, 60, 2, prove)


@pytest.mark.parametrize(
    "shape", [(3, 3, 1), (4, 4, 2), (4, 4, 3), (7, 7, 4), (20, 20, 5), (9, 9, 6)], ids=str
)
def test_every_win_at_once_is_seen_and_they_share_the_visits(shape):
    rng, boards = random.Random(1), []
    while len(boards) < 500:
        board = Board(*shape)
        while not board.is_over:
            boards.append(board)
            board = after(board, rng.choice(board.legal_moves()))
    result = mcts.search(boards, simulations=10**9, nodes=1)
    assert result.proven.any()
    for board, visits, proven in zip(boards, result.visits, result.proven, strict=True):
        wins = board.winning_moves()
        assert proven == bool(wins)
        assert np.flatnonzero(visits > 1).tolist() == wins


def test_a_win_by_captures_is_seen_at_once():
    board = Pente.from_moves("j10")
    for row in range(0, 10, 2):  # O's pairs are captured one by one, while X's stones stay apart.
        for cell in (1, 0, 2, 3):
            board.push((row, cell + row % 4 * 7))
    assert board.winner is ttt.X and not board.winning_line
    move = board.pop()
    result = mcts.search(board, simulations=1)
    assert (result.moves[0], result.proven[0], result.nodes) == (move, True, 0)


@pytest.mark.parametrize("prove", [False, True])
def test_terni_lapilli(prove):
    rng = random.Random(1)
    boards = [wander(TerniLapilli(), plies, rng) for plies in (0, 5, 6, 9, 14, 30)]
    assert_as_in_the_model(boards, 200, 3, 2, prove)


def test_repetition_counts_the_moves_before_the_root():
    rng = random.Random(1)
    games = (wander(TerniLapilli(), 40, rng) for _ in range(200))
    board, move = next(
        (board, move)
        for board in games
        for move in board.legal_moves()
        if after(board, move).is_over
    )
    for evaluate in (None, network(1)):
        result = mcts.search(board, evaluate, simulations=300, exploration=20, prove=False, seed=1)
        assert result.move_values[0, move] == 0 and result.visits[0, move] > 1


def test_a_game_without_guarantees_is_searched_by_its_rules():
    board = Board.from_moves("b2 a1 c3", 4, k=4)
    assert_as_in_the_model([as_unknown_game(board, 0)], 200, 3, 2, True)
    assert (
        mcts.search(as_unknown_game(Board.from_moves("b2 b1"), 0), simulations=5000).values[0] == 1
    )


def assert_proofs_hold(board, result, row):
    value = ttt.solve(board).value
    assert result.values[row] == value, board
    assert board.is_over or ttt.solve(after(board, result.moves[row])).value == -value, board


def test_every_position_of_3x3_is_proven():
    boards = list(suites.positions(Board()))
    result = mcts.search(boards, simulations=10**6, exploration=1000, seed=1)
    assert len(boards) == 5478 and result.proven.all()
    for row, board in enumerate(boards):
        assert_proofs_hold(board, result, row)
        assert board.is_over or result.visits[row, result.moves[row]] == result.visits[row].max()


@pytest.mark.parametrize("evaluate", [None, network(8)], ids=["playouts", "nonsense"])
def test_what_is_proven_is_true(evaluate):
    values = []
    for seed, board in enumerate(itertools.islice(positions(2, 2, 9, CROWDED), 150)):
        simulations = 100 if evaluate else 5000
        result = mcts.search(board, evaluate, simulations=simulations, exploration=9, seed=seed)
        if result.proven[0]:
            assert_proofs_hold(board, result, 0)
            values.append(result.values[0])
    assert min(values.count(value) for value in (-1, 0, 1)) >= 5


def test_playouts_find_the_best_moves_without_proofs():
    boards = [board for board in suites.positions(Board(), symmetric=True) if not board.is_over]
    result = mcts.search(boards, simulations=3000, prove=False, seed=1)
    values = [ttt.solve(board).value for board in boards]
    assert [-ttt.solve(each).value for each in map(after, boards, result.moves)] == values
    assert np.abs(result.values - values).mean() < 0.05 and not result.proven.any()


@pytest.mark.parametrize("board", [Board(), Board(9, k=4), TerniLapilli()], ids=["3", "9", "terni"])
def test_one_simulation_is_one_uniformly_random_game(board):
    results = [mcts.search([board] * 100, simulations=1, seed=seed) for seed in range(60)]
    values = np.concatenate([result.values for result in results])
    tally = ttt.playouts(board, 50_000, seed=1)
    for value, games in [(1, tally.x), (-1, tally.o), (0, tally.draws)]:
        assert np.mean(values == value) == pytest.approx(games / 50_000, abs=0.025)
    firsts = sum(result.visits.sum(axis=0) for result in results)[board.legal_moves()]
    assert firsts.min() > firsts.mean() / 2


def test_playouts_win_and_block_on_a_large_board():
    board = Board.from_moves("h8 g8 i8 a1 j8 o1 k8", 15)
    result = mcts.search([board, after(board, "a15")], simulations=400, seed=1)
    assert [board.name(move) for move in result.moves] == ["l8", "l8"]
    hasty = mcts.search(board, simulations=20, seed=1)
    assert hasty.move_values[0, hasty.moves[0]] != -1


@pytest.mark.parametrize("prove", [False, True])
@pytest.mark.parametrize("rule", ["exact", "renju"])
def test_the_exact_rule_and_renju(rule, prove):
    rng = random.Random(1)
    boards = [crowded(rule, rng.randint(3, 20), rng, (7, 7, 5)) for _ in range(12)]
    assert any(board.forbidden_moves() for board in boards) == (rule == "renju")
    assert_as_in_the_model(boards, 100, 3, 2, prove)
    assert_as_in_the_model([melee(rule, rng) for _ in range(2)], 60, 40, 2, prove)


@pytest.mark.parametrize("rule", ["exact", "renju"])
def test_what_is_proven_under_the_other_rules_is_true(rule):
    rng, values = random.Random(2), []
    for seed in range(150):
        board = crowded(rule, rng.randint(4, 8), rng, (6, 6, 4 if rule == "exact" else 5))
        result = mcts.search(board, simulations=20_000, exploration=50, seed=seed)
        assert not result.visits[0, ~board.legal_mask()].any()
        if result.proven[0]:
            assert_proofs_hold(board, result, 0)
            values.append(result.values[0])
    assert len(values) > 100 and min(values.count(value) for value in (-1, 0, 1)) >= 3


def chances(model):
    """Of a draw, a win for X and a win for O, if both sides move at random."""
    if not (legal := model.legal()):
        return np.eye(3)[model.winner or 0]
    total = 0
    for cell in legal:
        model.push(cell)
        total += chances(model)
        model.pop(cell)
    return total / len(legal)


@pytest.mark.parametrize("rule", ["freestyle", "exact", "renju"])
def test_playouts_follow_the_rule(rule):
    board = Board.from_string("XX.X.X./OOO..OO k=5 turn=X", rule=rule)
    results = [mcts.search(board, simulations=1, prove=False, seed=seed) for seed in range(3000)]
    values = np.concatenate([result.values for result in results])
    shares = [np.mean(values == value) for value in (0, 1, -1)]
    assert shares == pytest.approx(chances(model_of(board)), abs=0.03)


@pytest.mark.parametrize("evaluate", [None, network(1)], ids=["playouts", "nonsense"])
def test_x_with_no_legal_move_is_a_draw(evaluate):
    board = Board.from_string("XXX.XXX./ k=5 rule=renju turn=O")
    result = mcts.search([board, after(board, 7)], evaluate, simulations=20, seed=1)
    assert result.proven.all() and result.values.tolist() == [0, 0] and result.moves[1] == -1


def test_priors_and_noise_give_a_forbidden_move_no_visit():
    board = Board.from_moves("b4 a1 c4 a7 d3 g7 d2 g1", 7, rule="renju")
    batch, forbidden = ttt.Batch(2, 7, rule="renju"), board.cell("d4")
    batch[0] = board

    def evaluate(planes, masks):
        return np.eye(49)[[forbidden] * len(masks)], np.zeros(len(masks))

    result = mcts.search(batch, evaluate, simulations=200, noise=0.25, seed=1)
    assert result.visits[0, forbidden] == 0 and np.isnan(result.move_values[0, forbidden])
    assert result.visits[0].sum() == 200 and result.moves[1] == forbidden


def test_boards_of_two_rules_are_refused():
    cause = r"board 1 is Board \(7x7, k=4, rule=exact\) and board 0 is Board \(7x7, k=4\)"
    with pytest.raises(ttt.InvalidBoardError, match=cause):
        mcts.search([Board(7, k=4), Board(7, k=4, rule="exact")], simulations=1)
