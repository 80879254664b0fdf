"""The environments under the exact rule and renju, beside the plain models."""

import collections
import copy
import pickle
import random
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from reference import model_of
from sampling import first_legal

from tictactoe import Board, IllegalMoveError, InvalidBoardError, O
from tictactoe.env import env, gym_env

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SAMPLES = Path(__file__).parents[1] / "samples"
RULES = ["exact", "renju"]
DOUBLE_THREE = Board.from_moves("b4 a1 c4 a7 d3 g7 d2 g1", 7, 8, rule="renju")  # On d4.
STALEMATE = Board.from_moves("a1 h1 b1 i1 c1 j1 e1 k1 f1 m1 g1 n1 l1 o1", 1, 15, rule="renju")


def action_of(board, move):
    row, col = board.coords(move)
    return col * board.rows + row


def turns_at(board, **options):
    game = env(board.rows, board.cols, board.k, rule=board.rule, **options)
    for move in board.moves:
        game.step(action_of(board, move))
    return game


def solo_at(board):
    """The agent is X. Returns the game and its last step."""
    replies = iter(board.moves[1::2])
    game = gym_env(board.rows, board.cols, rule=board.rule, opponent=lambda _: next(replies))
    game.reset()
    return game, [game.step(action_of(board, move)) for move in board.moves[::2]][-1]


@pytest.mark.parametrize("rule", RULES)
def test_the_libraries_own_checks(rule):
    api_test(env(7, 8, rule=rule), num_cycles=300)
    seed_test(lambda: env(7, rule=rule))
    check_env(gym_env(7, rule=rule, opponent=2, side=None))


@pytest.mark.parametrize("rule", RULES)
def test_masks_and_rewards_are_the_models(rule):
    rng, game, seen = random.Random(1), env(7, 9, rule=rule), collections.Counter()
    for _ in range(12):
        game.reset()
        model = model_of(Board(7, 9, rule=rule))
        while legal := model.legal():
            observation, _, ended, *_ = game.last()
            mask = observation["action_mask"].reshape(9, 7).T
            assert np.flatnonzero(mask).tolist() == legal and not ended
            seen["forbidden"] += len(legal) < model.grid.count(0)
            model.push(move := rng.choice(legal))
            game.step(action_of(game.board, move))
        winner = model.winner or 0
        assert all(game.terminations.values()) and game.board.rule == rule
        assert game.rewards == {"player_1": winner, "player_2": -winner}
    assert (seen["forbidden"] > 20) == (rule == "renju")


def test_a_run_that_is_too_long_does_not_end_the_game():
    board = Board.from_moves("a1 a2 b1 b2 d1 d2 c1", 3, 4, rule="exact")
    game = turns_at(board)
    assert game.board == board and not any(game.terminations.values())


def test_a_forbidden_action_loses_and_says_why():
    action = action_of(DOUBLE_THREE, "d4")
    foul = {"foul": "d4 cannot be played: renju forbids X a double three"}
    turns, (solo, _) = turns_at(DOUBLE_THREE), solo_at(DOUBLE_THREE)
    assert not solo.action_masks()[action] and solo.action_masks().sum() == 56 - 9
    assert solo.step(np.int64(action))[1:] == (-1, True, False, {"illegal": True, **foul})
    turns.step(action)
    assert turns.last()[1:] == (-1, True, True, foul)
    assert turns.board == solo.board == DOUBLE_THREE
    turns.reset()
    assert turns.last()[0]["action_mask"].all() and turns.last()[-1] == {}


def test_an_opponent_that_makes_a_forbidden_move_raises():
    moves = iter([*DOUBLE_THREE.moves[::2], "d4"])
    game = gym_env(7, 8, rule="renju", side=O, opponent=lambda _: next(moves))
    game.reset()
    with pytest.raises(IllegalMoveError, match="renju forbids X a double three"):
        for move in DOUBLE_THREE.moves[1::2]:
            game.step(action_of(DOUBLE_THREE, move))


def test_x_with_no_legal_move_draws():
    observation, *rest = turns_at(STALEMATE).last()
    assert rest == [0, True, False, {}] and not observation["action_mask"].any()
    assert solo_at(STALEMATE)[1][1:] == (0, True, False, {"illegal": False})


def test_copies_and_specs_keep_the_rule():
    game = turns_at(DOUBLE_THREE)
    for twin in (copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        assert twin.last()[0]["action_mask"].sum() == 56 - 9
        twin.reset()
        assert twin.board == Board(7, 8, rule="renju")
    by_spec = gymnasium.make(gym_env(7, rule="renju", opponent=first_legal).spec)
    by_name = gymnasium.make("tictactoe/Solo-v0", rows=7, rule="renju")
    assert by_spec.unwrapped.board == by_name.unwrapped.board == Board(7, rule="renju")


def test_a_stored_environment_goes_on():
    game = pickle.loads((SAMPLES / "renju-training-1.pickle").read_bytes())["turn_env"]
    assert game.last()[0]["action_mask"][[23, 24, 25]].tolist() == [0, 0, 1]
    game.step(24)
    assert "double three" in game.infos["player_1"]["foul"]


def test_a_picture_shades_the_forbidden_cell():
    freestyle = Board.from_moves(DOUBLE_THREE.moves, 7, 8)
    plain, marked = (
        turns_at(b, render_mode="rgb_array").render() for b in (freestyle, DOUBLE_THREE)
    )
    changed = (plain != marked).reshape(7, 60, 8, 60, 3).any(axis=(1, 3, 4))
    assert np.flatnonzero(changed).tolist() == [DOUBLE_THREE.cell("d4")]


@pytest.mark.parametrize("make", [env, gym_env])
def test_a_rule_that_cannot_be_played_is_refused(make):
    for options, cause in [({"rule": "gomoku"}, "rule must be"), ({"rule": "renju"}, "not fit")]:
        with pytest.raises(InvalidBoardError, match=cause):
            make(**options)
