"""A failure is one line, and output is safe for a terminal and for a parser."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import BrokenExecutor
from pathlib import Path

import pytest

import tictactoe
from tictactoe.cli import _show, main

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and descriptors")


def run_process(*arguments, folder, **options):
    environment = {**os.environ, "PYTHONPATH": str(Path(tictactoe.__file__).parents[1])}
    command = [sys.executable, "-m", "tictactoe", *arguments]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, **options
    )


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (MemoryError(), "out of memory"),
        (RecursionError("maximum depth"), "nested too deeply"),
        (RuntimeError("can't start new thread"), "fewer --threads"),
        (BrokenExecutor("it was killed"), "worker process has died"),
        (KeyError("a\n\x1b[2J"), "KeyError"),
    ],
)
def test_any_failure_is_one_line(monkeypatch, capsys, error, cause):
    def fail(args):
        raise error

    monkeypatch.setattr(_show, "run", fail)
    assert main(["show", "3"]) == 2
    message = capsys.readouterr().err
    assert cause in message and message[:-1].isprintable()


@posix_only
@pytest.mark.parametrize(
    ("arguments", "closed", "cause"),
    [("play", 0, "input"), ("show -", 0, "input"), ("solve 3", 1, "output")],
)
def test_a_closed_stream(tmp_path, arguments, closed, cause):
    done = run_process(*arguments.split(), folder=tmp_path, preexec_fn=lambda: os.close(closed))
    assert done.returncode == 2 and done.stderr.count("\n") == 1
    assert f"standard {cause} is closed" in done.stderr


@posix_only
def test_with_standard_error_closed_a_message_does_not_join_the_output(tmp_path):
    done = run_process("solve", "21", "--json", folder=tmp_path, preexec_fn=lambda: os.close(2))
    assert (done.returncode, done.stdout) == (2, "")


@posix_only
def test_a_files_name_and_content_cannot_steer_the_terminal(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("game.txt").write_text("h8 h7\n")
    Path("bad.txt").write_bytes(b"X..\n\x1b]0;title\x07\x9b\n")
    assert main(["convert", "game.txt", "\x1b[2J.txt"]) == 0
    assert main(["show", "bad.txt"]) == main(["show", "\x1b[2Jmissing.txt"]) == 2
    assert "".join(capsys.readouterr()).replace("\n", "").isprintable()


def test_json_is_alone_on_standard_output(tmp_path):
    (tmp_path / "noisy.py").write_text(
        "import os, sys\n"
        "print('loading')\n"
        "def choose(board):\n"
        "    os.write(1, b'from C code')\n"
        "    print('thinking', file=sys.__stdout__)\n"
        "    return board.legal_moves()[0]\n"
        "def stuck(board):\n"
        "    import threading\n"
        "    threading.Event().wait()\n"
    )
    for player, limit in [("noisy:choose", "60"), ("noisy:stuck", "0.1")]:
        arguments = f"match {player} level:1 3 --games 1 --time-limit {limit} --json"
        done = run_process(*arguments.split(), folder=tmp_path)
        assert json.loads(done.stdout)["a"] == player and "loading" in done.stderr


@posix_only
def test_sigterm_lets_a_command_save_its_work(monkeypatch):
    saved = []

    def work(args):
        try:
            signal.raise_signal(signal.SIGTERM)
        except KeyboardInterrupt:
            saved.append(True)
            raise

    monkeypatch.setattr(_show, "run", work)
    before = signal.getsignal(signal.SIGTERM)
    assert main(["show", "3"]) == 143
    assert saved and signal.getsignal(signal.SIGTERM) is before


def test_what_a_player_prints_at_exit_stays_out_of_the_json(tmp_path):
    (tmp_path / "polite.py").write_text(
        "import atexit\natexit.register(print, 'goodbye')\n"
        "def choose(board):\n    return board.legal_moves()[0]\n"
    )
    command = "-m tictactoe match polite:choose level:1 3 --games 1 --json"
    done = subprocess.run(
        [sys.executable, *command.split()], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert json.loads(done.stdout)["forfeits"] == []
    assert "goodbye" in done.stderr
