"""The openings of the published matches, and the filter that chose them."""

import subprocess
import sys
from pathlib import Path

import pytest

from tictactoe import Board, records

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


@pytest.mark.parametrize(
    "rule, size", [("freestyle", 15), ("freestyle", 20), ("exact", 15), ("renju", 15)]
)
def test_a_file_has_200_unfinished_games_that_differ_up_to_symmetry(rule, size):
    path = BENCHMARKS / "openings" / f"{rule}-{size}.txt"
    boards = [record.board for record in records.read(path, board=Board(size, rule=rule))]
    assert len({board.key(symmetric=True) for board in boards}) == len(boards) == 200
    assert not any(board.is_over or board.winning_moves() for board in boards)


def test_the_filter_drops_a_won_opening_and_a_mirror_image(tmp_path):
    even, mirrored, won = "a1 b2", "d1 c2", "a1 a4 b1 b4 c1 c4"
    path = tmp_path / "openings.txt"
    path.write_text(f"{won}\n{even}\n{mirrored}\n")
    command = [sys.executable, BENCHMARKS / "balance.py", path, "--size", "4"]
    assert subprocess.check_output(command, text=True).splitlines() == [even]
