import numpy as np
import pytest
import stored_rows

from tictactoe import Board, InvalidBoardError, RecordError, solve, solve_moves
from tictactoe.suites import teacher_arrays
from tictactoe.variants import Pente


def teach(count, **options):
    return teacher_arrays(**{"board": Board(9), "count": count, "seed": 1, "nodes": 300, **options})


def rows(arrays, count=None):
    return {name: column[:count].tolist() for name, column in vars(arrays).items()}


def boards(arrays, k):
    return [Board.from_array(g, k, turn) for g, turn in zip(arrays.grids, arrays.turn, strict=True)]


@pytest.mark.parametrize(
    "start",
    [Board(15), Board(4, 11, 4), Board.from_string("O..../...../..O../..... k=3 turn=X")],
)
def test_rows_are_distinct_unfinished_positions_with_legal_moves(start):
    arrays = teach(100, board=start)
    found, stones = boards(arrays, start.k), start.to_numpy() != 0
    assert len({board.key(symmetric=True) for board in found}) == len(arrays) == 100
    assert all(board.is_legal(move) for board, move in zip(found, arrays.move, strict=True))
    assert (arrays.grids[:, stones] == start.to_numpy()[stones]).all()
    assert (arrays.observe() == [board.observe() for board in found]).all()
    assert (arrays.legal_mask() == [board.legal_mask() for board in found]).all()
    assert (np.diff(arrays.game) >= 0).all() and arrays.game[-1] > 0


def test_proven_values_and_their_moves_are_right():
    arrays = teach(150, board=Board(), nodes=5000)
    assert arrays.proven.all() and set(arrays.value) == {-1, 0, 1}
    for board, move, value in zip(boards(arrays, 3), arrays.move, arrays.value, strict=True):
        assert solve(board).value == solve_moves(board)[move].value == value


def test_other_values_are_the_scores_odds():
    arrays = teach(150, board=Board(15))
    assert 0 < arrays.proven.mean() < 1
    odds = np.exp(arrays.score[~arrays.proven] / 200)
    assert arrays.value[~arrays.proven] == pytest.approx((odds - 1) / (odds + 1), abs=1e-6)


def test_the_seed_decides_and_more_begin_with_the_same():
    counts = []
    assert (
        rows(teach(150, progress=counts.append), 60) == rows(teach(60)) != rows(teach(60, seed=2))
    )
    assert counts == sorted(counts) and len(counts) > 1 and counts[-1] == 150
    assert teach(0).observe().shape == (0, 2, 9, 9) and teach(0).legal_mask().shape == (0, 81)


def test_it_goes_on_from_a_checkpoint(tmp_path):
    def interrupt(count):
        if count > 50:
            raise KeyboardInterrupt

    path, counts = tmp_path / "kept.jsonl", []
    with pytest.raises(KeyboardInterrupt) as raised:
        teach(200, checkpoint=path, progress=interrupt)
    first, whole = raised.value.partial, teach(200)
    assert rows(first) == rows(whole, len(first))
    assert rows(teach(200, seed=None, checkpoint=path, progress=counts.append)) == rows(whole)
    assert min(counts) > len(first)
    kept = path.read_bytes()
    assert rows(teach(30, checkpoint=path, progress=pytest.fail)) == rows(whole, 30)
    with pytest.raises(RecordError, match="differs in its nodes"):
        teach(30, checkpoint=path, nodes=301)
    assert path.read_bytes() == kept


@pytest.mark.parametrize(
    "entry",
    [
        [0, [], []],
        [0, [], [[0, 0, 1, 8]]],
        [0, [], [[8, 99999, 1, 8]]],
        [0, [], [[8, 0, 2, 8]]],
        [0, [], [[8, 0, 1]]],
    ],
)
def test_a_damaged_checkpoint_is_refused(entry, tmp_path):
    options = {"board": Board.from_string("XOX/OXO/OX."), "checkpoint": tmp_path / "kept.jsonl"}
    teach(0, **options)
    stored_rows.put(options["checkpoint"], entry[0], entry[1:])
    with pytest.raises(RecordError, match="the checkpoint is damaged"):
        teach(1, **options)


def test_a_board_with_too_few_positions_hands_back_those_it_has():
    with pytest.raises(ValueError, match="only 2 positions were found, not 9") as raised:
        teach(9, board=Board(1, 2, 2))
    assert len(raised.value.partial) == 2


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"board": Pente()}, TypeError),
        ({"board": Board.from_string("XXX/OO./...")}, InvalidBoardError),
        ({"board": Board(20), "count": 2_000_000}, ValueError),
        ({"board": Board(2), "count": 100}, ValueError),
        ({"count": -1}, ValueError),
        ({"nodes": None}, TypeError),
        ({"seed": 1.5}, TypeError),
        ({"progress": 1}, TypeError),
    ],
)
def test_bad_arguments(options, error):
    with pytest.raises(error):
        teach(**{"count": 1, **options})
