"""Checks the training of the networks, on a plan of a few seconds. It needs the extra `train`.

Run it with pytest, which does not collect it by itself.
"""

import functools
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from tictactoe._probe import PatternProbe

from tictactoe import Board
from tictactoe._kernel.network.inference import Network, Weights
from tictactoe._search import weights as shipped
from tictactoe._search.networks import ROLES

sys.path.insert(0, str(Path(__file__).parents[2] / "training" / "network"))

import compare
import fitting
import train
from examples import SCORE_UNIT, Games
from games import NOT_SEARCHED, PLY
from model import FIELDS, Networks, fields_of, from_bytes
from starts import VARIANTS

SHIPPED = {role: shipped.read(f"{role}.bin") for role in ROLES}
PRIOR_UNIT = 256
PLAN = [train.Generation(tasks=4, games=40, nodes=100, window=2, passes=8, rate=0.005)] * 2


def trained(folder, workers):
    with ThreadPoolExecutor(workers) as executor:
        return train.train({}, folder, PLAN, executor)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    trained(folder, workers=1)
    return folder


@pytest.fixture(scope="module")
def networks(folder):
    return trained(folder, workers=1)


@pytest.fixture(scope="module")
def kept_back(folder):
    return Games(np.load(folder / "1" / "games-0.npy"))


def test_a_run_that_is_stopped_and_resumed_on_more_workers_ends_the_same(
    networks, tmp_path, monkeypatch
):
    save = train.save

    def save_until_stopped(path, data):
        if path == tmp_path / "1" / "games-2.npy":
            raise KeyboardInterrupt
        save(path, data)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(train, "save", save_until_stopped)
        trained(tmp_path, workers=1)
    assert trained(tmp_path, workers=2) == networks


def test_fitting_helps_on_games_that_it_never_saw(networks, kept_back):
    torch.manual_seed(0)
    fresh = fitting.mean_losses(Networks({}), kept_back.all_examples())
    fitted = fitting.mean_losses(Networks(networks), kept_back.all_examples())
    assert fitted.surprise < 0.85 * fresh.surprise and fitted.error < fresh.error


def test_a_match_finds_the_stronger_networks_on_either_side(networks):
    with ThreadPoolExecutor(1) as executor:
        assert compare.compare(SHIPPED, networks, 40, 100, executor).score > 0.75
        assert compare.compare(networks, SHIPPED, 40, 100, executor).score < 0.25


def test_a_warm_start_has_the_weights_of_its_files():
    model = Networks(SHIPPED)
    model.move_centre(torch.ones_like(model.centre))
    assert model.files() == SHIPPED


def test_a_target_looks_ahead_to_the_end_but_not_past_a_slip():
    def targets(*plies):
        rows = [(0, 15, 15, number, *ply) for number, ply in enumerate(plies)]
        examples = Games(np.array(rows, PLY)).examples
        return examples["score"].tolist(), examples["is_drawn"].all()

    won = targets((1, 1, 0), (2, NOT_SEARCHED, 0), (3, 3, 29_995))
    assert won == (pytest.approx([0.965, 0, 1], abs=1e-3), False)
    assert targets((1, 4, 0), (2, 2, 29_995)) == (pytest.approx([0.5, 1], abs=1e-3), False)
    assert targets((1, 1, 3000)) == (pytest.approx([0.535], abs=1e-3), True)


def searched_boards(plies):
    for variant, rows, cols, number, played, best, _ in plies.tolist():
        if number == 0:
            rule, k = VARIANTS[variant]
            board = Board(rows, cols, k, rule=rule)
        if best != NOT_SEARCHED:
            yield board, best
        board.push(played)


def test_the_engine_scores_a_position_and_its_moves_as_training_does(kept_back):
    """Training does not round the sums, so they agree only nearly."""
    positions, descriptions = kept_back.all_examples()
    scores, surprises = [], []
    for number, (board, best) in enumerate(searched_boards(kept_back.plies)):
        data = SHIPPED[ROLES[positions["role"][number]]]
        (result,) = fitting.run_batch(from_bytes(data), positions[number:][:1], descriptions)
        probe = PatternProbe(board._snapshot(), Weights(*[Network(data)] * 2))
        if 0.01 < result["score"] < 0.99:
            scores.append(
                (probe.value(), SCORE_UNIT * np.log(result["score"] / (1 - result["score"])))
            )
        if result["surprise"] >= 0:
            priors = probe.priors()
            logits = np.array([priors[move] - priors[best] for move in probe.candidates()])
            surprises.append((np.logaddexp.reduce(logits / PRIOR_UNIT), result["surprise"]))
    for pairs in scores, surprises:
        ours, theirs = np.transpose(pairs)
        errors = np.abs(ours - theirs) / theirs.std()
        assert len(pairs) > 300 and errors.mean() < 0.04 and errors.max() < 0.7


@pytest.mark.parametrize("field", FIELDS)
def test_the_gradient_is_the_slope(kept_back, field, monkeypatch):
    monkeypatch.setattr(fitting, "SHARES", fitting.Shares(0.5, 2, draw=0, policy=0.5, doubt=0))
    monkeypatch.setattr(fitting, "library", functools.partial(fitting.library, "-DSTEPS=1048576"))
    positions, descriptions = kept_back.all_examples()
    positions, weights = positions[positions["role"] == 0][:300], from_bytes(SHIPPED["freestyle"])

    def loss(weights, gradient=None):
        results = fitting.run_batch(weights, positions, descriptions, gradient)
        score, target = results["score"].astype(float).clip(1e-7, 1 - 1e-7), positions["score"]
        entropy = -target * np.log(score) - (1 - target) * np.log(1 - score)
        by_score = 0.5 * entropy + 2 * np.square(score - target)
        return by_score.sum() + 0.5 * results["surprise"].clip(0).sum(dtype=float)

    gradient, step = torch.zeros_like(weights), torch.zeros_like(weights)
    loss(weights, gradient)
    own = fields_of(gradient)[field]
    fields_of(step)[field][:] = 0.002 * own / own.norm()
    slope = (loss(weights + step) - loss(weights - step)) / 0.004
    assert slope == pytest.approx(own.norm().item(), rel=0.1)


def gradient_norm(weights, positions, descriptions):
    gradient = torch.zeros_like(weights)
    fitting.run_batch(weights, positions, descriptions, gradient)
    return gradient.norm().item()


@pytest.mark.parametrize(
    "gain, is_drawn, share", [(0, False, 1), (0.2, False, 3), (0.2, True, 0.75), (-0.2, False, 0)]
)
def test_a_best_move_counts_by_what_it_gains(kept_back, gain, is_drawn, share, monkeypatch):
    positions, descriptions = kept_back.all_examples()
    weights = from_bytes(SHIPPED["freestyle"])
    results = fitting.run_batch(weights, positions, descriptions)
    number = results["surprise"].argmax()
    example = positions[[number]]
    example["opinion"], example["is_drawn"] = results["score"][number] + gain, is_drawn

    def gradient(**emphasis):
        monkeypatch.setattr(fitting, "SHARES", fitting.Shares(0, 0, 0, 1, 0, **emphasis))
        return gradient_norm(weights, example, descriptions)

    assert gradient() > 0
    assert gradient(by_gain=10, if_drawn=0.25) == pytest.approx(share * gradient(), rel=1e-3)


def test_a_score_counts_more_where_the_network_is_in_doubt(kept_back, monkeypatch):
    positions, descriptions = kept_back.all_examples()
    example, weights = positions[:1].copy(), from_bytes(SHIPPED["freestyle"])
    example["score"] = 1
    fields = fields_of(weights)
    fields["outcome"][2:] = 0  # So the rise and the fall are their biases.

    def gradient(rise_and_fall, by_doubt):
        monkeypatch.setattr(fitting, "SHARES", fitting.Shares(1, 0, 0, 0, 0, by_doubt=by_doubt))
        fields["outcome_bias"][2:4] = torch.tensor(rise_and_fall)
        return gradient_norm(weights, example, descriptions)

    doubts = (0.4, 0.4), (1, 0.8), (-1, 2.8), (9, 9)
    shares = [gradient(doubt, by_doubt=0.5) / gradient(doubt, by_doubt=0) for doubt in doubts]
    assert shares == pytest.approx([0.5, 1, 1.5, 2.6], rel=1e-3)


@pytest.mark.parametrize(
    "loss, bias", [("large_sum", "node_bias"), ("large_message", "message_bias")]
)
def test_a_sum_is_pushed_back_by_its_excess_over_ten(kept_back, loss, bias, monkeypatch):
    monkeypatch.setattr(fitting, "SHARES", fitting.Shares(0, 0, 0, 0, 0, **{loss: 0.5}))
    positions, descriptions = kept_back.all_examples()
    weights, gradient = (torch.zeros_like(from_bytes(SHIPPED["exact"])) for _ in range(2))
    fields_of(weights)[bias][..., :4] = torch.tensor([12, -13, 9, -9])
    fitting.run_batch(weights, positions[:1], descriptions, gradient)
    nodes = int(descriptions[:2].view(np.int16)[0])
    by_lane = fields_of(gradient)[bias][0].sum(0)
    assert nodes > 0 and by_lane[:4].tolist() == [nodes, -1.5 * nodes, 0, 0]


def test_weight_decay_reaches_the_weights_of_a_warm_start(kept_back, monkeypatch):
    monkeypatch.setattr(fitting, "SHARES", fitting.Shares(0, 0, 0, 0, 0))
    monkeypatch.setattr(fitting, "WEIGHT_DECAY", 10)
    model = Networks(SHIPPED)
    fitting.fit(model, kept_back, passes=2, rate=0.01, seed=0)
    fitted, start = (from_bytes(files["exact"]) for files in (model.files(), SHIPPED))
    assert fitted.norm() < 0.9 * start.norm()
