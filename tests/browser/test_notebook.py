"""`BoardWidget` from Python, and the pictures that need no widget."""

import json
import pickle
import random
import subprocess
import sys
import threading
import xml.etree.ElementTree as ET

import pytest
from IPython.core.formatters import DisplayFormatter
from serving import LOST_ON_MOVE_2, MARKUP

from tictactoe import Board, IllegalMoveError, O, analysis, arena
from tictactoe.puzzles import Puzzle
from tictactoe.records import Record
from tictactoe.variants import Pente, TerniLapilli
from tictactoe.widget import BoardWidget


def test_two_people_play_on_a_copy():
    board = Board()
    widget = BoardWidget(board)
    widget.push("b2")
    widget.push((0, 0))
    widget.board.push("c3")
    assert (widget.board.moves, board.moves) == ((4, 0), ())
    with pytest.raises(IllegalMoveError, match="taken"):
        widget.push(4)


@pytest.mark.parametrize("board", [Board(4), Pente(), TerniLapilli()], ids=range(3))
@pytest.mark.parametrize("opponent", [0, arena.Bot(level=2), lambda b: b.legal_moves()[0]])
def test_a_level_or_any_player_answers(board, opponent):
    widget = BoardWidget(board, opponent=opponent, seed=1)
    widget.push(board.legal_moves()[0])
    assert len(widget.board.moves) == 2


def test_the_board_can_be_set_and_observed():
    widget, seen = BoardWidget(Board(), opponent=10), []
    widget.observe(lambda change: seen.append(change.new.moves), "board")
    widget.board = Board.from_moves("a1 b2")
    widget.push("b1")
    assert seen == [(0, 4), (0, 4, 1), (0, 4, 1, 2)]
    assert widget.get_state()["_shown"]["board"]["moves"] == [0, 4, 1, 2]


def test_an_observer_can_make_the_moves():
    widget, is_over = BoardWidget(Board(), opponent=10), threading.Event()

    def answer(change):
        if change.new.is_over:
            is_over.set()
        elif change.new.turn is not O:
            widget.push(change.new.legal_moves()[0])

    widget.observe(answer, "board")
    widget.push("a1")
    assert is_over.wait(60) and widget.board.winner is O


def test_the_opponent_can_begin():
    widget = BoardWidget(Board(), opponent=lambda _: "b2", side=O)
    widget._game.wait()
    assert widget.board.moves == (4,)


def test_the_scripts_messages_are_answered(monkeypatch):
    widget, sent = BoardWidget(Board()), []
    monkeypatch.setattr(widget, "send", sent.append)
    for number in (1, 2):
        widget._handle_custom_msg({"id": number, "request": {"action": "move", "move": "b2"}}, [])
    assert sent == [{"id": 1, "reply": {}}, {"id": 2, "reply": {"error": "b2 is taken by X."}}]


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(
    "bad", [{"board": "XO."}, {"opponent": 11}, {"opponent": "5"}, {"side": 3}, {"time": -1}]
)
def test_bad_arguments(bad):
    with pytest.raises((TypeError, ValueError)):
        BoardWidget(**{"board": Board(), **bad})


def test_the_extra_is_named():
    code = "import sys; sys.modules['anywidget'] = None; import tictactoe.widget"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "install tictactoe-mnk[notebook]" in done.stderr


def shown(thing):
    """The texts in the picture that IPython shows, beside which it must store only a little."""
    bundle, _ = DisplayFormatter().format(thing)
    assert len(bundle["text/plain"]) < 2500
    picture = ET.fromstring(bundle["image/svg+xml"])
    assert not picture.findall(".//{*}img")
    return " ".join(text.text for text in picture.findall(".//{*}text"))


def test_a_record_is_a_picture_whose_names_stay_text():
    record = Record(Board.from_moves("h8 h7", 15), {"PB": MARKUP, "PW": "\x00\ud800" + "n" * 999})
    assert f"X: {MARKUP}" in shown(record) and "2 moves. The game is unfinished." in shown(record)


def test_a_review_and_its_moves_are_pictures():
    review = analysis.review(Board.from_moves(LOST_ON_MOVE_2))
    assert "Thrown away on move 2, O: b1 loses" in shown(review)
    assert "? ! On move 2, O: b1 loses" in shown(review[1])
    assert "?" not in shown(review[0])
    assert "No move was found" in shown(analysis.review(Board()))


def test_a_tree_and_a_puzzle_are_pictures():
    tree = analysis.winning_tree(Board.from_string("X../.O./O.X"))
    assert shown(tree) == "a b c 1 2 3 3 1 2 X wins. The longest line has 3 plies."
    assert "X has won." in shown(analysis.winning_tree(Board.from_moves(LOST_ON_MOVE_2)))
    assert shown(Puzzle(Board.from_string("XX./OO./..."), 1, "fours", "c1")).startswith("a b c")


def test_a_review_is_a_list_that_knows_its_game():
    record = Record(Board.from_moves(LOST_ON_MOVE_2), {"PB": "Crosses"})
    review = pickle.loads(pickle.dumps(analysis.review(record)))
    assert isinstance(review, list) and review.mistakes == [review.decisive] == review[1:2]
    data = json.loads(json.dumps(review.to_dict()))
    assert (data["mistakes"], data["decisive"], len(data["moves"])) == ([2], 2, 7)
    assert data["record"]["tags"] == {"PB": "Crosses"} and data["scores"][0] == 0


def test_the_review_of_a_long_game_is_a_light_page():
    board, rng = Board(20), random.Random(1)
    while not board.is_over:
        board.push(rng.choice(board.legal_moves()))
    assert len(board.moves) > 100
    assert len(analysis.review(board, nodes=20_000).to_html().encode()) < 100_000
