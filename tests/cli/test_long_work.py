"""The commands `match`, `generate` and `bench` lose no work and leave no process behind."""

import json
import os
import signal
import subprocess
import sys
import time
from argparse import Namespace
from pathlib import Path

import psutil
import pytest
import stored_rows

from tictactoe import records, suites
from tictactoe.cli import _arguments, main

pytestmark = pytest.mark.skipif(os.name != "posix", reason="POSIX signals")

PATIENCE_SECONDS = 60  # Only a test that fails waits so long.
BOTS = """
import contextlib, io, os, signal, subprocess, sys, threading, time
from pathlib import Path

print("loading")
calls = []

def first(board):
    return board.legal_moves()[0]

def crashes(board):
    if len(board.moves) == 3 or not board.moves and len(board.legal_moves()) < 9:
        os._exit(1)
    return first(board)

def crashes_once(board):
    with contextlib.suppress(FileNotFoundError):
        os.remove("crash")
        os._exit(1)
    return first(board)

def killed_in_the_fourth_game(board):
    calls.append(len(board.moves))
    if sum(count < 2 for count in calls) == 4 and os.path.exists("kill"):
        os.remove("kill")
        os.kill(os.getpid(), 9)
    return first(board)

def terminated_in_the_fourth_game(board):
    calls.append(len(board.moves))
    if sum(count < 2 for count in calls) == 4:
        signal.raise_signal(signal.SIGTERM)
    return first(board)

def passes(board):
    return None

def hogs(board):
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    Path(f"busy-{os.getpid()}").touch()
    return sum(range(10**13))  # This never lets go of the GIL.

def chatters(board):
    os.write(1, b"raw")
    subprocess.run(["echo", "child"])
    print("direct", file=sys.__stdout__)
    while True:
        print("thinking")
        time.sleep(0.001)

def steals(board):
    with contextlib.redirect_stdout(io.StringIO()):
        threading.Event().wait()
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bots.py").write_text(BOTS)


def command(words):
    return [sys.executable, "-m", "tictactoe", *words.split()]


def run(words):
    return subprocess.run(command(words), capture_output=True, text=True, timeout=PATIENCE_SECONDS)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_worker_that_dies_once_costs_nothing():
    Path("crash").touch()
    words = "match bots:crashes_once bots:first 3 --games 4 --json"
    assert run(f"{words} --jobs 2").stdout == run(words).stdout != ""
    assert not Path("crash").exists()


def test_a_player_that_always_kills_its_worker_loses_those_games_alone():
    done = run("match bots:first bots:crashes 3 --games 4 --jobs 2 --output games.sgf --json")
    forfeits = json.loads(done.stdout)["forfeits"]
    assert [(each["game"], each["player"]) for each in forfeits] == [(0, "b"), (2, "b")]
    assert [len(game.board.moves) for game in records.read("games.sgf")] == [3, 7, 3, 7]


def test_a_player_that_always_kills_its_worker_gets_those_cases_wrong():
    assert main(["generate", "3", "--count", "2", "--output", "suite.tsv"]) == 0
    done = run("bench suite.tsv bots:crashes engine --nodes 9999 --jobs 2 --json")
    crasher, engine = json.loads(done.stdout)["players"]
    assert ["ended the process" in each["reason"] for each in crasher["mistakes"]] == [True, True]
    assert engine["optimal"] == 2


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_workers_and_their_children_end_with_the_command(name):
    parent = psutil.Popen(command("match bots:hogs bots:first 3 --jobs 2"), stderr=subprocess.PIPE)
    family = [parent]
    try:
        wait_until(lambda: len(list(Path().glob("busy-*"))) == 2)
        family += parent.children(recursive=True)
        parent.send_signal(getattr(signal, name))
        wait_until(lambda: all(map(has_ended, family)))
    finally:
        for process in family:
            if not has_ended(process):
                process.kill()
    assert len(family) >= 5 and b"Traceback" not in parent.communicate()[1]


def test_a_killed_match_has_its_games_and_goes_on():
    Path("kill").touch()
    words = "match bots:killed_in_the_fourth_game level:1 3 --games 6 --output"
    assert run(f"{words} games.txt --checkpoint kept").returncode == -signal.SIGKILL
    assert records.read("games.txt") and len(stored_rows.rows("kept")) == 3
    assert run(f"{words} games.txt --checkpoint kept").returncode == 0
    run(f"{words} unbroken.txt")
    assert Path("games.txt").read_text() == Path("unbroken.txt").read_text()


def test_a_terminated_match_saves_every_finished_game():
    done = run("match bots:terminated_in_the_fourth_game level:1 3 --games 6 --output games.sgf")
    assert done.returncode == 128 + signal.SIGTERM
    assert len(records.read("games.sgf")) == 3


def test_games_are_saved_though_a_report_that_nobody_reads_fills_the_buffer():
    reader, writer = os.pipe()
    os.close(reader)
    words = command("match bots:passes bots:first 3 --games 300 --output games.sgf")
    buffered = {**os.environ, "PYTHONUNBUFFERED": ""}
    subprocess.run(words, stdout=writer, env=buffered, timeout=PATIENCE_SECONDS)
    os.close(writer)
    assert len(records.read("games.sgf")) == 300


def test_games_are_saved_though_nobody_reads_the_result():
    reader, writer = os.pipe()
    os.close(reader)
    words = command("match level:1 level:1 3 --games 3 --output games.sgf")
    subprocess.run(words, stdout=writer, env={**os.environ, "PYTHONUNBUFFERED": "1"})
    os.close(writer)
    assert len(records.read("games.sgf")) == 3


@pytest.mark.parametrize("player", ["chatters", "steals"])
def test_a_player_that_overruns_leaves_standard_output_alone(player):
    done = run(f"match bots:{player} level:1 3 --games 2 --time-limit 0.2 --json")
    assert json.loads(done.stdout)["losses"] >= 1 and "loading" in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("match level:1 level:1 3 --output folder.sgf", "directory"),
        ("match level:1 level:1 3 --output locked.sgf", "read-only"),
        ("match level:1 level:1 3 --output new.sgf --checkpoint ./new.sgf", "named twice"),
        ("match level:1 level:1 3 --output new.sgf --games 0", "--games must be"),
        ("generate 3 --output absent/new.tsv --checkpoint new.tsv", "folder does not exist"),
    ],
)
def test_paths_are_checked_before_the_work(words, cause, capsys):
    Path("folder.sgf").mkdir()
    Path("locked.sgf").touch(0o444)
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert out == "" and cause in err and list(Path().glob("new*")) == []


def test_generate_writes_as_many_as_it_says(capsys):
    name = "\x1b[2Jsuite.tsv"
    for count in (9, 4, 6):
        assert main(["generate", "4", "--count", str(count), "--output", name]) == 0
        assert capsys.readouterr().out == f"Wrote {count} positions to  [2Jsuite.tsv.\n"
        assert len(suites.read(name)) == count
    assert main(["generate", "4", "--count", "9", "--output", name, "--checkpoint", "kept"]) == 0
    assert (
        main(["generate", "4", "--count", "2", "--output", "two.tsv", "--checkpoint", "kept"]) == 0
    )
    assert suites.read("two.tsv") == suites.read("kept")[:2] != suites.read("kept")


def test_a_nested_checkpoint_of_bench_gets_one_line(capsys):
    main(["generate", "3", "--count", "2", "--output", "suite.tsv"])
    Path("kept").write_text('{"tictactoe bench": 1}\n' + "[" * 50_000 + "\n")
    assert main(["bench", "suite.tsv", "--checkpoint", "kept"]) == 2
    assert capsys.readouterr().err == "tictactoe: kept, line 2: the checkpoint is damaged\n"


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [("level:9", None, None), ("level:9", 2, 2), ("level:10", None, 0.1), ("engine", None, 0.1)],
)
def test_only_full_strength_has_a_default_time(name, given, expected):
    args = Namespace(time=given, nodes=None, default_time=0.1, threads=1, seed=0)
    assert _arguments.player(name, args).time == expected
