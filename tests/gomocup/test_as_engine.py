"""Our engine under managers that leave things out, change games and end it early."""

import re
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tictactoe import Engine
from tictactoe.gomocup import serve

OURS = [sys.executable, "-m", "tictactoe.gomocup"]
PATIENCE = 60
AN_HOUR_A_MOVE = b"START 20\r\nINFO timeout_turn 3600000\r\n"


@pytest.fixture
def limits_of(monkeypatch):
    """Gives the seconds, nodes and depth of the last search in a conversation."""
    asked = []

    def note_limits(_, board, *, time, nodes, depth, stop, target_time):
        asked.append((time, nodes, depth))
        return board.legal_moves()[0]

    def converse(*lines):
        serve([*lines, "TURN 7,7"], lambda _: None)
        return asked.pop()

    monkeypatch.setattr(Engine, "move", note_limits)
    return converse


@pytest.fixture
def engine():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(OURS, bufsize=0, **pipes) as process:
        yield process
        process.kill()


def start_a_long_search(engine):
    engine.stdin.write(AN_HOUR_A_MOVE)
    assert engine.stdout.readline().strip() == b"OK"
    process = psutil.Process(engine.pid)
    idle = process.cpu_times().user
    engine.stdin.write(b"TURN 7,7\r\n")
    while process.cpu_times().user < idle + 0.1 and engine.poll() is None:
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("info", "seconds", "nodes", "depth"),
    [
        ([], 0.95, None, None),
        (["max_node 5000"], None, 5000, None),
        (["MAX_DEPTH 6"], None, None, 6),
        (["max_node 0", "max_depth 0"], 0.95, None, None),
        (["max_depth 6", "timeout_turn 2000"], 1.9, None, 6),
        (["timeout_match 160400"], 28.5, None, None),
        (["time_left 160400"], 28.5, None, None),
        (["timeout_match 160400", "time_left 2147483647"], 28.5, None, None),
        (["timeout_match 0", "time_left 2147483000"], 0.95, None, None),
        (["time_left 2147483647", "max_node 9"], None, 9, None),
        (["time_left -50"], 0.0005, None, None),
        (["timeout_turn 100"], 0.095, None, None),
        (["timeout_turn 40"], 0.035, None, None),
        (["timeout_turn 4"], 0.002, None, None),
        (["timeout_turn 20000", "time_left 160400"], 19, None, None),
    ],
)
def test_only_the_limits_that_were_given_hold(limits_of, info, seconds, nodes, depth):
    lines = [f"INFO {line}" for line in info]
    wanted = (pytest.approx(seconds), nodes, depth)
    assert limits_of("START 15", *lines) == wanted
    assert limits_of(*lines, "START 15") == wanted


@pytest.mark.parametrize("new_game", ["RESTART", "START 20", "RECTSTART 15,9"])
def test_a_new_game_has_a_full_clock(limits_of, new_game):
    opening = ["START 15", "INFO timeout_match 100000"]
    assert limits_of(*opening, "INFO time_left 300", "TURN 3,3", new_game) == limits_of(*opening)


def test_a_time_left_that_no_move_has_used_holds_in_the_new_game(limits_of):
    earlier_game = ["START 15", "INFO time_left 9000", "TURN 3,3"]
    seconds, _, _ = limits_of(*earlier_game, "INFO time_left 800", "START 15")
    assert seconds < 0.1


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("threads", [1, 2])
def test_the_process_keeps_within_the_least_memory_that_it_accepts(engine, threads):
    def ask(*lines):
        engine.stdin.write("".join(f"{line}\n" for line in lines).encode())
        return engine.stdout.readline().decode()

    ask("START 20", f"INFO thread_num {threads}", "INFO show_detail 0", "INFO max_node 100000")
    needed = int(re.search(r"(\d+) MB are needed", ask("INFO max_memory 1", "TURN 7,7"))[1])
    assert re.match(r"\d+,\d+", ask(f"INFO max_memory {needed << 20}", "TURN 7,7"))
    status = Path(f"/proc/{engine.pid}/status").read_text()
    assert int(re.search(r"VmHWM:\s*(\d+)", status)[1]) <= needed << 10


def test_a_depth_alone_is_searched_to_the_end_and_no_further(monkeypatch):
    results, think = [], Engine._think

    def note_result(*arguments, **options):
        results.append(think(*arguments, **options))
        return results[-1]

    monkeypatch.setattr(Engine, "_think", note_result)
    serve(["START 15", "INFO max_depth 3", "TURN 7,7"], lambda _: None)
    assert results[-1].depth == 3


def test_play_places_a_stone_of_our_own():
    answers, plays = [], [f"PLAY {x},0" for x in range(4)]
    serve(["START 15", *plays, "PLAY 0,0", "TURN 9,9"], answers.append)
    assert answers == ["OK", "0,0", "1,0", "2,0", "3,0", "ERROR 0,0 is taken", "4,0"]


def test_an_unknown_command_of_several_lines_gets_one_answer():
    answers = []
    serve(["START 15", "CAROBOARD", "7,7", "8,7", "9,9", "DONE", "BEGIN", "1,1"], answers.append)
    assert [answer.split()[0] for answer in answers] == ["OK", "UNKNOWN", "7,7", "UNKNOWN"]


def test_serve_takes_no_line_before_it_has_answered():
    answers = []

    def manager():
        yield from ["START 15", "BEGIN"]
        yield f"TAKEBACK {answers[-1]}"

    serve(manager(), answers.append)
    assert answers == ["OK", "7,7", "OK"]


@pytest.mark.parametrize("closes_the_pipe", [False, True])
def test_end_cuts_a_search_short_without_a_move(engine, closes_the_pipe):
    start_a_long_search(engine)
    engine.stdin.write(b"END\r\n")
    if closes_the_pipe:
        engine.stdin.close()
    assert (engine.wait(PATIENCE), engine.stderr.read()) == (0, b"")
    assert all(line.startswith(b"MESSAGE") for line in engine.stdout)


def test_a_manager_that_never_waits_gets_no_move_after_end(engine):
    engine.stdin.write(AN_HOUR_A_MOVE + b"TURN 7,7\r\nEND\r\n")
    assert engine.wait(PATIENCE) == 0
    assert (engine.stdout.read().split(), engine.stderr.read()) == ([b"OK"], b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs poll to report a broken pipe")
def test_a_search_ends_when_its_manager_has_gone(engine):
    start_a_long_search(engine)
    engine.stdout.close()
    assert (engine.wait(PATIENCE), engine.stderr.read()) == (0, b"")


@pytest.mark.parametrize("games", [1, 400])
def test_a_piped_script_is_answered_up_to_its_end(games):
    script = "START 15\nINFO max_node 2000\n" + "BEGIN\nTAKEBACK 7,7\n" * games
    script += "TURN 0,0\nEND\nABOUT\n"
    done = subprocess.run(OURS, input=script, capture_output=True, text=True, timeout=PATIENCE)
    *answers, searched_move = done.stdout.split()
    assert answers == ["OK", *["7,7", "OK"] * games]
    assert searched_move.replace(",", "").isdigit()
