"""`prove` writes true certificates, and `check` refuses those that have been changed."""

import contextlib
import gzip
import itertools
import math
import os
import pickle
import random
from pathlib import Path

import pytest
from proving import FALLING_APART, assert_proven, lines_of
from reference import Plain, best, sign
from sampling import LARGE_SHAPES, positions, skirmish

from tictactoe import Board, LimitReached, O, TicTacToeError, X, proofs, solve
from tictactoe.variants import Pente, TerniLapilli

SAMPLES = Path(__file__).parents[1] / "samples"


def plain_value(board):
    return -1 if board.winner else sign(best(Plain.of(board).scores()))


def test_random_positions(path):
    values = set()
    for board in [
        *itertools.islice(positions(21, 1, 26), 120),
        *itertools.islice(positions(22, 15, 30, LARGE_SHAPES), 12),
    ]:
        solution = proofs.prove(board, path)
        assert_proven(board, path, solution)
        assert len(board.legal_moves()) > 7 or solution.value == plain_value(board)
        values.add(solution.value)
    assert values == {1, 0, -1} and os.listdir(path.parent) == [path.name]


def test_random_fights_on_open_boards(path):
    rng, values = random.Random(23), []
    while len(values) < 15:
        board = skirmish(rng, *rng.choice([(9, 5, 13), (15, 5, 14), (12, 4, 5)]))
        with contextlib.suppress(LimitReached):
            values.append(solve(board, nodes=2000).value)
            assert_proven(board, path, proofs.prove(board, path))
    assert set(values) == {1, -1}


@pytest.mark.parametrize(
    "board",
    [
        Board(1),
        Board(1, 20, 3),
        Board(7, 1, 2),
        Board(4, k=3, turn=O),
        Board(12, k=8),
        Board(11, 20, 9),
        Board.from_string("XX./OO./..."),
        Board.from_string("XXX/OO./..."),
        Board.from_string("OOX/.X./X.."),
        Board.from_string("XOX/XOO/OXX"),
        Board.from_moves("a1 a2 b1 b2 d1 c2 e1 f2 c1", 2, 6, 4),
        *FALLING_APART,
    ],
    ids=lambda board: board.to_string()[:30],
)
def test_odd_boards_and_finished_games(board, path):
    assert_proven(board, path, proofs.prove(board, path))


def changed(lines, rng):
    """With one thing changed in the claim, or in a step."""
    lines = [line.split(" ") for line in lines]
    place = rng.choice([1, 1, 2, 3, 4, *rng.choices(range(5, len(lines)), k=5)])
    words = lines[place]
    if place == 1:
        cell = rng.choice([i for i, mark in enumerate(words[1]) if mark != "/"])
        words[1] = words[1][:cell] + rng.choice("XO.") + words[1][cell + 1 :]
    elif place < 5:
        words[1] = rng.choice({"k": "2345", "turn": "XO", "value": ["1", "0", "-1"]}[words[0]])
    elif rng.random() < 0.2:
        del lines[place]
    elif rng.random() < 0.3:
        del words[rng.randrange(len(words))]
    else:
        words[rng.randrange(len(words))] = rng.choice(rng.choice(lines[5:]))
    return [" ".join(words) for words in lines]


def test_a_changed_certificate_is_refused_unless_it_is_still_true(path):
    rng, refused, other_claims = random.Random(24), 0, 0
    for board in itertools.islice(positions(25, 4, 7, [(3, 3, 3), (3, 4, 3), (4, 4, 3)]), 30):
        proofs.prove(board, path)
        lines = lines_of(path)
        for other in (changed(lines, rng) for _ in range(25)):
            path.unlink()  # Far faster than to write over it.
            path.write_bytes(gzip.compress("".join(f"{line}\n" for line in other).encode(), 1))
            try:
                theorem = proofs.check(path)
            except proofs.ProofError:
                refused += 1
                continue
            assert theorem.value == plain_value(theorem.board), other
            other_claims += theorem.board != board
    assert refused > 350 and other_claims > 15


def test_a_refusal_names_the_file_and_the_line(path):
    path.write_bytes(gzip.compress(b"tictactoe certificate 1\nboard ...\nk 9\n"))
    with pytest.raises(TicTacToeError, match=r"a\.proof, line 3: k must be") as raised:
        proofs.check(path)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_check_reports_its_progress_and_passes_on_the_callers_error(path, monkeypatch):
    monkeypatch.setattr(proofs, "STEPS_BETWEEN_REPORTS", 10)
    monkeypatch.setattr(proofs._fast_check, "CHUNK_BYTES", 100)
    proofs.prove(Board(), path)
    seen = []
    steps = proofs.check(path, progress=seen.append).steps
    assert len(seen) > 3 and seen == sorted(set(seen)) and seen[-1] < steps
    with pytest.raises(ZeroDivisionError):
        proofs.check(path, progress=lambda steps: steps / 0)


def test_the_stored_certificate():
    theorem = proofs.check(SAMPLES / "prove-1.proof")
    assert (theorem.board, theorem.value, theorem.winner) == (Board.from_moves("b2", 4, k=3), -1, X)


@pytest.mark.parametrize(("game", "name"), [(Pente, "Pente"), (TerniLapilli, "TerniLapilli")])
def test_the_variants_are_refused_by_name(game, name, path):
    with pytest.raises(TypeError, match=f"prove does not apply to {name}"):
        proofs.prove(game(), path)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("board", "X../.../...", TypeError),
        ("path", 1, TypeError),
        ("path", "", ValueError),
        ("path", "folder/", ValueError),
        ("path", os.devnull, ValueError),
        ("path", ".", IsADirectoryError),
        ("path", "folder/a.proof", FileNotFoundError),
        ("threads", 0, ValueError),
        ("memory_mb", 0.5, TypeError),
        ("executor", 2, TypeError),
        ("time", math.nan, ValueError),
        ("nodes", 0, ValueError),
        ("stop", True, TypeError),
        ("progress", 0, TypeError),
    ],
)
def test_a_bad_argument_is_refused_before_any_work(name, value, error, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error):
        proofs.prove(**{"board": Board(15), "path": "a.proof", "nodes": 10, name: value})
    assert os.listdir() == []


def test_bad_arguments_of_check(path):
    with pytest.raises(FileNotFoundError):
        proofs.check(path)
    with pytest.raises(TypeError, match="path must be"):
        proofs.check(0)
    with pytest.raises(TypeError, match="progress must be"):
        proofs.check(path, progress=1)
