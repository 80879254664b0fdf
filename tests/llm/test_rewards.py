"""Prompts, rewards and data sets, against plain minimax and the solver."""

import functools
import hashlib
import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tictactoe import (
    Board,
    IllegalMoveError,
    InvalidBoardError,
    LimitReached,
    O,
    llm,
    solve_moves,
    suites,
)
from tictactoe.variants import Pente, TerniLapilli


@functools.cache
def minimax(position):
    board = Board.from_string(position)
    if board.is_over:
        return -1 if board.winner else 0
    return max(values_of(board).values())


def values_of(board):
    return {move: -minimax(board._after(move).to_string()) for move in board.legal_moves()}


def assert_rewards(board, values):
    rewards = {move: llm.reward(board, f"Move: {board.name(move)}") for move in values}
    assert rewards == {move: float(values[move] == max(values.values())) for move in values}, board


def test_every_reward_of_the_plain_game():
    boards = [board for board in suites.positions(Board()) if not board.is_over]
    for board in boards:
        assert_rewards(board, values_of(board))
    assert len(boards) == 4520


@pytest.mark.parametrize(
    "start, plies",
    [
        (Board(4, k=3), 2),
        (Board(5, k=4), 6),
        (Board(4, 5, 3, rule="exact"), 6),
        (Board(6, k=4), 9),
        (Board(6, rule="renju"), 18),
        (TerniLapilli(), 7),
    ],
)
def test_rewards_agree_with_the_solver(start, plies):
    rng, unequal = random.Random(1), 0
    for _ in range(12):
        board = start.copy()
        while len(board.moves) < plies and not board.is_over:
            board.push(rng.choice(board.legal_moves()))
        if not board.is_over:
            values = {move: each.value for move, each in solve_moves(board).items()}
            assert_rewards(board, values)
            unequal += len(set(values.values())) > 1
    assert unequal


def test_a_reward_is_proven_or_refused():
    assert llm.reward(Board.from_moves("h8 a1 i8 a3 j8 a5", 15), "I play k8") == 1
    assert llm.reward(Board(15), "z9") == llm.reward(Board(15), "") == -1
    stopped = threading.Event()
    stopped.set()
    for board, limits in [(Board(15), {"nodes": 100}), (Board(4, 6, 4), {"stop": stopped})]:
        with pytest.raises(LimitReached):
            llm.reward(board, "Move: a1", **limits)
    with pytest.raises(TypeError, match="Pente"):
        llm.reward(Pente(), "nonsense")
    with pytest.raises(IllegalMoveError, match="over"):
        llm.reward(Board.from_string("XXX/OO./..."), "Move: c2")
    with pytest.raises(TypeError, match="string"):
        llm.reward(Board(), None)


def test_threads_get_the_same_rewards():
    rows = llm.dataset(Board(4, k=3), 200, split="train", seed=1)
    boards = [Board.from_string(row["position"]) for row in rows]
    with ThreadPoolExecutor(4) as pool:
        rewards = pool.map(llm.reward, boards, [row["answer"] for row in rows])
    assert set(rewards) == {1.0}


@pytest.mark.parametrize("split", ["train", "test"])
def test_rows_are_right(split):
    rows = llm.dataset(Board(), 300, split=split, seed=1, style="stones")
    assert json.loads(json.dumps(rows)) == rows
    assert len({row["position"] for row in rows}) == 300
    assert {row["value"] for row in rows} == {0, 1}
    for row in rows:
        board = Board.from_string(row["position"])
        values = values_of(board)
        assert row["value"] == max(values.values()) > min(values.values())
        assert row["best_moves"] == [move for move in values if values[move] == row["value"]]
        assert row["prompt"] == llm.prompt(board, style="stones")
        assert llm.read_move(board, row["answer"]) in row["best_moves"]


@pytest.mark.parametrize(
    "start", [Board(3, 5, 3), Board(4, k=3, rule="exact"), Board(7), Board(9, rule="renju")]
)
def test_rows_of_other_boards(start):
    for row in llm.dataset(start, 8, split="train", seed=1):
        board = Board.from_string(row["position"])
        best = [move for move, each in solve_moves(board).items() if each.value == row["value"]]
        assert (board._rules, row["best_moves"]) == (start._rules, best)


def test_the_splits_share_nothing():
    def keys(split):
        starts = [Board(), Board(), Board.from_moves("b2"), Board(turn=O)]
        rows = [
            row
            for seed, start in enumerate(starts)
            for row in llm.dataset(start, 50, split=split, seed=seed)
        ]
        boards = [Board.from_string(row["position"]) for row in rows]
        as_x = (Board.from_array(each.to_numpy() * each.turn, turn=1) for each in boards)
        return {board.key(symmetric=True) for board in as_x}

    train, test = keys("train"), keys("test")
    assert len(train) > 100 and len(test) > 50 and not train & test


def test_a_board_on_its_side_has_the_same_splits():
    def grids(start, split):
        rows = llm.dataset(start, 300, split=split, seed=1)
        return [Board.from_string(row["position"]).to_numpy() for row in rows]

    def keys(arrays):
        return {Board.from_array(each).key(symmetric=True) for each in arrays}

    turned = keys(each.T for each in grids(Board(4, 3), "test"))
    assert turned & keys(grids(Board(3, 4), "test"))
    assert not turned & keys(grids(Board(3, 4), "train"))


def test_a_seed_gives_the_same_rows_for_good():
    rows = llm.dataset(Board(4), 40, split="test", seed=7)
    assert llm.dataset(Board(4), 10, split="test", seed=7) == rows[:10]
    assert llm.dataset(Board(4), 10, split="test", seed=8) != rows[:10]
    # If a position ever changed its split, a model trained earlier would have seen the test.
    positions = " ".join(row["position"] for row in rows)
    assert hashlib.sha256(positions.encode()).hexdigest()[:12] == "1ba266d156fa"


def test_bad_requests_for_rows():
    with pytest.raises(ValueError, match="only 0 positions"):
        llm.dataset(Board(2), 1, split="train", seed=1)
    with pytest.raises(ValueError, match='"train" or "test"'):
        llm.dataset(Board(), 1, split="dev", seed=1)
    with pytest.raises(ValueError, match="grid, stones, moves, json"):
        llm.dataset(Board(), 0, split="test", seed=1, style="ascii")
    with pytest.raises(InvalidBoardError, match="over"):
        llm.dataset(Board.from_string("XXX/OO./..."), 1, split="test", seed=1)
    with pytest.raises(TypeError, match="Pente"):
        llm.dataset(Pente(), 1, split="test", seed=1)


def test_each_style_shows_the_position():
    board = Board.from_string("X.../..../...O k=3")
    board.push("b2")
    shown = {
        "grid": "  a b c d\n1 X . . .\n2 . X . .\n3 . . . O\nLegal moves: b1, c1,",
        "stones": "X has: a1, b2\nO has: d3\n",
        "moves": "At the start:\nX has: a1\nO has: d3\nThe moves so far: X b2\n",
        "json": '{"X": ["a1", "b2"], "O": ["d3"], "legal_moves": ["b1", ',
    }
    assert tuple(shown) == llm.STYLES
    for style, words in shown.items():
        text = llm.prompt(board, style=style)
        assert words in text and "3 rows and 4 columns" in text and "You play O." in text


@pytest.mark.parametrize(
    "board, words",
    [
        (Board(6, k=4, rule="exact"), "exactly 4 stones"),
        (Board.from_moves("g8 a1 h8 a3 i7 a5 i6 a7", 15, rule="renju"), "Forbidden to X now: i8"),
        (Pente(tournament=True), "outside the central 5x5"),
        (Pente(), "Legal moves: j10\n"),
        (Pente.from_moves("j10 k10 a1 l10 m10"), "Pairs captured: 1 by X, 0 by O"),
        (TerniLapilli(centre_opening=False), "may not go in the centre"),
        (TerniLapilli.from_moves("a1 b1 c1 a2 b3 c3"), "Legal moves: a1-b2, "),
    ],
)
def test_a_prompt_has_the_boards_own_rules(board, words):
    assert words in llm.prompt(board)
