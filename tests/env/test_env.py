import copy
import pickle
import random

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.classic.tictactoe import tictactoe as tictactoe_v3
from pettingzoo.test import api_test, seed_test
from sampling import first_legal

from tictactoe import Board, IllegalMoveError, O
from tictactoe.env import env, gym_env

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("shape", [(), (4,), (3, 5), (15,)])
def test_pettingzoos_own_checks(shape):
    api_test(env(*shape), num_cycles=300)
    seed_test(lambda: env(*shape))


def test_the_same_games_as_tictactoe_v3():
    rng, ours, theirs = random.Random(1), env(), tictactoe_v3.env()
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
            legal = range(9) if rng.random() < 0.05 else np.flatnonzero(seen["action_mask"])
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
    game = gym_env(opponent=first_legal, side=O)
    game.reset()
    assert [game.step(action)[1:3] for action in (1, 2)] == [(0, False), (-1, True)]
    game.reset()
    assert [game.step(action)[1] for action in (4, 6, 2)] == [0, 0, 1]
    game.reset()
    assert game.step(0)[1:] == (-1, True, False, {"illegal": True})
