"""Reports on a search, and the dialect of Yixin-Board as that GUI speaks it."""

import re
import subprocess
import sys

import pytest

from tictactoe import Board, Engine, SearchResult
from tictactoe.gomocup import _reports, serve

OURS = [sys.executable, "-m", "tictactoe.gomocup"]
MOVE = re.compile(r"\d+,\d+$")
REPORT = re.compile(r"MESSAGE Depth (\d+) \| Eval (\S+) \| Nodes \d+ \| Time \d+ms \| (.+)")
ENDLESS = ["INFO max_node -1", "INFO timeout_match 100000000", "INFO timeout_turn 2000000"]
GUI = ["info show_detail 3", "yxshowinfo", "START 15", "INFO max_node 5000", "INFO hash_size 4096"]
QUIET = ["7,7", "7,8", "9,9"]
DOUBLE_THREE_AT_7_8 = ["7,6", "0,0", "7,7", "0,2", "6,8", "0,4", "5,8", "0,6"]
OPEN_THREE = ["7,7", "0,0", "8,7", "0,2", "9,7", "0,4"]


def block(command, points):
    """The GUI marks the stones of the side to move with 1."""
    stones = [f"{point},{2 - (len(points) - ply + 1) % 2}" for ply, point in enumerate(points)]
    return ["start 15", command, *stones, "done"]


def talk(*lines):
    answers = []
    serve(lines, answers.append)
    return [answer for answer in answers if answer != "OK"]


def values(key, answers):
    return [answer.removeprefix(key).strip() for answer in answers if answer.startswith(key)]


@pytest.fixture
def engine():
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with subprocess.Popen([*OURS, "--force-utf8"], text=True, bufsize=1, **pipes) as process:
        yield process
        process.kill()


def send(engine, *lines):
    engine.stdin.write("".join(f"{line}\n" for line in lines))


def read_until(engine, pattern):
    lines = [engine.stdout.readline().strip()]
    while not pattern.match(lines[-1]):
        assert lines[-1], "the engine has ended"
        lines.append(engine.stdout.readline().strip())
    return lines


def test_a_manager_hears_the_depth_score_and_line_before_the_move(engine):
    send(engine, "INFO max_depth 5", *block("board", QUIET))
    *_, report, move = read_until(engine, MOVE)
    depth, score, line = REPORT.fullmatch(report).groups()
    assert (depth, line.split()[0]) == ("5", move)
    assert abs(int(score)) < 1000


def test_a_script_and_serve_get_reports_only_if_they_ask():
    script = ["INFO max_depth 3", *block("board", QUIET), "END"]
    piped = subprocess.run(OURS, input="\n".join(script), capture_output=True, text=True)
    assert len(piped.stdout.splitlines()) == 2
    assert len(talk(*script)) == 1
    assert REPORT.fullmatch(talk("INFO show_detail 1", *script)[-2])


def test_a_manager_can_turn_reports_off(engine):
    send(engine, "INFO show_detail 0", "INFO max_depth 5", *block("board", QUIET))
    assert len(read_until(engine, MOVE)) == 2


def test_a_search_of_half_an_hour_gives_a_judge_ten_lines_at_most(monkeypatch):
    now, said = [0.0], []
    monkeypatch.setattr(_reports.time, "perf_counter", lambda: now[0])
    reporter = _reports.Reporter(said.append, 15)
    for step in range(1, 180_000):
        now[0] = step / 100
        reporter.hear([SearchResult(0, step % 99, None, (0,), step, step, now[0])])
    reporter.finish()
    assert 5 <= len(said) <= 10
    assert "Depth 179999" in said[-1]


@pytest.mark.parametrize(
    ("score", "value", "shown"),
    [(29_995, 1, "+M5"), (-29_996, -1, "-M4"), (29_995, None, "29995"), (29_000, 1, "+M*")],
)
def test_only_a_proven_result_is_shown_as_a_mate(score, value, shown):
    assert _reports.evaluation(SearchResult(0, score, value, (0,), 1, 1, 0.0)) == shown


def test_the_gui_gets_its_own_labels_and_tags():
    answers = talk(*GUI, *block("board", OPEN_THREE))
    assert (answers[-1], values("MESSAGE Depth", answers)[-1].split(" | ")[-1][:2]) in [
        ("6,7", "H9"),
        ("10,7", "H5"),
    ]
    assert values("INFO EVAL", answers)[-1] == "+M3"
    assert values("INFO WINRATE", answers)[-1] == "1.000"
    assert values("MESSAGE REALTIME BEST", answers)[-1] == answers[-1]


@pytest.mark.parametrize(
    "request_", [block("board", QUIET), [*block("yxboard", QUIET), "yxnbest 3"]]
)
def test_yxstop_ends_one_search_with_its_move(engine, request_):
    send(engine, *GUI, *ENDLESS, *request_)
    read_until(engine, re.compile("MESSAGE REALTIME BEST"))
    send(engine, "yxstop")
    read_until(engine, MOVE)
    send(engine, "yxstop", "INFO max_depth 6", *block("board", QUIET))
    assert values("INFO DEPTH", read_until(engine, MOVE))[-1] == "6"


def test_a_script_may_stop_its_search():
    script = "\n".join([*ENDLESS, *block("board", QUIET), "STOP", "END"])
    piped = subprocess.run(OURS, input=script, capture_output=True, text=True)
    assert MOVE.match(piped.stdout.splitlines()[-1])


def test_rule_2_is_renju_only_in_the_dialect():
    request = ["INFO max_node 500", "INFO rule 2", *block("board", QUIET)]
    assert "a continuous game" in talk(*request)[-1]
    assert MOVE.match(talk("yxshowinfo", *request)[-1])
    assert MOVE.match(talk("start 15 15", *request)[-1])


@pytest.mark.parametrize(
    ("rule", "points", "answer"),
    [
        (2, DOUBLE_THREE_AT_7_8, "FORBID 0708."),
        (0, DOUBLE_THREE_AT_7_8, "FORBID ."),
        (2, DOUBLE_THREE_AT_7_8[:-1], "FORBID ."),
        (2, [], "FORBID ."),
        (2, [*DOUBLE_THREE_AT_7_8, "14,0", "0,3", "14,2", "0,5"], "FORBID ."),
    ],
)
def test_forbidden_points_are_those_of_the_side_to_move(rule, points, answer):
    assert talk(*GUI, f"INFO rule {rule}", *block("yxboard", points), "yxshowforbid")[-1] == answer


def test_forbidden_points_follow_our_own_move():
    four = ["7,6", "0,0", "7,7", "0,2", "6,8", "14,0", "5,8", "0,9", "14,1", "0,11", "14,2"]
    four += ["2,14", "14,3", "4,14", "14,4"]
    *_, move, forbidden = talk(*GUI, "INFO rule 2", *block("board", four), "yxshowforbid")
    assert (move, forbidden) == ("14,5", "FORBID 0708.")


def test_after_yxboard_the_user_may_play_the_side_to_move():
    answers = talk(*GUI, *block("yxboard", [*OPEN_THREE, "10,7", "11,7"]), "turn 14,14")
    assert answers[-1] == "6,7"
    assert "+M1" not in values("INFO EVAL", answers)  # It blocks, as O.


@pytest.mark.parametrize(
    ("command", "least", "most"), [("yxnbest 4", 4, 4), ("yxsearchdefend", 20, 225)]
)
def test_several_lines_are_reported_and_the_best_is_played(command, least, most):
    answers = talk(*GUI, "INFO max_node 30000", *block("yxboard", QUIET), command)
    count = int(values("INFO NUMPV", answers)[-1])
    moves = [line.split()[0] for line in values("INFO BESTLINE", answers)[-count:]]
    chances = [float(chance) for chance in values("INFO WINRATE", answers)[-count:]]
    assert least <= len(set(moves)) == count <= most
    assert chances == sorted(chances, reverse=True)
    assert answers[-1] == moves[0]


def test_an_analysis_ends_once_all_is_proven():
    answers = talk(*GUI, *ENDLESS, *block("yxboard", OPEN_THREE), "yxnbest 2")
    assert values("INFO EVAL", answers)[-2:] == ["+M3", "+M3"]


def test_the_table_outlasts_the_start_before_each_position(monkeypatch):
    made, clear = [], Engine.clear
    monkeypatch.setattr(Engine, "clear", lambda engine: made.append(clear(engine)))
    request = block("board", QUIET)
    talk(*GUI, *request, *request)
    assert len(made) == 1
    talk(*GUI, *request, "yxhashclear", *request)
    assert len(made) == 3


def test_swap2_offers_three_stones_whatever_stood_on_the_board():
    offer = values("MESSAGE SWAP2 MOVE", talk(*GUI, *block("yxboard", QUIET), "yxswap2step1"))
    numbers, *point = zip(*(map(int, stone.split()) for stone in offer), strict=True)
    assert numbers == (1, 2, 3)
    assert len(Board.from_moves(list(zip(*point, strict=True)), 15).moves) == 3


@pytest.mark.parametrize(
    ("points", "step", "answer"),
    [
        (["7,7", "0,0", "8,7"], 2, "MESSAGE SWAP2 SWAP1 YES"),
        (["0,0", "7,7", "14,14"], 2, "MESSAGE SWAP2 SWAP1 NO"),
        (["7,7", "0,0", "8,7", "14,0", "8,8"], 3, "MESSAGE SWAP2 SWAP2 YES"),
        (["0,0", "7,7", "14,14", "8,7", "0,14"], 3, "MESSAGE SWAP2 SWAP2 NO"),
        (["7,7"], 2, "ERROR this step of Swap2 needs 3 stones, not 1"),
    ],
)
def test_swap2_says_yes_to_take_x(points, step, answer):
    assert talk(*GUI, *block("yxboard", points), f"yxswap2step{step}")[-1] == answer


def test_what_the_gui_sends_after_each_move_gets_no_answer():
    chatter = ["yxquerydatabaseallt", "7,7", "done", "yxblockreset", "yxblockpathreset", "yxstop"]
    assert talk("START 15", *chatter) == []
    assert talk("START 15", "yxblock", "7,7", "done") == ["UNKNOWN command 'yxblock'"]
