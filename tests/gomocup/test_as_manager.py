"""`Brain` as the protocol wants a manager to be: suggestions, clocks, chatter and processes."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from tictactoe import Board
from tictactoe.gomocup import Brain, BrainError, _brain

PATIENCE = 60
# It fills the top row from the left, and writes down all that it hears.
ENGINE = """
import os, subprocess, sys, threading, time
moves = 0
for line in sys.stdin:
    with open("heard", "a") as heard:
        heard.write(line.strip() + "\\n")
    word, _, rest = line.strip().partition(" ")
    if word.endswith("START"):
        {on_start}
    elif word in ("BEGIN", "TURN", "DONE"):
        move = f"{{moves}},0"
        moves += 1
        {on_move}
    elif word == "PLAY":
        {on_play}
    elif word == "END":
        {on_end}
"""
# The grandchild's parent exits at once, and leaves it in a session of its own.
START_A_DAEMON = (
    "subprocess.run([sys.executable, '-S', '-c', '''import subprocess, sys; "
    "print(subprocess.Popen(['sleep', '600'], start_new_session=True).pid, file=sys.stderr)'''], "
    "stderr=open('family', 'w')); print(os.getpid(), file=open('family', 'a'), flush=True); "
    "print(move); time.sleep(600)"
)

only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs a subreaper")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def two_seconds_a_step(monkeypatch):
    """A game's clock sees each start and each move take exactly 2 s."""
    readings = iter(range(0, 1000, 2))
    clock = SimpleNamespace(**{**vars(time), "monotonic": lambda: next(readings)})
    monkeypatch.setattr(_brain, "clock", clock)


def mock(
    on_move="print(move)", on_start="print('OK')", on_play="print(rest)", on_end="break", **options
):
    code = ENGINE.format(on_move=on_move, on_start=on_start, on_play=on_play, on_end=on_end)
    return Brain([sys.executable, "-S", "-u", "-c", code], **{"timeout": PATIENCE, **options})


def heard(start):
    with open("heard") as lines:
        return [line.removeprefix(start).strip() for line in lines if line.startswith(start)]


def play(brain, board, turns):
    for _ in range(turns):
        board.push(brain(board))
        board.push(board.legal_moves()[-1])
    return board


def family():
    with open("family") as lines:
        return [psutil.Process(int(line)) for line in lines]


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def assert_all_end(processes):
    deadline = time.monotonic() + PATIENCE
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)
    survivors = list(filter(is_alive, processes))
    for survivor in survivors:
        survivor.kill()
    assert survivors == []


def test_a_suggestion_is_answered_with_play():
    with mock("print('SUGGEST', move)") as brain:
        assert play(brain, Board(15), 2).moves[::2] == (0, 1)
    assert heard("PLAY") == ["0,0", "1,0"]


def test_the_answer_to_play_is_the_move():
    with mock("print('suggest 1,1')", on_play="print('4,0')") as brain:
        assert brain(Board(15)) == 4


def test_an_illegal_suggestion_is_not_played():
    with pytest.raises(BrainError, match="off the board"):
        mock("print('SUGGEST 15,0')")(Board(15))
    assert heard("PLAY") == []


@pytest.mark.parametrize("chatter", ["UNKNOWN what", "OK", "SUGGEST 0,0", "MESSAGE 5,5"])
def test_no_amount_of_chatter_drops_the_move(chatter):
    with mock(f"print('{chatter}\\n' * 20000 + move)") as brain:
        assert brain(Board(15)) == 0


@pytest.mark.parametrize("info", [{}, {"timeout_match": 0}])
def test_without_a_limit_time_left_stays_unlimited(info):
    with mock(info=info) as brain:
        play(brain, Board(15), 2)
    assert heard("INFO time_left") == ["2147483647"] * 2


@pytest.mark.usefixtures("two_seconds_a_step")
def test_time_left_runs_down_in_a_game_and_is_full_in_the_next():
    with mock(info={"timeout_match": "100000"}) as brain:
        board = play(brain, Board(15), 2)
        brain(Board.from_string(board.to_string().split()[0], k=5))
        play(brain, Board(15), 1)
        with brain.for_game(Board(15), seed=0) as player:
            play(player, Board(15), 1)
    # A game that starts a process pays for that.
    assert heard("INFO time_left") == ["98000", "96000", "94000", "100000", "98000"]


@pytest.mark.usefixtures("two_seconds_a_step")
def test_an_engine_that_has_used_up_its_clock_loses_that_game_only(monkeypatch):
    monkeypatch.setattr(_brain, "GRACE_SECONDS", 0)
    with mock(info={"timeout_match": 60000}) as brain:
        board = play(brain, Board(15), 1)
        brain._clock.used = 60
        with pytest.raises(BrainError, match="ran out of its 60 s for the game"):
            brain(board)
        assert brain(Board(15)) == 0
    assert heard("INFO time_left") == ["58000", "58000"]


def test_the_end_of_the_clock_ends_a_move():
    with pytest.raises(BrainError, match=r"ran out of its 0\.001 s"):
        mock("time.sleep(600)", info={"timeout_match": 1})(Board(15))


@pytest.mark.parametrize(("least", "timeout"), [(PATIENCE, 0.001), (0.001, PATIENCE)])
def test_a_start_gets_the_longer_of_its_own_time_and_a_moves(monkeypatch, least, timeout):
    monkeypatch.setattr(_brain, "START_SECONDS", least)
    brain = mock(on_start="time.sleep(0.2); print('OK')", timeout=timeout)
    with brain.for_game(Board(15), seed=0):
        assert heard("START") == ["15"]


def test_a_start_has_a_limit_of_its_own_which_copies_keep():
    brain = pickle.loads(pickle.dumps(mock(on_start="pass", start_timeout=0.1)))
    with pytest.raises(BrainError, match=r"within 0\.1 s to START 15"):
        brain(Board(15))
    with pytest.raises(ValueError, match="start_timeout"):
        mock(start_timeout=0)


def test_the_pipe_stays_open_while_the_engine_obeys_end(monkeypatch):
    monkeypatch.setattr("tictactoe._jobs.process.EXIT_SECONDS", PATIENCE)
    waits_for_the_pipe = "pipe = threading.Thread(target=os.read, args=(0, 1), daemon=True)"
    reports = "print('open', pipe.is_alive(), file=open('heard', 'a'), flush=True)"
    with mock(
        on_end=f"{waits_for_the_pipe}; pipe.start(); pipe.join(0.2); {reports}; break"
    ) as brain:
        brain(Board(15))
    assert heard("open") == ["True"]


@pytest.mark.skipif(os.name != "posix", reason="needs a file's mode")
def test_a_program_that_cannot_be_started_says_why(tmp_path):
    program = tmp_path / "pbrain-broken"
    program.write_bytes(b"MZ for another system")
    program.chmod(0o755)
    with pytest.raises(BrainError, match="cannot be started: Exec format error"):
        Brain(program)(Board(15))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_leaves_its_parents_engine_alone():
    program = """
import os, pickle, sys
from tictactoe import Board
brain, board = pickle.load(sys.stdin.buffer), Board(15)
board.push(brain(board))
board.push(100)
for deed in (lambda: None, brain.close, lambda: brain(Board(15))):
    if os.fork() == 0:
        deed()
        sys.exit()
    assert os.wait()[1] == 0
print(brain(board))
"""
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, input=pickle.dumps(mock()), capture_output=True, timeout=120)
    assert (done.returncode, done.stdout.strip()) == (0, b"1"), done.stderr
    assert heard("START") == ["15", "15"]


@only_on_linux
def test_closing_kills_a_grandchild_that_left_the_process_group():
    with mock(START_A_DAEMON) as brain:
        brain(Board(15))
        daemon, engine = family()
        assert os.getpgid(daemon.pid) != os.getpgid(engine.pid)
    assert_all_end([daemon, engine])


@only_on_linux
def test_nothing_outlives_an_owner_that_is_killed():
    """The owner has a fork that lives on, and so holds the engine's pipes open."""
    program = """
import os, pickle, sys
from tictactoe import Board
brain = pickle.load(sys.stdin.buffer)
brain(Board(15))
if os.fork():
    print("playing", flush=True)
sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], bufsize=0, **pipes) as owner:
        owner.stdin.write(pickle.dumps(mock(START_A_DAEMON)))
        assert owner.stdout.readline() == b"playing\n"
        daemon, engine = family()
        keeper = engine.parent()
        owner.send_signal(signal.SIGKILL)
        assert_all_end([daemon, engine, keeper])


@only_on_linux
def test_an_engine_goes_with_its_keeper():
    with mock("print(move); time.sleep(600)") as brain:
        brain(Board(15))
        engines = psutil.Process(brain._process._group.leader.pid).children()
        brain._process._group.leader.kill()
        assert len(engines) == 1
        assert_all_end(engines)


@only_on_linux
def test_an_engine_may_outlive_its_launcher():
    with mock(on_start="os.fork() and os._exit(0); print('OK')") as brain:
        assert play(brain, Board(15), 2).moves[::2] == (0, 1)
