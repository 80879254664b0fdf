"""What `mcts.search` takes and refuses, how it treats `evaluate`, its noise and its limits."""

import _thread
import itertools
import pickle
import threading

import numpy as np
import pytest

from tictactoe import Batch, Board, InvalidBoardError, mcts
from tictactoe.variants import Pente, TerniLapilli

ENDLESS = {"simulations": 10**9, "seed": 1}


def flat(planes, masks):
    return np.ones(masks.shape), np.zeros(len(masks))


BOTH = pytest.mark.parametrize("evaluate", [None, flat], ids=["playouts", "evaluate"])


def assert_same(result, other):
    for name in ("visits", "move_values", "values", "moves", "proven"):
        np.testing.assert_array_equal(getattr(result, name), getattr(other, name))


@BOTH
def test_a_board_a_sequence_and_a_batch(evaluate):
    def search(boards):
        return mcts.search(boards, evaluate, simulations=60, seed=7, noise=0.25)

    batch = Batch(5, 4, 5, 4, seed=1)
    for _ in range(3):
        batch.step(batch.random_moves())
    boards, before = list(batch), batch.observe()
    result = search(batch)
    assert result.visits.shape == (5, 20) and not result.visits[~batch.legal_mask()].any()
    assert_same(result, search(boards))
    assert_same(result, search(iter(boards)))
    assert_same(result, pickle.loads(pickle.dumps(result)))
    assert search(boards[0]).visits.tolist() == result.visits[:1].tolist()
    assert (batch.observe() == before).all() and boards == list(batch)
    assert search([]).values.shape == (0,) and search(Batch(0, 4)).visits.shape == (0, 16)


def test_seeds_and_rows_differ():
    runs = [mcts.search([Board(7)] * 2, simulations=200, seed=seed) for seed in (1, 2, None, None)]
    assert len({row.tobytes() for run in runs for row in run.visits}) == 8


@pytest.mark.parametrize("prove", [False, True])
def test_finished_games_are_exact_and_never_evaluated(prove):
    def liar(planes, masks):
        assert masks.any(axis=1).all()
        return masks, np.full(len(masks), 0.5)

    texts = ["XXX/OO./...", "XOX/XOO/OXX", "XOX/XOO/OX.", "XOX/OXO/OX.", ".../.../..."]
    result = mcts.search(map(Board.from_string, texts), liar, simulations=300, prove=prove)
    assert result.values[:4].tolist() == [-1, 0, 0, 1]
    assert result.moves[:4].tolist() == [-1, -1, 8, 8]
    assert result.visits.sum(axis=1).tolist() == [0, 0, 300, 300, 300]
    assert result.proven[:4].tolist() == [True, True, prove, prove]


def test_one_call_for_each_batch_of_leaves():
    batch, calls = Batch(6, 9, 8, seed=1), []
    batch.step(batch.random_moves())

    def evaluate(planes, masks):
        calls.append((planes, masks))
        return flat(planes, masks)

    mcts.search(batch, evaluate, simulations=30)
    assert [len(masks) for _, masks in calls] == [6] * 31
    for given, expected in zip(calls[0], (batch.observe(), batch.legal_mask()), strict=True):
        assert given.dtype == expected.dtype and np.array_equal(given, expected)


def test_evaluate_may_spoil_its_arrays_and_search_by_itself():
    boards, kept = [Board(5), Board.from_moves("c3", 5)], []
    expected = mcts.search(boards, flat, simulations=80, seed=1)

    def unruly(planes, masks):
        mcts.search(Board(), flat, simulations=3)
        boards.clear()
        for array in kept:
            array.fill(7)
        answer = flat(planes, masks)
        kept[:] = [planes, masks, *answer]
        masks.fill(True)
        planes.resize(0, refcheck=False)
        return answer

    assert_same(mcts.search(boards, unruly, simulations=80, seed=1), expected)


@pytest.mark.parametrize(
    "convert",
    [
        lambda array: array.tolist(),
        lambda array: array.astype(np.float16),
        lambda array: array.astype(">i4"),
        lambda array: array.astype(bool),
        lambda array: np.broadcast_to(array.flat[0], array.shape),
        lambda array: array * 1e300,
        lambda array: array * 5e-324,
        lambda array: array * 0,
    ],
)
def test_priors_of_any_type_layout_and_scale(convert):
    def search(evaluate):
        return mcts.search([Board(5)] * 3, evaluate, simulations=70, seed=1)

    assert_same(search(lambda *arrays: [*map(convert, flat(*arrays))]), search(flat))


def test_a_value_rounded_past_one_counts_as_one():
    result = mcts.search(Board(9), lambda _, masks: (masks, [1.004]), simulations=1)
    assert result.values[0] == -1


def with_item(array, place, value):
    array[place] = value
    return array


@pytest.mark.parametrize(
    ("spoil", "error", "message"),
    [
        (lambda p, v: None, TypeError, "a pair .*, not None"),
        (lambda p, v: p, TypeError, "a pair"),
        (lambda p, v: (p, v, v), TypeError, "a pair"),
        (lambda p, v: (v, p), ValueError, r"priors of shape \(2, 25\), not \(2,\)"),
        (lambda p, v: (p[:1], v), ValueError, r"priors of shape \(2, 25\), not \(1, 25\)"),
        (lambda p, v: (p.reshape(2, 5, 5), v), ValueError, r"not \(2, 5, 5\)"),
        (lambda p, v: (p, v[:, None]), ValueError, r"values of shape \(2,\), not \(2, 1\)"),
        (lambda p, v: (p, 0.0), ValueError, r"values of shape \(2,\), not \(\)"),
        (lambda p, v: (p, [0, [0]]), ValueError, "values that NumPy cannot read"),
        (lambda p, v: (p, [None, 0]), TypeError, "values as real numbers"),
        (lambda p, v: (p, ["0", "0"]), TypeError, "values as real numbers"),
        (lambda p, v: (p * 1j, v), TypeError, "priors as real numbers"),
        (lambda p, v: (with_item(p, (1, 3), np.nan), v), ValueError, r"\[1, 3\] = nan: .* finite"),
        (lambda p, v: (with_item(p, (0, 0), np.inf), v), ValueError, r"\[0, 0\] = inf: .* finite"),
        (lambda p, v: (with_item(p, (1, 2), -0.5), v), ValueError, r"= -0.5: .* not logits"),
        (lambda p, v: (p * 1e308, v), ValueError, "must be probabilities"),
        (lambda p, v: (p, with_item(v, 1, np.nan)), ValueError, r"values\[1\] = nan: .* finite"),
        (lambda p, v: (p, with_item(v, 0, -np.inf)), ValueError, "values must be finite"),
        (lambda p, v: (p, v + 2), ValueError, r"values\[0\] = 2.0: values must be from -1 to 1"),
        (lambda p, v: 1 / 0, ZeroDivisionError, "division"),
    ],
)
@pytest.mark.parametrize("good_calls", [0, 5])
def test_a_wrong_answer(spoil, error, message, good_calls):
    calls = itertools.count()

    def evaluate(planes, masks):
        answer = flat(planes, masks)
        return answer if next(calls) < good_calls else spoil(*answer)

    with pytest.raises(error, match=message):
        mcts.search([Board(5)] * 2, evaluate, simulations=20)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"boards": None}, TypeError, "a board, a sequence of boards or a Batch, not None"),
        ({"boards": "X../.../..."}, TypeError, "a sequence of boards"),
        ({"boards": [Board(), 3]}, TypeError, "takes a board, not 3"),
        ({"boards": [Board(4), Board(4, k=3)]}, InvalidBoardError, r"board 1 is .*4x4, k=3"),
        ({"boards": [Board(19), Pente()]}, InvalidBoardError, "board 1 is Pente"),
        ({"boards": [Pente(), Pente(tournament=True)]}, InvalidBoardError, "tournament"),
        ({"boards": itertools.repeat(Board(20))}, ValueError, "at most 125,000 boards"),
        ({"evaluate": 3}, TypeError, "evaluate must be callable"),
        ({"simulations": 0}, ValueError, "simulations must be from 1 to 1,000,000,000"),
        ({"simulations": 2.0}, TypeError, "simulations must be an integer"),
        ({"exploration": float("nan")}, ValueError, "exploration must be from 0 to 1,000"),
        ({"exploration": 10**400}, ValueError, "exploration must be from"),
        ({"noise": True}, TypeError, "noise must be a number"),
        ({"noise": 1.5}, ValueError, "noise must be from 0 to 1"),
        ({"noise_alpha": 0}, ValueError, "noise_alpha must be from"),
        ({"prove": 1}, TypeError, "prove must be True or False"),
        ({"seed": "a"}, TypeError, "seed must be an integer"),
        ({"memory_mb": 0}, ValueError, "memory_mb must be from"),
        ({"time": -1}, ValueError, "time must be"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        mcts.search(**{"boards": Board(), "simulations": 5, **arguments})


def root_priors(count, **options):
    """With so much exploration, the visits are in proportion to the priors."""

    def evaluate(planes, masks):
        return masks * [0, 1, 0, 0, 0], np.zeros(len(masks))

    boards = [Board.from_moves("a1", 1, 5, 5)] * count
    options |= {"simulations": 400, "exploration": 1000, "prove": False, "seed": 1}
    return mcts.search(boards, evaluate, **options).visits / 400


@pytest.mark.parametrize("alpha", [1e-6, 0.3, None, 50])
def test_the_noise_is_a_dirichlet_draw_over_the_legal_moves(alpha):
    shares = root_priors(1500, noise=0.5, noise_alpha=alpha)
    assert shares.mean(axis=0) == pytest.approx([0, 0.625, 0.125, 0.125, 0.125], abs=0.015)
    variance = 0.5**2 * (3 / 16) / (4 * (alpha or 10 / 4) + 1)
    assert shares[:, 1:].var(axis=0).mean() == pytest.approx(variance, rel=0.1)


def test_there_is_no_noise_unless_asked_for_and_playouts_have_it_too():
    assert root_priors(1).tolist() == [[0, 1, 0, 0, 0]]
    options = {"simulations": 200, "exploration": 1000, "noise_alpha": 1e-6, "seed": 1}
    assert mcts.search(Board(9), noise=0, **options).visits.max() < 10
    assert mcts.search(Board(9), noise=1, **options).visits.max() > 150


@BOTH
def test_limits_end_a_search_with_the_result_so_far(evaluate):
    boards, stop = Batch(7, 15), threading.Event()
    result = mcts.search(boards, evaluate, nodes=1000, **ENDLESS)
    assert result.nodes == result.visits.sum() == 1000
    assert set(result.visits.sum(axis=1)) == {142, 143}
    result = mcts.search(boards, evaluate, time=0.02, **ENDLESS)
    assert result.seconds >= 0.02 and result.nodes == result.visits.sum()
    result = mcts.search(boards, evaluate, stop=stop, progress=lambda _: stop.set(), **ENDLESS)
    assert result.nodes == result.visits.sum() > 0
    result = mcts.search(boards, evaluate, stop=stop, **ENDLESS)
    assert result.nodes == 0 and not result.values.any() and (result.moves >= 0).all()


@BOTH
def test_ctrl_c_from_a_thread_that_runs_meanwhile(evaluate):
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
        mcts.search(Board(20), evaluate, **ENDLESS)


@BOTH
def test_progress_may_raise(evaluate):
    with pytest.raises(ZeroDivisionError):
        mcts.search(Board(20), evaluate, progress=lambda so_far: so_far.nodes / 0, **ENDLESS)


@BOTH
def test_memory_follows_the_simulations_and_not_the_cells(evaluate):
    """The priors alone of so many positions of 20×20 would take 40 MB."""
    assert mcts.search(Batch(50, 20), evaluate, simulations=500, memory_mb=6).nodes == 25_000
    with pytest.raises(MemoryError, match="raise memory_mb"):
        mcts.search(Batch(50, 20), evaluate, memory_mb=1, **ENDLESS)
    with pytest.raises(MemoryError, match="raise memory_mb"):
        mcts.search([TerniLapilli()] * 100, evaluate, simulations=1, memory_mb=1)


@BOTH
def test_threads_share_out_the_boards_with_the_same_result(evaluate):
    boards = [Board.from_moves([cell], 5, k=4) for cell in range(7)]
    one, three = (
        mcts.search(boards, evaluate, simulations=200, seed=1, noise=0.2, threads=threads)
        for threads in (1, 3)
    )
    for name in ("visits", "move_values", "values", "moves", "proven", "nodes"):
        np.testing.assert_array_equal(getattr(one, name), getattr(three, name))


def test_threads_share_the_simulations_of_few_boards():
    boards = [Board.from_string(text) for text in ("XX./OO./...", "XXX/OO./...", "X../.O./X..")]
    result = mcts.search([*boards, Board()], simulations=301, seed=1, threads=5)
    assert result.visits.sum(axis=1).tolist() == [301, 0, 301, 301]
    assert result.moves[:3].tolist() == [2, -1, 3]
    assert result.values[:2].tolist() == [1, -1]
    assert result.proven.tolist()[:2] == [True, True] and not result.proven[3]
    mean = np.average(result.move_values[3], weights=result.visits[3])
    assert result.values[3] == pytest.approx(mean, abs=1e-5)


@pytest.mark.parametrize("failing", [1, 2], ids=["main", "helper"])
def test_an_error_in_one_thread_ends_the_others(failing):
    def evaluate(planes, masks):
        if len(masks) == failing and (failing == 1) == (threading.current_thread() is main):
            raise KeyError
        return flat(planes, masks)

    main = threading.current_thread()
    with pytest.raises(KeyError):
        mcts.search([Board(15)] * 3, evaluate, threads=2, **ENDLESS)
