"""What a command does to the work of an earlier run, and to the processes of a player."""

import contextlib
import multiprocessing
import os
import signal
import sys
from pathlib import Path

import pytest

from tictactoe import records, suites
from tictactoe.cli import main

PLAYERS = """
import os, signal

games = []

def first(board):
    return board.legal_moves()[0]

def interrupted(board):
    games.extend([board] * (len(board.moves) < 2))
    if len(games) == 6:
        raise KeyboardInterrupt
    return first(board)

def wanders(board):
    os.makedirs("away", exist_ok=True)
    os.chdir("away")
    return first(board)

def forks(board):
    if (child := os.fork()) == 0:
        os._exit(signal.getsignal(signal.SIGTERM) != signal.SIG_DFL)
    assert os.waitpid(child, 0)[1] == 0
    return first(board)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "odd_players.py").write_text(PLAYERS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("odd_players", None)


def match(player, games, output="games.txt"):
    players = [f"odd_players:{player}", "odd_players:first"]
    return main(["match", *players, "3", "--games", str(games), "--output", output])


def test_a_shorter_match_keeps_the_games_of_a_longer_one(capsys):
    assert match("interrupted", 10) == 130
    (spare,) = Path().glob("*.checkpoint")
    kept = spare.read_bytes()
    assert match("interrupted", 2) == 0
    assert spare.read_bytes() == kept and "has further games" in capsys.readouterr().err
    assert match("interrupted", 10) == 0
    assert not spare.exists()


def test_a_player_that_changes_the_folder_does_not_move_the_output(tmp_path):
    assert match("wanders", 2) == 0
    assert len(records.read(tmp_path / "games.txt")) == 2
    assert not list(tmp_path.rglob("*.checkpoint"))


@pytest.mark.skipif(os.name != "posix", reason="Windows allows no path so long")
def test_an_output_with_a_long_name():
    name = "g" * 246 + ".txt"
    assert match("first", 2, name) == 0
    assert len(records.read(name)) == 2


def test_a_shorter_suite_keeps_the_cases_of_a_longer_one(capsys):
    main(["generate", "3", "--count", "9", "--output", "suite.tsv"])
    longer = suites.read("suite.tsv")
    main(["generate", "3", "--count", "4", "--output", "suite.tsv"])
    (spare,) = Path().glob("*.checkpoint")
    assert (suites.read("suite.tsv"), suites.read(spare)) == (longer[:4], longer)
    assert spare.name in capsys.readouterr().err


def test_a_checkpoint_with_a_case_twice_is_refused(capsys):
    command = ["generate", "3", "--count", "5", "--output", "suite.tsv"]
    main(command)
    text = Path("suite.tsv").read_text()
    Path("suite.tsv").write_text(text + text.splitlines(keepends=True)[-1])
    assert main(command) == 2
    assert "suite.tsv: the checkpoint is damaged" in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
def test_a_players_own_processes_end_on_sigterm_as_usual(capsys):
    assert match("forks", 1) == 0
    assert "raised" not in capsys.readouterr().out


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
def test_ctrl_c_while_a_worker_starts_is_not_lost(monkeypatch):
    start = multiprocessing.Process.start

    def start_and_swallow_ctrl_c(process):
        start(process)
        with contextlib.suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(multiprocessing.Process, "start", start_and_swallow_ctrl_c)
    assert main(["match", "level:1", "level:1", "3", "--games", "2", "--jobs", "2"]) == 130
