import pickle
import shlex
import subprocess
import sys

import psutil
import pytest
from sampling import at_random

from tictactoe import Board, InvalidBoardError
from tictactoe.arena import match
from tictactoe.gomocup import Brain, BrainError, serve
from tictactoe.gomocup._settings import Settings

OURS = [sys.executable, "-m", "tictactoe.gomocup"]
MOCK = """
import os, subprocess, sys, time
for line in sys.stdin:
    if "START" in line:
        print("MESSAGE hello\\rOK", flush=True)
    elif line.startswith(("BEGIN", "TURN", "DONE")):
        {}
    elif line.startswith("END"):
        break
"""


def talk(*lines):
    answers = []
    serve(["INFO timeout_turn 0", *lines], answers.append)
    return answers


def mock(action, **options):
    return Brain([sys.executable, "-c", MOCK.format(action)], **options)


def test_a_conversation():
    answers = talk(
        "about", "START 15", "BEGIN", "TAKEBACK 7,7", "TURN 7,7", "RESTART", "BEGIN", "END", "ABOUT"
    )
    assert answers[0].startswith('name="tictactoe"')
    assert answers[1:4] + answers[5:] == ["OK", "7,7", "OK", "OK", "7,7"]
    assert answers[4] != "7,7"


def test_board_tells_own_stones_from_the_opponents_and_x_from_y():
    own, theirs = [f"{x},1,1" for x in range(16, 20)], [f"{x},4,2" for x in range(4)]
    assert talk("RECTSTART 20,6", "BOARD", *own, *theirs, "DONE") == ["OK", "15,1"]
    assert talk("RECTSTART 20,6", "BOARD", *theirs, *own[:1], "DONE") == ["OK", "4,4"]


@pytest.mark.parametrize(
    "lines",
    [
        ["START 21"],
        ["START 4"],
        ["START x"],
        ["RECTSTART 15"],
        ["TURN 15,0"],
        ["TURN -1,0"],
        ["TURN 1"],
        ["TAKEBACK 0,0"],
        ["BOARD", "1,1,3", "DONE"],
        ["BOARD", "1,1,1", "1,1,2", "DONE"],
        ["BOARD", *[f"{x},0,2" for x in range(5)], "DONE"],
        ["INFO rule 8", "TURN 0,0", "INFO rule 0"],
        ["INFO timeout_turn soon", "TURN 0,0"],
        ["INFO max_memory 1000", "TURN 0,0", "INFO max_memory 0"],
    ],
)
def test_what_cannot_be_done_is_an_error_and_changes_nothing(lines):
    _, refusal, move = talk("START 15", *lines, "BEGIN")
    assert (refusal[:6], move) == ("ERROR ", "7,7")


def test_unknown_commands_and_moves_before_start():
    answers = talk("CAROBOARD", "INFO folder /x", "BEGIN")
    assert [answer.split()[0] for answer in answers] == ["UNKNOWN", "ERROR"]


def test_the_clocks_are_never_used_up():
    game = Settings()
    game.take_info("timeout_turn 1000")
    assert game.seconds_for_move() == 0.95
    left = 1000
    for _ in range(200):
        game.take_info(f"time_left {int(left)}")
        left -= 1000 * game.seconds_for_move() + 1
    assert left > 0


def test_the_script_takes_crlf_and_junk():
    script = b"\xff\xfe" + b"x" * 100_000 + b"\r\nSTART 15\r\n\r\nINFO timeout_turn 0\nBEGIN\r\n"
    done = subprocess.run(OURS, input=script, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr, done.stdout.split()[-2:]) == (0, b"", [b"OK", b"7,7"])


def test_our_client_plays_our_engine():
    with Brain(OURS, time=0.02, timeout=30) as brain:
        assert match(brain, at_random, board=Board(9, 12), games=2, seed=1).wins == 2
        for moves, answer in [("a1 a9 b1 b9 c1 c9 d1", "e1"), ("a1 a9 a2 c9 a3 e9 a4 g9", "a5")]:
            board = Board.from_moves(moves, 15)
            assert board.name(brain(board)) == answer
        with pickle.loads(pickle.dumps(brain)) as twin:
            assert twin(Board(15)) == 112
        with pytest.raises(InvalidBoardError, match="five in a row"):
            brain(Board())


def test_chatter_is_passed_over():
    with mock(
        'print("DEBUG 1,1\\n" * 50000 + "x" * 10**6 + "\\n3,2", flush=True)', timeout=30
    ) as brain:
        assert brain(Board(15)) == 33


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("time.sleep(600)", "no answer within"),
        ("[print('MESSAGE thinking') for _ in iter(int, 1)]", "no answer within"),
        ("os._exit(1)", "ended"),
        ("print('ERROR no', flush=True)", "ERROR no"),
        ("print('15,0', flush=True)", "off the board"),
    ],
)
def test_a_failing_engine_is_an_error_each_time(action, cause):
    before = psutil.Process().children()
    brain = mock(action, timeout=1 if "within" in cause else 30)
    for _ in range(2):
        with pytest.raises(BrainError, match=cause):
            brain(Board(15))
        assert set(psutil.Process().children()) <= set(before)


def test_no_process_is_left_behind():
    spawn = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])"
    with mock(f"{spawn}; print('0,0', flush=True); time.sleep(600)", timeout=30) as brain:
        brain(Board(15))
        engine = psutil.Process(brain._process._group.leader.pid)
        family = [engine, *engine.children()]
    assert len(family) == 2
    _, alive = psutil.wait_procs(family, timeout=2)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


@pytest.mark.parametrize("as_text", [True, False])
def test_no_shell_is_run(tmp_path, as_text):
    """The engine plays the number of its arguments, of which a shell would have eaten some."""
    script = MOCK.format("print(f'{len(sys.argv) - 1},0', flush=True)")
    command, extra = [sys.executable, "-c", script], [";", "touch", "made", "$HOME"]
    command = " ".join([shlex.join(command), *extra]) if as_text else command + extra
    with Brain(command, cwd=tmp_path, timeout=30) as brain:
        assert brain(Board(15)) == len(extra)
    assert not list(tmp_path.iterdir())


def test_a_depth_past_the_engines_limit_is_clamped():
    assert talk("START 15", "INFO max_depth 5000", "INFO max_node 100", "BEGIN") == ["OK", "7,7"]
