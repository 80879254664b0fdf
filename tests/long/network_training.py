"""Checks the training of the networks, on a plan of a few seconds. It needs the extra `train`.

Run it with pytest, which does not collect it by itself.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from tictactoe._probe import CANDIDATE, PatternProbe

from tictactoe import Board
from tictactoe._kernel.network.nnue import Nnue, Weights

sys.path.insert(0, str(Path(__file__).parents[2] / "training" / "network"))

import fitting
import train
from examples import ROLES, SCORE_UNIT, examples_of
from games import NOT_SEARCHED, RULES
from model import LineNetworks

PRIOR_UNIT = 256
PLAN = [train.Generation(tasks=4, games=25, nodes=100, window=2, passes=3, rate=0.01)] * 2


def trained(folder, workers):
    with ThreadPoolExecutor(workers) as executor:
        return train.train(folder, PLAN, executor)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    trained(folder, workers=1)
    return folder


@pytest.fixture
def model(folder):
    model = LineNetworks()
    model.load_state_dict(torch.load(folder / "1" / "model.pt"))
    return model


def kept_back(folder):
    return np.load(folder / "1" / "games-0.npy")


def test_a_run_that_is_stopped_and_resumed_on_more_workers_ends_the_same(
    folder, tmp_path, monkeypatch
):
    save = train.save

    def save_until_stopped(path, data):
        if path == tmp_path / "1" / "games-2.npy":
            raise KeyboardInterrupt
        save(path, data)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(train, "save", save_until_stopped)
        trained(tmp_path, workers=1)
    assert trained(tmp_path, workers=2) == train.networks_of(folder, 1)


def test_fitting_helps_on_games_that_it_never_saw(folder, model):
    examples = examples_of(kept_back(folder))
    torch.manual_seed(0)
    fresh = fitting.mean_losses(LineNetworks(), examples)
    _, surprise, error = fitting.mean_losses(model, examples) / fresh
    assert surprise < 0.85 and error < 1


def test_the_engine_scores_a_position_and_its_moves_as_pytorch_does(folder, model):
    plies = kept_back(folder)
    positions, cells = examples_of(plies)
    networks = [Nnue(model.to_bytes(role)) for role in range(len(ROLES))]
    boards = []
    for rule, side, number, played, best, _ in plies.tolist():
        if number == 0:
            board = Board(side, rule=RULES[rule])
        if best != NOT_SEARCHED:
            boards.append(board.copy())
        board.push(played)
    scores = []
    for number, board in enumerate(boards):
        weights = Weights(*[networks[positions["role"][number]]] * 2)
        log_odds, priors, _ = model(positions[number : number + 1], cells)
        probe = PatternProbe(board._snapshot(), weights)
        scores.append((probe.value(), SCORE_UNIT * log_odds.item()))
        own = cells[positions["first"][number] :][: positions["count"][number]]
        own = own[own["flags"] & CANDIDATE != 0]
        found = probe.priors()
        moves = own["row"].astype(int) * board.cols + own["col"]
        for move, prior in zip(moves.tolist(), priors.tolist(), strict=True):
            assert move not in found or abs(found[move] / PRIOR_UNIT - prior) < 0.1
    ours, theirs = np.transpose(scores)
    assert theirs.std() > 8
    assert np.abs(ours - theirs).max() < 3


def test_the_gradient_of_the_trunk_is_its_slope(folder, model):
    """Only the 16-bit tables are moved, since rounding makes steps of the others."""
    positions, cells = examples_of(kept_back(folder))
    positions = positions[positions["role"] == 0][:200]

    def loss():
        return sum(fitting.losses(model, positions, cells)[:2])

    loss().backward()
    is_smooth = torch.zeros_like(model.remainders)
    is_smooth[:, :32] = 1
    gradient = is_smooth * model.remainders.grad
    step = 0.01 * gradient / gradient.norm()
    with torch.no_grad():
        model.remainders += step
        above = loss()
        model.remainders -= 2 * step
        assert (above - loss()).item() / 0.02 == pytest.approx(gradient.norm().item(), rel=0.05)
