import collections
import random
import shutil
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

from tictactoe import Board, O, RecordError, suites
from tictactoe._kernel.enumerate.difficulty import measure
from tictactoe.suites import _generate
from tictactoe.suites._difficulty import reference_search

SAMPLE = Path(__file__).parents[1] / "samples" / "generate-mixed-1.tsv"
START = Board(5, k=4)


def cells_of(board):
    return (board.to_numpy() * int(board.turn)).tobytes()


def minimax(board, plies):
    if board.is_over or plies == 0:
        return -1 if board.winner else 0
    best = -1
    for move in board.legal_moves():
        board.push(move)
        best = max(best, -minimax(board, plies - 1))
        board.pop()
        if best == 1:
            break
    return best


def test_the_yardstick_agrees_with_minimax_whatever_its_options():
    rng, seen, cuts = random.Random(1), collections.Counter(), 0
    while seen.total() < 150:
        board = Board(*rng.choice([(3, 3, 3), (3, 4, 3), (4, 4, 4), (1, 9, 3), (5, 2, 2)]))
        while board._empties() > 7 and not board.is_over:
            board.push(rng.choice(board.legal_moves()))
        if board.is_over or (board.winning_moves() and rng.random() < 0.9):
            continue
        plies = rng.choice([2, 3, 4, 5, 9, 9])
        found = [
            measure(cells_of(board), board.cols, board.k, 9999, plies=plies, bold=bold, sharp=sharp)
            for bold in (False, True)
            for sharp in (False, True)
        ]
        assert {value for value, _ in found} == {minimax(board, plies)}, board
        seen[found[0][0]] += 1
        cuts += found[1][1] < found[0][1]
    assert min(seen[value] for value in (1, 0, -1)) > 5 and cuts > 30


def test_the_yardsticks_counts_never_change():
    boards = [Board(), Board(4, k=3), Board(4), Board.from_moves("c3 b2 d2", 5, k=4)]
    assert [reference_search(board, 10**6) for board in boards] == [
        (0, 383),
        (1, 47),
        (0, 109504),
        (0, 155354),
    ]
    assert reference_search(Board(20), 50)[0] is None


@pytest.mark.parametrize(
    "arguments", [(bytes(9), 0, 3, 9), (bytes(441), 20, 5, 9), (bytes(9), 3, 21, 9), (b"", 3, 3, 0)]
)
def test_the_yardstick_refuses_what_does_not_fit(arguments):
    with pytest.raises(ValueError):
        measure(*arguments)


@pytest.mark.parametrize(
    ("start", "difficulty", "least", "most"),
    [
        (Board(), "easy", 4, 50),
        (Board(20), "easy", 4, 50),
        (Board(3, 12, 4, turn=O), "easy", 4, 50),
        (Board(15), "medium", 500, 2_000),
        (Board.from_moves("e5 d4 f6", 9), "medium", 500, 2_000),
        (
            Board.from_string("XX...../......./......./...O.../......./X....../ k=4 turn=X"),
            "easy",
            4,
            50,
        ),
    ],
)
def test_cases_are_generate_reachable_and_within_their_band(start, difficulty, least, most):
    cases = suites.generate(start, 6, seed=2, difficulty=difficulty)
    assert sorted(case.value for case in cases) == [-1, -1, 0, 0, 1, 1]
    assert len({case.board.key(symmetric=True) for case in cases}) == 6
    for case in cases:
        value, nodes = reference_search(case.board, most)
        assert (value, case.difficulty) == (case.value, difficulty) and nodes >= least
        board = start.copy()
        while board._empties() > case.board._empties():
            board.push(next(m for m in board.legal_moves() if case.board[m] is board.turn))
        assert board == case.board and not case.board.winning_moves()


def test_three_in_a_row_on_a_wide_board_has_easy_wins_and_losses():
    cases = suites.generate(Board(7, k=3), 4, seed=1, difficulty="easy")
    assert {case.value for case in cases} >= {1, -1}


def test_a_seed_gives_the_stored_suite_and_its_checkpoint_goes_on(tmp_path):
    stored = suites.read(SAMPLE)
    kinds = {(case.difficulty, case.value) for case in stored}
    assert len(stored) == len(kinds) == 9
    assert suites.generate(Board(7), 9, seed=1, difficulty="mixed") == stored
    path = shutil.copy(SAMPLE, tmp_path)
    for other in ("hard", None):
        with pytest.raises(RecordError, match="at that difficulty"):
            suites.generate(Board(7), 9, seed=1, difficulty=other, checkpoint=path)
    assert Path(path).read_bytes() == SAMPLE.read_bytes()
    with pytest.warns(match="the old file is kept"):
        assert (
            suites.generate(Board(7), 9, seed=None, difficulty="mixed", checkpoint=path) == stored
        )


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_a_seed_gives_the_same_suite_on_any_executor(pool):
    with pool(2) as executor:
        spread = suites.generate(START, 14, seed=3, difficulty="easy", executor=executor)
    assert spread == suites.generate(START, 14, seed=3, difficulty="easy")


def test_kinds_that_repeat_and_are_exhausted_resume_to_the_same_suite(monkeypatch, tmp_path):
    """Attempts are replaced by quick ones from few cases, of which losses have only two."""
    cases = suites.generate(START, 36, seed=1, difficulty="easy")

    def attempt(start, seed, kind, number):
        _, value = kind
        own = [case for case in cases if case.value == value][: 2 if value < 0 else 12]
        return random.Random(f"{value} {number}").choice([*own, None])

    monkeypatch.setattr(_generate, "attempt", attempt)
    with pytest.raises(ValueError, match="only 26 easy positions were found, not 40") as caught:
        suites.generate(START, 40, seed=1, difficulty="easy")
    whole = caught.value.partial
    with ThreadPoolExecutor(2) as pool:
        for cut in (0, 1, 5, 6, 7, 8, 15, 25):
            options = {"seed": 1, "difficulty": "easy", "checkpoint": tmp_path / f"{cut}.tsv"}
            assert suites.generate(START, cut, executor=pool, **options) == whole[:cut]
            counts = []
            assert suites.generate(START, 26, progress=counts.append, **options) == whole
            assert counts == sorted(counts) and counts[0] >= cut and counts[-1] == 26


def test_ctrl_c_carries_the_first_cases():
    def stop_at_four(done):
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        suites.generate(START, 9, seed=1, difficulty="easy", progress=stop_at_four)
    assert caught.value.partial == suites.generate(START, 9, seed=1, difficulty="easy")[:4]


@pytest.mark.parametrize(("board", "difficulty"), [(Board(), "hard"), (Board(4, k=1), "easy")])
def test_a_board_without_such_cases_says_so(board, difficulty):
    with pytest.raises(ValueError, match=f"no {difficulty} position was found on this board"):
        suites.generate(board, 5, seed=1, difficulty=difficulty)


def test_an_unknown_difficulty_is_refused_before_a_file_is_made(tmp_path):
    for difficulty, error in [("Hard", ValueError), ("", ValueError), (2, TypeError)]:
        with pytest.raises(error, match="difficulty must be"):
            suites.generate(START, 1, seed=1, difficulty=difficulty, checkpoint=tmp_path / "kept")
    assert not list(tmp_path.iterdir())


def test_any_case_has_a_difficulty():
    won = Board.from_moves("a1 a2 b1 b2 c1")
    boards = [won, Board.from_moves("b2 a1 c3 d4", 4), Board(4, 5, 4), Board(20)]
    assert [suites.Case(board, 0, 0, {}).difficulty for board in boards] == [
        "easy",
        "medium",
        "hard",
        "hard",
    ]
