"""`tictactoe convert`."""

import os
from pathlib import Path

import pytest

from tictactoe import records
from tictactoe.cli import main


@pytest.fixture(autouse=True)
def games_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("games.txt").write_text("a1 a2\nb1 b2 b2\nc1 c2\n")


def test_a_bad_game_names_its_source_and_leaves_the_target(capsys):
    Path("out.sgf").write_text("old")
    assert main(["convert", "games.txt", "out.sgf"]) != 0
    assert "games.txt, line 2" in capsys.readouterr().err and Path("out.sgf").read_text() == "old"


def test_what_is_left_out_is_reported(capsys):
    Path("tree.sgf").write_text("(;GM[4]SZ[15];B[hh]C[Usual.](;W[gi];B[ih]TR[aa])(;W[hi];B[ii]))")
    assert main(["convert", "tree.sgf", "line.txt"]) == 0
    assert capsys.readouterr().err == "Left out: 1 mark, 1 variation, 1 comment.\n"
    assert main(["convert", "line.txt", "line.sgf"]) == 0
    assert capsys.readouterr().err == ""


def test_a_folder_becomes_one_file():
    Path("club").mkdir()
    Path("club/1.txt").write_text("h8 h7")
    Path("club/2.sgf").write_text("(;GM[4]SZ[15];B[aa])")
    assert main(["convert", "club", "all.sgf"]) == 0
    assert [game.board.moves for game in records.read("all.sgf")] == [(112, 97), (0,)]


def test_a_dropped_move_is_reported(capsys):
    assert main(["convert", "games.txt", "whole.txt", "--drop-illegal-end"]) == 0
    printed = capsys.readouterr()
    assert "Wrote 3 games" in printed.out and "move 3, 'b2'" in printed.err
    assert [len(game.board.moves) for game in records.read("whole.txt")] == [2, 2, 2]


def test_one_game_by_its_number(capsys):
    assert main(["convert", "games.txt", "out.psq", "--skip-bad", "--number", "2"]) == 0
    assert records.read("out.psq")[0].board.moves == (2, 17)
    assert main(["convert", "games.txt", "out.psq", "--skip-bad", "--number", "3"]) != 0
    assert "from 1 to 2" in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="Windows allows no such name")
def test_the_targets_name_cannot_steer_the_terminal(capsys):
    assert main(["convert", "games.txt", "\x1b[31mout.txt", "--skip-bad"]) == 0
    assert "\x1b" not in capsys.readouterr().out
