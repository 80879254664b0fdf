"""Stored tournaments and teacher data open in every later release. Never regenerate the samples."""

import pickle
import shutil
from pathlib import Path

import pytest

from tictactoe import Board, arena, suites

SAMPLES = Path(__file__).parents[1] / "samples"
POINTS = {"weak": 2, "good": 4, "bad": 0}


def test_a_checkpoint_of_a_tournament_is_not_played_again(tmp_path):
    def fails(board):
        return board.legal_moves()[0]

    field = {"weak": arena.Bot(level=1), "good": arena.Bot(level=7), "bad": fails}
    path = shutil.copy(SAMPLES / "tournament-1.jsonl", tmp_path)
    options = {"games": 2, "seed": None, "checkpoint": path, "progress": pytest.fail}
    with pytest.warns(match="6 results of an earlier release"):
        result = arena.tournament(field, board=Board(4, k=3), **options)
    assert result.points == POINTS and result.records[1].board.moves == (5, 9, 10, 14, 15)
    assert result.between("bad", "good").forfeits[0].reason == "raised ValueError: no idea"


def test_a_checkpoint_of_teacher_data_is_not_searched_again(tmp_path):
    path = shutil.copy(SAMPLES / "teacher-1.jsonl", tmp_path)
    options = {"seed": None, "nodes": 100, "checkpoint": path, "progress": pytest.fail}
    arrays = suites.teacher_arrays(Board(6, k=5), 40, **options)
    assert (arrays.move[:3].tolist(), arrays.score[:3].tolist()) == ([15, 20, 28], [0, 4, -10])
    assert (arrays.proven.sum(), arrays.game[-1]) == (38, 1)
    assert (arrays.grids[0] == Board.from_moves([13, 18, 31], 6).to_numpy()).all()


def test_pickles():
    stored = pickle.loads((SAMPLES / "arena-1.pickle").read_bytes())
    assert (stored["tournament"].points, stored["tournament"].ratings["weak"]) == (POINTS, 0)
    assert stored["sprt"] == arena.SPRT(0, 5, beta=0.1)
