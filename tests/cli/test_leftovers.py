"""What a command does to the work of an earlier run, and to the processes of a player."""

import contextlib
import multiprocessing
import os
import shlex
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import stored_rows

from tictactoe import Board, records, suites
from tictactoe._files import writing
from tictactoe.cli import main

SAMPLES = Path(__file__).parents[1] / "samples"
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
    assert match("first", 8) == 0
    longer = Path("games.txt").read_bytes()
    assert match("interrupted", 10) == 130
    assert Path("games.old1.txt").read_bytes() == longer
    assert "kept as games.old1.txt" in capsys.readouterr().err
    assert match("first", 10) == 0
    assert sorted(Path().glob("*games*")) == [Path("games.old1.txt"), Path("games.txt")]


@pytest.mark.parametrize(
    "words",
    [
        "analyse games.sgf --last --tree games.sgf",
        "show games.sgf --svg ./games.sgf",
        "convert games.sgf games.sgf --number 1",
        "match level:1 level:1 3 --openings games.sgf --output games.sgf",
        "tournament level:1 level:2 games.sgf --output games.sgf",
        "generate games.sgf --output games.sgf",
        "prove games.sgf --output games.sgf",
        "bench games.sgf --plot games.sgf",
        "show 3 --png games.sgf --gif games.sgf",
    ],
)
def test_no_output_replaces_an_input(words, capsys):
    records.write([Board.from_moves("b2 b1")] * 2, "games.sgf")
    before = Path("games.sgf").read_bytes()
    assert main(words.split()) == 2
    assert "named twice" in capsys.readouterr().err and Path("games.sgf").read_bytes() == before


def test_a_second_writer_is_refused(capsys):
    with ThreadPoolExecutor(1) as pool, writing.guard("games.txt"):
        assert pool.submit(match, "first", 2).result() == 2
    assert "another run is writing" in capsys.readouterr().err


def test_the_checkpoint_that_release_2_kept_beside_the_output_goes_on(capsys):
    (old,) = SAMPLES.glob("games.txt.*.checkpoint")
    shutil.copy(old, old.name)
    words = ["match", "level:1", "level:2", "3", "--games", "4", "--output"]
    assert main([*words, "games.txt"]) == main([*words, "fresh.txt"]) == 0
    assert "going on from 2 results" in capsys.readouterr().err
    assert len(records.read("games.txt")) == 4


def test_outside_programs_get_only_the_variables_that_are_named(monkeypatch, capsys):
    monkeypatch.setenv("ANSWER", "0")
    code = "import os; input(); print(os.environ['ANSWER'])"
    solver = "program:" + shlex.join([sys.executable, "-S", "-c", code])
    main(["generate", "3", "--count", "1", "--output", "suite.tsv"])
    assert main(["bench", "suite.tsv", solver]) == 2
    assert main(["bench", "suite.tsv", solver, "--env", "ANSWER"]) == 0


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
    spare = Path("suite.old1.tsv")
    assert (suites.read("suite.tsv"), suites.read(spare)) == (longer[:4], longer)
    assert spare.name in capsys.readouterr().err


def test_a_suite_that_grows_needs_no_copy_unless_it_was_edited():
    for count in ("3", "5"):
        main(["generate", "3", "--count", count, "--output", "suite.tsv"])
    assert list(Path().glob("*suite*")) == [Path("suite.tsv")]
    edited = Path("suite.tsv").read_text().replace("\n", "\tnotes\n")
    Path("suite.tsv").write_text(edited)
    main(["generate", "3", "--count", "8", "--output", "suite.tsv"])
    assert Path("suite.old1.tsv").read_text() == edited


def test_an_interrupted_generate_goes_on(monkeypatch, capsys):
    def interrupt(_, done, *__):
        seen.append(done)
        if len(seen) == 4:
            raise KeyboardInterrupt

    command, seen = ["generate", "4", "--count", "6", "--output", "suite.tsv"], []
    monkeypatch.setattr("tictactoe.cli._terminal.StatusLine.bar", interrupt)
    assert main(command) == 130 and len(suites.read("suite.tsv")) == 4
    assert main(command) == 0 and seen == sorted(seen)
    assert suites.read("suite.tsv") == suites.generate(Board(4), 6, seed=0)
    assert list(Path().glob("*suite*")) == [Path("suite.tsv")]


def test_an_output_of_release_2_goes_on(monkeypatch):
    seen = []
    shutil.copy(SAMPLES / "generate-2.tsv", "suite.tsv")
    monkeypatch.setattr("tictactoe.cli._terminal.StatusLine.bar", lambda *bar: seen.append(bar[1]))
    assert (
        main(["generate", "4", "-k", "3", "--seed", "5", "--count", "6", "--output", "suite.tsv"])
        == 0
    )
    assert suites.read("suite.tsv") == suites.generate(Board(4, k=3), 6, seed=5) and min(seen) == 3


def test_a_checkpoint_with_a_case_twice_is_refused(capsys):
    command = ["generate", "3", "--count", "5", "--output", "suite.tsv", "--checkpoint", "kept"]
    main(command)
    stored_rows.put("kept", 5, stored_rows.rows("kept")["4"])
    assert main(command) == 2
    assert "kept: the checkpoint is damaged" in capsys.readouterr().err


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
