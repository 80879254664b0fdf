"""Boards under the exact rule and under renju, against plain models of both."""

import copy
import pickle
import random
from collections import Counter

import numpy as np
import pytest
from reference import model_of
from sampling import EXACT_SHAPES, RENJU_SHAPES, after, crowded, melee

import tictactoe as ttt
from tictactoe import Batch, Board, IllegalMoveError, InvalidBoardError, O, X, mcts

RULES = ["exact", "renju"]
# After O takes h1, the one cell left would give X an overline.
BEFORE_STALEMATE = "XXX.XXX./ k=5 rule=renju turn=O"


def renju(*rows, turn=X):
    """These rows, in the top left corner of a board with a margin of one."""
    rows = ["." + row for row in ("", *rows)]
    text = "/".join(row.ljust(15, ".") for row in rows + [""] * (15 - len(rows)))
    board = Board.from_string(text.replace("*", "."), turn=turn, rule="renju")
    return board, text.replace("/", "").index("*")


def assert_same(board, model):
    assert board.legal_moves() == model.legal(), board
    assert (board.winner, board.is_over) == (model.winner, not model.legal()), board
    assert board.winning_line == model.line(), board
    for player in X, O:
        assert board.winning_moves(player) == model.wins(player), board
    empty = [] if model.winner else [cell for cell, stone in enumerate(model.grid) if not stone]
    assert board.forbidden_moves() == sorted(set(empty) - set(model.legal())), board
    assert [cell for cell in empty if board.is_legal(cell)] == board.legal_moves()
    assert np.flatnonzero(board.legal_mask()).tolist() == board.legal_moves()


@pytest.mark.parametrize(
    ("rows", "foul"),
    [
        (["XXX*XX"], "overline"),
        (["X.X*X.X"], "double four"),
        (["XX.*X.XX"], "double four"),
        (["XXX.*.XXX"], "double four"),
        (["*XXX", "X", "X", "X"], "double four"),
        ([".", ".*XX", ".X", ".X"], "double three"),
        ([".", ".*.XX", ".", ".X", ".X"], "double three"),
        ([".", ".*XXX", ".X", ".X"], None),  # A four and a three.
        ([".", ".*XXX"], None),  # A straight four is one four.
        (["..X", "..X", "XX*XX", "..X", "..X", "..X"], None),  # A five, and an overline too.
        ([".", "O*XX", ".X", ".X"], None),  # A blocked three is none.
        (["....", "X..*XX..X", "...X", "...X"], None),  # Either four could only become six.
        (["", "", "O.*XX.O", "..X", "..X"], None),  # There is no room for a straight four.
    ],
)
def test_the_shapes_of_the_rule_book(rows, foul):
    board, cell = renju(*rows)
    assert model_of(board).foul(cell) == foul
    assert (cell in board.forbidden_moves()) == (foul is not None)
    if foul:
        before = board.copy()
        with pytest.raises(IllegalMoveError, match=f"{board.name(cell)} .* forbids X an? {foul}"):
            board.push(cell)
        assert board == before and not board.moves
    assert renju(*rows, turn=O)[0].is_legal(cell)


def test_a_long_run_wins_only_where_the_rule_says():
    for rule, winners in ("freestyle", (X, O)), ("exact", (None, None)):
        for player, winner in zip((X, O), winners, strict=True):
            board = Board.from_string("XXX.XX./".replace("X", str(player)), 5, player, rule=rule)
            assert after(board, 3).winner is winner
    assert after(Board.from_string("OOO.OO./ rule=renju turn=O"), 3).winning_line == tuple(range(6))


def test_x_with_no_legal_move_draws():
    board = Board.from_string(BEFORE_STALEMATE)
    board.push(7)
    assert (board.is_over, board.winner, board.forbidden_moves()) == (True, None, [3])
    assert board.legal_moves() == [] and not board.can_win(O)
    assert (
        Board.from_string(board.to_string()).is_over and pickle.loads(pickle.dumps(board)).is_over
    )
    with pytest.raises(IllegalMoveError, match="the game is over"):
        board.push(3)
    board.pop()
    assert board.legal_moves() == [3, 7]


def test_forbidden_moves_agree_with_the_model_at_every_depth():
    rng, kinds = random.Random(1), Counter()
    for _ in range(500):
        board = melee("renju", rng, side=9, span=rng.choice([6, 9]), stones=rng.randint(9, 22))
        if board.turn is X:
            model = model_of(board)
            fouls = {cell: model.foul(cell) for cell in range(81) if board[cell] is None}
            assert board.forbidden_moves() == [cell for cell in fouls if fouls[cell]], board
            for cell, foul in fouls.items():
                kinds[foul] += 1
                if model.foul(cell, 0) == "double three":
                    kinds.update(depth for depth in (0, 1) if model.foul(cell, depth) != foul)
    assert len(kinds) == 6, "the sample has each foul, and threes that take two levels to judge"


@pytest.mark.parametrize("cols", range(1, 21))
def test_forbidden_moves_agree_with_the_model_at_every_width(cols):
    """The width sets the steps of the diagonals, and so which words hold a cell's neighbours."""
    rng, fouls = random.Random(cols), 0
    while fouls < (40 if cols > 4 else 3):
        grid = [rng.choices([0, 1, -1], [12, 7, 1], k=cols) for _ in range(9)]
        try:
            board = Board.from_array(grid, 5, X, rule="renju")
        except InvalidBoardError:  # X has a five.
            continue
        legal = model_of(board).legal()
        assert board.legal_moves() == legal == list(filter(board.is_legal, range(9 * cols))), board
        fouls += len(board.forbidden_moves())


@pytest.mark.parametrize("side", [19, 20])
def test_a_three_whose_far_stone_is_three_steps_down_a_diagonal(side):
    board = Board.from_moves("h8 a19 i9 c19 g6 e19 h6 g19", side, rule="renju")
    assert board.forbidden_moves() == [board.cell("f6")] and not board.is_legal("f6")


@pytest.mark.parametrize("rule", RULES)
def test_random_games_agree_with_the_model(rule):
    rng = random.Random(2)
    for shape in (EXACT_SHAPES if rule == "exact" else RENJU_SHAPES) * 3:
        board = crowded(rule, min(rng.randint(8, 24), shape[0] * shape[1] - 1), rng, shape)
        model, seen = model_of(board), []
        while not board.is_over:
            seen.append(board.copy())
            move = rng.choice(board.legal_moves())
            board.push(move)
            model.push(move)
            assert_same(board, model)
        assert [board.can_win(X), seen[0].can_win(X), seen[0].can_win(O)] == [
            model.can_win(X),
            *map(model_of(seen[0]).can_win, (X, O)),
        ]
        for earlier in reversed(seen):
            board.pop()
            assert board == earlier and not board.is_over


@pytest.mark.parametrize("rule", RULES)
def test_the_rule_goes_wherever_the_board_does(rule):
    board = Board.from_moves("g8 a1 h8 a3 i7 a5 i6 a7", 15, rule=rule)
    plain = Board.from_moves(board.moves, 15)
    assert board.to_string() == f"{plain.to_string()} rule={rule}"
    assert board != plain and board.key() != plain.key()
    assert board.key(symmetric=True) != plain.key(symmetric=True)
    twins = [
        Board.from_string(board.to_string(moves=True)),
        Board.from_string(str(board)),
        Board.from_string(plain.to_string(), rule=rule),
        Board.from_string(f"{plain.to_string()} RULE={rule.upper()}", rule=rule),
        Board.from_array(board.to_numpy(), rule=rule),
        eval(repr(board)),
        pickle.loads(pickle.dumps(board)),
        copy.deepcopy(board),
    ]
    assert all(twin == board and twin.rule == rule for twin in twins)
    for image, cells in zip(board.symmetries(), board.symmetry_maps(), strict=True):
        assert image.rule == rule
        assert [cells[cell] for cell in image.forbidden_moves()] == board.forbidden_moves()


def test_a_subclass_is_given_the_rule():
    class Own(Board):
        def __init__(self, *shape, turn, rule):
            super().__init__(*shape, turn=turn, rule=rule)
            self.given = rule

    assert Own.from_moves("b2").given == "freestyle"
    assert Own.from_string(".../.X./... rule=exact").given == "exact"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Board(15, rule="standard"), "rule must be"),
        (lambda: Board(15, rule="Renju"), "rule must be"),
        (lambda: Board(15, k=4, rule="renju"), "k must be 5"),
        (lambda: Board(rule="renju"), "does not fit on 3x3"),
        (lambda: Batch(1, 4, rule="renju"), "does not fit on 4x4"),
        (lambda: Board.from_string(".../.../... rule=caro"), "rule= must be"),
        (lambda: Board.from_string(".../.../... rule=exact", rule="freestyle"), "contradicts"),
        (lambda: Board.from_string("XXXXXX./ rule=renju turn=O moves=d1"), "overline"),
    ],
)
def test_a_rule_that_cannot_be_played_is_refused(make, message):
    with pytest.raises(InvalidBoardError, match=message):
        make()


def test_a_rule_must_be_a_string():
    for make in Board, lambda **rule: Batch(1, **rule), lambda **rule: Board.from_moves("", **rule):
        with pytest.raises(TypeError, match="rule must be a string"):
            make(rule=None)


@pytest.mark.parametrize("rule", RULES)
def test_a_batch_plays_as_its_boards_do(rule):
    rng, stalemates = random.Random(3), 0
    for shape in (6, 6, 5), (7, 9, 5), (15, 15, 5), (20, 20, 5):
        boards = [crowded(rule, rng.randint(2, 30), rng, shape) for _ in range(80)]
        batch = Batch(len(boards), *shape, seed=1, rule=rule)
        for index, board in enumerate(boards):
            batch[index] = board
        while not batch.is_over.all():
            assert batch.legal_mask().tolist() == [board.legal_mask().tolist() for board in boards]
            cells = batch.random_moves()
            batch.step(cells)
            for board, cell in zip(boards, cells.tolist(), strict=True):
                if cell >= 0:
                    board.push(cell)
            assert batch.is_over.tolist() == [board.is_over for board in boards]
        restored = pickle.loads(pickle.dumps(batch))
        assert restored.rule == rule and list(restored) == list(batch) == boards
        assert restored.winner.tolist() == [board.winner or 0 for board in boards]
        stalemates += sum(bool(board.forbidden_moves()) for board in boards)
    assert (stalemates > 0) == (rule == "renju")


def test_a_batch_refuses_a_forbidden_move_and_another_rule():
    board, cell = renju("XXX*XX")
    batch = Batch(2, 15, rule="renju")
    batch[1] = board
    with pytest.raises(IllegalMoveError, match=r"game 1, .* overline"):
        batch.step([0, cell])
    assert list(batch) == [Board(15, rule="renju"), board]
    with pytest.raises(InvalidBoardError, match=r"rule=renju, not 15x15 with k=5$"):
        batch[0] = Board(15)


def count_games(model, depth):
    """The sequences of that many plies, and the odds of X's win in a random game."""
    moves = model.legal()
    if not moves:
        return depth == 0, model.winner == 1
    sequences = odds = 0
    for move in moves:
        model.push(move)
        more, won = count_games(model, depth - 1)
        model.pop(move)
        sequences, odds = sequences + more, odds + won / len(moves)
    return sequences + (depth == 0), odds


@pytest.mark.parametrize("rule", RULES)
def test_perft_playouts_and_tree_search_keep_the_rule(rule):
    rng = random.Random(4)
    for _ in range(60):
        board, depth = crowded(rule, 5, rng), rng.randint(1, 5)
        sequences, odds = count_games(model_of(board), depth)
        assert ttt.perft(board, depth) == sequences, board
        assert ttt.playouts(board, 20_000, seed=1).x / 20_000 == pytest.approx(odds, abs=0.015)
        visits = mcts.search([board], simulations=200, seed=1).visits[0]
        assert set(np.flatnonzero(visits)) <= set(board.legal_moves())
