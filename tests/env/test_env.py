import copy
import pickle
import random
import subprocess
import sys

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.classic.tictactoe import tictactoe as tictactoe_v3
from pettingzoo.test import api_test, seed_test
from sampling import first_legal

from tictactoe import Board, IllegalMoveError, O, X
from tictactoe.env import env, gym_env
from tictactoe.env._picture import draw

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("shape", [(), (4,), (3, 5), (15,)])
def test_pettingzoos_own_checks(shape):
    api_test(env(*shape), num_cycles=300)
    seed_test(lambda: env(*shape))


def test_the_same_games_as_tictactoe_v3():
    rng, ours, theirs = random.Random(1), env(), tictactoe_v3.env()
    # After an illegal move, PettingZoo 1.24 gives the mask to the wrong agent.
    careless = 0 if pettingzoo.__version__.startswith("1.24.") else 0.05
    for _ in range(200):
        ours.reset()
        theirs.reset()
        for agent in theirs.agent_iter():
            assert (ours.agent_selection, ours.agents) == (agent, theirs.agents)
            assert (ours.last()[1:], ours.rewards) == (theirs.last()[1:], theirs.rewards)
            for viewer in theirs.agents:
                for name, wanted in theirs.observe(viewer).items():
                    np.testing.assert_array_equal(ours.observe(viewer)[name], wanted, strict=True)
            seen, _, ended, *_ = theirs.last()
            legal = range(9) if rng.random() < careless else np.flatnonzero(seen["action_mask"])
            action = None if ended else rng.choice(list(legal))
            ours.step(action)
            theirs.step(action)
        assert ours.agents == []


def test_copies_rendering_and_bad_actions():
    game = env(2, 3, render_mode="ansi")
    game.step(3)
    for action in (-1, 6):
        with pytest.raises(IllegalMoveError):
            game.step(action)
    for twin in (copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        twin.step(0)
        assert twin.board == Board.from_moves("b2 a1", 2, 3)
        assert twin.observe("player_1")["observation"][0, 0].tolist() == [0, 1]
    assert game.render() == str(Board.from_moves("b2", 2, 3))


@pytest.mark.parametrize(
    "options", [{}, {"opponent": 2, "side": None}, {"rows": 9, "opponent": first_legal, "side": O}]
)
def test_gymnasiums_own_check(options):
    check_env(gym_env(**options))


def test_rewards_are_the_agents():
    game = gym_env(opponent=first_legal, side="O")
    game.reset()
    assert [game.step(action)[1:3] for action in (1, 2)] == [(0, False), (-1, True)]
    game.reset()
    assert [game.step(action)[1] for action in (4, 6, 2)] == [0, 0, 1]
    game.reset()
    assert game.step(0)[1:] == (-1, True, False, {"illegal": True})


def test_gymnasium_makes_an_environment_again_from_its_spec():
    original = gym_env(4, 5, 3, opponent=first_legal, side=O, render_mode="ansi")
    made = gymnasium.make(original.spec.id, **original.spec.kwargs)
    for twin in (made, gymnasium.make(original.spec), gymnasium.make(made.spec)):
        twin.reset()
        assert twin.render() == str(Board.from_moves("a1", 4, 5, 3))


@pytest.mark.filterwarnings("error")
def test_gymnasium_makes_it_by_name_without_a_warning():
    game = gymnasium.make("tictactoe/Solo-v0", rows=4, opponent=1, render_mode="rgb_array_list")
    game.reset(seed=1)
    game.step(0)
    assert game.get_wrapper_attr("action_masks")().sum() == 14
    assert [frame.shape for frame in game.render()] == [(480, 480, 3)] * 2


def test_the_long_name_needs_no_import():
    code = "import gymnasium; print(gymnasium.make('tictactoe.env:tictactoe/Solo-v0').action_space)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert done.stdout.strip() == "Discrete(9)"


def test_vectors_of_environments_play_on_after_a_game():
    games = gymnasium.make_vec("tictactoe/Solo-v0", 2, opponent=first_legal)
    games.reset(seed=1)
    rewards = [games.step(actions)[1].tolist() for actions in ([2, 4], [5, 4], [8, 0], [0, 4])]
    assert rewards == [[0, 0], [0, -1], [1, 0], [0, 0]]


@pytest.mark.parametrize(("rows", "cols"), [(3, 3), (4, 7), (20, 19)])
def test_a_picture_shows_each_stone_in_its_cell(rows, cols):
    turns = env(rows, cols, render_mode="rgb_array")
    solo = gym_env(rows, cols, opponent=first_legal, render_mode="rgb_array")
    solo.reset()
    solo.step(rows * cols - 2)
    turns.step(rows * cols - 2)
    turns.step(0)
    picture = turns.render()
    np.testing.assert_array_equal(picture, solo.render(), strict=True)
    assert picture.dtype == np.uint8 and picture.shape[0] % 2 == picture.shape[1] % 2 == 0
    pixels = picture.shape[0] // rows
    cells = picture.astype(int).reshape(rows, pixels, cols, pixels, 3)
    blueness = cells[..., 2] - cells[..., 0]
    seen = X * (blueness.max(axis=(1, 3)) > 100) + O * (blueness.min(axis=(1, 3)) < -100)
    assert seen.ravel().tolist() == [turns.board[cell] or 0 for cell in range(rows * cols)]


def test_a_picture_shades_a_forbidden_cell():
    moves = "c4 a1 d4 a3 e3 a5 e2 a7"
    plain, renju = (draw(Board.from_moves(moves, 7, rule=rule)) for rule in ("exact", "renju"))
    pixels = len(plain) // 7
    changed = np.argwhere((plain != renju).any(axis=2)) // pixels
    assert np.unique(changed, axis=0).tolist() == [[3, 4]]
