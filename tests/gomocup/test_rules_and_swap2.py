"""INFO rule and SWAP2BOARD, on both sides of the protocol."""

import subprocess
import sys

import pytest

from tictactoe import Board, Engine, InvalidBoardError, O, X
from tictactoe.arena import Bot, match
from tictactoe.gomocup import Brain, BrainError, serve

OURS = [sys.executable, "-m", "tictactoe.gomocup"]
DOUBLE_THREE = "g8 a1 h8 a3 i7 a5 i6 a7"  # At i8, which is 8,7.
THREE, FIVE = "h8 i8 j10", "h8 i8 j10 i9 i7"
# It gives its arguments as answers, one after another, and writes down all that it hears.
MOCK = """
import sys
answers = iter(sys.argv[1:])
for line in sys.stdin:
    with open("heard", "a") as heard:
        heard.write(line.strip() + "\\n")
    if "START" in line:
        print("OK")
    elif line.startswith(("BEGIN", "TURN", "DONE")):
        print(next(answers))
    elif line.startswith("END"):
        break
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def board_after(monkeypatch):
    """Gives the board of the last search in a conversation. The engine plays the last cell."""
    boards = []

    def note_board(_, board, *limits, **more_limits):
        boards.append(board.copy())
        return board.legal_moves()[-1]

    def converse(*lines):
        assert not [answer for answer in talk(*lines) if answer.startswith("ERROR")]
        return boards[-1]

    monkeypatch.setattr(Engine, "move", note_board)
    return converse


def talk(*lines):
    answers = []
    serve(["INFO max_node 1000", *lines], answers.append)
    return answers


def points(moves):
    return ["{1},{0}".format(*Board(15).coords(move)) for move in moves.split()]


def block(moves):
    """The last move is the opponent's."""
    stones = points(moves)
    return ["BOARD", *(f"{at},{1 + (len(stones) - i) % 2}" for i, at in enumerate(stones)), "DONE"]


def mock(*answers, **options):
    return Brain([sys.executable, "-S", "-u", "-c", MOCK, *answers], timeout=60, **options)


def heard():
    with open("heard") as lines:
        return [line.strip() for line in lines if not line.startswith(("INFO time", "END"))]


@pytest.mark.parametrize(
    ("number", "rule"), [(0, "freestyle"), (1, "exact"), (4, "renju"), (5, "renju")]
)
def test_the_rule_may_come_at_any_time(board_after, number, rule):
    info = f"INFO rule {number}"
    assert board_after(info, "START 15", "BEGIN").rule == rule
    assert board_after("START 15", info, "BEGIN", "RESTART", "TURN 1,1").rule == rule
    assert board_after("INFO rule 4", "START 15", "BEGIN", info, "START 9", "BEGIN").rule == rule


@pytest.mark.parametrize(
    ("number", "cause"),
    [(2, "2 (a continuous game)"), (9, "9 (caro)"), (6, "6 (a cont"), (16, "16 is"), (-1, "-1 is")],
)
def test_other_bits_are_refused_by_name(number, cause):
    _, *refusals = talk("START 15", f"INFO rule {number}", "BEGIN", "SWAP2BOARD", "DONE")
    assert [each.startswith(f"ERROR rule {cause}") for each in refusals] == [True, True]


def test_start_builds_the_tables_of_every_rule(monkeypatch):
    boards = []
    monkeypatch.setattr("tictactoe.gomocup._conversation.warm_up", boards.append)
    talk("START 15")
    assert [board.rule for board in boards] == ["freestyle", "exact", "renju"]


def test_after_start_no_move_waits_for_an_import():
    script = """if True:
        import sys
        from tictactoe.gomocup._conversation import Conversation
        engine = Conversation(iter(()), print, level=10)
        handlers = engine.handlers()
        engine.answer("START 15", handlers)
        loaded = set(sys.modules)
        for side, rule, threads in [(15, 0, 1), (15, 1, 1), (15, 4, 1), (6, 0, 1), (6, 4, 2)]:
            settings = f"rule {rule}", f"thread_num {threads}", "max_node 20000"
            for line in [f"START {side}", *(f"INFO {each}" for each in settings), "BEGIN"]:
                engine.answer(line, handlers)
            for cell in range(8):
                engine.answer(f"TURN {cell % 2 * 3},{cell // 2}", handlers)
        print(*set(sys.modules) - loaded)
    """
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == []


@pytest.mark.parametrize(
    ("lines", "moves"),
    [
        (["BEGIN", "TURN 0,0"], "o15 a1"),
        (["TURN 0,0", "TURN 1,0"], "a1 o15 b1"),
        (["BEGIN", "TAKEBACK 14,14", "TURN 0,0"], "a1"),
        (["TURN 0,0", "TAKEBACK 14,14", "TAKEBACK 0,0", "BEGIN", "TURN 1,0"], "o15 b1"),
        (["BEGIN", "TURN 0,0", "TAKEBACK 13,14", "TAKEBACK 0,0", "TURN 1,0"], "o15 b1"),
        (["BEGIN", "RESTART", "TURN 0,0"], "a1"),
        (["PLAY 7,7", "TURN 0,0"], "h8 a1"),
        ([*block("h8 h7 i7"), "TURN 0,0"], "h8 h7 i7 o15 a1"),
        (["TURN 0,0", *block("h8 h7")], "h8 h7"),
        (["BOARD", "7,6,1", "7,7,2", "8,6,2", "DONE"], "h8 h7 i7"),
        (["SWAP2BOARD", *points("h8 a1 i8"), "DONE", "TURN 1,0"], "h8 a1 i8 b1"),
        (["SWAP2BOARD", *points("a1 h8 o1"), "DONE", "TURN 1,0"], "a1 h8 o1 o15 b1"),
        (["SWAP2BOARD", "DONE", *block(THREE)], THREE),
    ],
)
def test_who_is_x_under_renju(board_after, lines, moves):
    wanted = Board.from_moves(moves, 15, rule="renju")
    assert board_after("START 15", "INFO rule 4", *lines) == wanted


def test_with_counts_that_no_game_has_the_first_stone_is_x(board_after):
    board = board_after("START 15", "INFO rule 4", "BOARD", "0,0,2", "2,0,2", "4,0,2", "DONE")
    assert (board.turn, board["a1"]) == (O, X)


@pytest.mark.parametrize(
    ("number", "first", "takes_six"),
    [(0, "", True), (1, "", False), (4, "", False), (4, "h8", True)],
)
def test_six_in_a_row_is_played_only_where_it_wins(number, first, takes_six):
    moves = f"{first} a1 a15 b1 b15 c1 c15 e1 d15 f1 o8"
    answers = talk("START 15", f"INFO rule {number}", *block(moves))
    assert answers == ["OK", "3,0" if takes_six else "4,14"]


def test_a_forbidden_move_that_the_manager_lets_stand_is_played_on_from(board_after):
    for moves in (f"{DOUBLE_THREE} i8", "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1"):
        board = board_after("START 15", "INFO rule 4", *block(moves), "TURN 14,0")
        assert (board.turn, board[moves.split()[-1]], board.rule) == (O, X, "renju")


def test_with_only_forbidden_points_left_the_engine_says_so():
    moves = (
        "c1 a6 b6 f4 d3 a4 e3 b2 e5 c4 a3 d6 f5 f1 b4 e4 b1 "
        "a2 a5 a1 f3 c6 d4 e6 d1 f2 b5 e1 c5 e2 b3 f6 c2 d2"
    )
    answers = talk("START 6", "INFO rule 4", *block(moves))
    assert answers == ["OK", "ERROR the game is drawn: only forbidden points are left"]


def test_our_engines_three_answers():
    _, offer = talk("START 15", "SWAP2BOARD", "DONE")
    assert len(set(offer.split())) == 3
    for moves in ("h8 a1 i8", "h8 a1 i8 o1 h9"):
        assert talk("START 15", "SWAP2BOARD", *points(moves), "DONE") == ["OK", "SWAP"]
        assert talk("START 15", "swap2board", *block(moves)[1:]) == ["OK", "SWAP"]
    for moves in ("a1 h8 o1", "a1 h8 o1 i8 a15"):
        _, move = talk("START 15", "SWAP2BOARD", *points(moves), "DONE")
        assert all(4 < int(number) < 11 for number in move.split(","))


@pytest.mark.parametrize(
    "stones", [["1,1"], ["1,1", "2,2", "1,1"], ["1,1", "2,2", "15,0"], ["1,1", "2,2", "x"]]
)
def test_a_bad_swap2board_gets_one_error(stones):
    _, refusal, move = talk("START 15", "SWAP2BOARD", *stones, "DONE", "BEGIN")
    assert (refusal[:6], move) == ("ERROR ", "7,7")


def test_a_brain_is_told_the_boards_rule_and_a_new_one():
    with mock("0,0") as brain:
        for rule in ("renju", "exact", "freestyle"):
            brain(Board(15, rule=rule))
        with pytest.raises(InvalidBoardError, match="X began"):
            brain(Board(15, turn=O, rule="renju"))
    assert [line[-1] for line in heard() if "rule" in line] == ["4", "1", "0"]


def test_a_brain_that_plays_a_forbidden_move_forfeits():
    options = {"board": Board(15, rule="renju"), "games": 1, "seed": 1, "openings": [DOUBLE_THREE]}
    (forfeit,) = match(mock("8,7"), Bot(), **options).forfeits
    assert forfeit.player == "a" and "8,7" in forfeit.reason and "double three" in forfeit.reason


def test_a_brain_opens_and_chooses_in_the_protocols_words():
    with mock("7,7 8,7 9,9", "6,8", "0,0", "0,1") as brain:
        assert brain.swap2(Board(15)) == list(Board.from_moves(THREE, 15).moves)
        assert brain.swap2(Board.from_moves(FIVE, 15)) is O
        assert brain(Board.from_moves(FIVE, 15)) == Board(15).cell("g9")
        brain(Board.from_moves(f"{FIVE} g9 o1", 15))
        brain(Board.from_moves(f"{FIVE} g9 o1 a1 o2", 15))
    opening = ["SWAP2BOARD", "DONE", "SWAP2BOARD", *points(FIVE), "DONE"]
    assert heard() == ["START 15", "INFO rule 0", *opening, *block(f"{FIVE} g9 o1"), "TURN 14,1"]


def test_a_brain_swaps_or_adds_two_and_is_restarted_for_another_game():
    with mock("MESSAGE hm\nswap", "8,8  8,6") as brain:
        assert brain.swap2(Board.from_moves(THREE, 15)) is X
        assert brain.swap2(Board.from_moves("a1 a2 a3", 15)) == [128, 98]
    assert heard().count("RESTART") == 1


@pytest.mark.parametrize(
    ("moves", "answer", "cause"),
    [
        ("", "SWAP", "no option"),
        ("", "7,7", "no option"),
        ("", "1,1 2,2 1,1", "taken"),
        (THREE, "1,1 2,2 3,3", "no option"),
        (THREE, "-1,0", "off the board"),
        (FIVE, "1,1 2,2", "no option"),
        (FIVE, "ERROR no", "ERROR no"),
    ],
)
def test_a_brains_bad_decision_is_an_error(moves, answer, cause):
    with mock(answer, answer) as brain, pytest.raises(BrainError, match=cause):
        brain.swap2(Board.from_moves(moves, 15))


def test_a_brain_that_wants_owners_gets_them():
    with mock("ERROR colour\nERROR colour\n0,0 2,1 2,4", "SWAP") as brain:
        assert brain.swap2(Board.from_moves(THREE, 15)) is X
    assert heard()[-6:] == ["RESTART", "SWAP2BOARD", *block(THREE)[1:]]


def test_a_brain_that_does_not_know_swap2_declines_and_plays_on():
    with mock("UNKNOWN what", "0,0") as brain:
        assert brain.swap2(Board.from_moves(THREE, 15)) is NotImplemented
        assert brain(Board.from_moves(THREE, 15)) == 0


def test_our_client_plays_our_engine_at_renju_with_swap2():
    brain = Brain(OURS, timeout=60, info={"max_node": 500})
    result = match(brain, Bot(level=1), board=Board(9, rule="renju"), games=2, seed=1, swap2=True)
    assert result.forfeits == () and result.score > 0.5
