"""The Python side of the pages: what each request does, and what is refused."""

import json
import random
import time

import pytest
from serving import LOST_ON_MOVE_2, SlowPlayer, game_page

from tictactoe import Board, O, X, records
from tictactoe._browser.game_page import GamePage
from tictactoe._browser.puzzle_page import PuzzlePage
from tictactoe._pictures.web_page import star_points
from tictactoe._session.session import REFUSALS, EngineOptions, Session
from tictactoe.puzzles import Puzzle
from tictactoe.variants import Pente, TerniLapilli

NEW = {"action": "new", "game": "plain", "rows": 4, "cols": 5, "k": 3, "opponent": 2, "side": "X"}


def act(page, action, **more):
    page.act({"action": action, **more})
    page.wait()
    return page.view


def offered(page):
    return {each["label"]: each["request"] for each in page.view["buttons"] if each["is_enabled"]}


def press(page, label):
    return act(page, **offered(page)[label])


def said(page):
    return [text for _, text in page.view["log"]]


def test_the_computer_answers_and_undo_takes_both_moves_back():
    page = game_page(Board.from_moves("a1 b2"), 10)
    assert act(page, "move", move="b1")["board"]["moves"] == [0, 4, 1, 2]
    assert said(page) == ["X plays b1.", "O plays c1."]
    assert press(page, "Undo")["board"]["moves"] == [0, 4]
    assert said(page)[-1] == "Taken back: b1, c1."


def test_a_move_is_shown_while_the_opponent_thinks_and_undo_drops_its_answer():
    player = SlowPlayer()
    page = game_page(Board(), player)
    page.act({"action": "move", "move": "b2"})
    assert player.is_asked.wait(60)
    assert (page.view["board"]["moves"], page.view["may_move"]) == ([4], False)
    page.act({"action": "undo"})
    page.act({"action": "move", "move": "a1"})
    with pytest.raises(ValueError, match="computer's turn"):
        page.act({"action": "move", "move": "c3"})
    player.may_answer.set()
    page.wait()
    assert page.view["board"]["moves"] == [0, 1]


def test_undo_ends_a_long_search():
    board = Board.from_moves("j10 a1", 19)
    page = GamePage(Session(records.Record(board), EngineOptions(time=3600, book=False), 10))
    page.act({"action": "move", "move": "s19"})
    while not page._searching.locked():
        time.sleep(0.001)
    page.act({"action": "undo"})
    assert page._searching.acquire(timeout=60) and len(page.position().moves) == 2


@pytest.mark.parametrize(("answer", "cause"), [("b2", "illegal move"), (None, "raised KeyError")])
def test_a_player_that_fails_is_reported_and_can_be_asked_again(answer, cause):
    answers = [answer, "a1"]
    page = game_page(Board(), lambda _: answers.pop(0) or {}["lost"])
    assert cause in act(page, "move", move="b2")["fault"]
    view = press(page, "Ask again")
    assert (view["board"]["moves"], view["fault"]) == ([4, 0], "")


def test_a_hint_marks_its_move_until_the_next_one():
    page = game_page(Board.from_string("XX./.O./..."))
    assert press(page, "Hint")["marks"] == [{"from": None, "to": 2, "kind": "hint"}]
    assert said(page)[-1].startswith("Try c1: it stops X")
    assert act(page, "move", move="c1")["marks"] == []


def test_a_capture_is_announced():
    page = game_page(Pente.from_moves("j10 k10 a1 l10"), people=[X, O])
    assert act(page, "move", move="m10")["board"]["pairs"] == {"X": 1, "O": 0}
    assert said(page) == ["X plays m10, and captures k10, l10."]


def test_draws_and_resigning():
    page = game_page(Board(), people=[X, O])
    assert press(page, "Offer a draw")["status"] == "O, do you take the draw?"
    assert press(page, "Play on")["status"] == "X to move."
    assert press(page, "Resign")["status"] == "O has won."
    assert press(page, "Undo")["may_move"]
    assert press(game_page(Board()), "Offer a draw")["status"] == "The game is drawn."


def test_swap2_and_playing_it_again():
    page = game_page(Board(15), people=[O], swap2=True)
    page.wait()
    assert not page.view["may_move"] and "Add two stones" in offered(page)
    view = press(page, "Take X")
    assert view["players"] == {"X": "You", "O": "Level 5"} and len(view["board"]["moves"]) == 4
    press(page, "Resign")
    assert press(page, "Play again")["status"].startswith("Chooser: take")


def test_a_review_at_the_end():
    page = game_page(Board.from_moves(LOST_ON_MOVE_2))
    review = press(page, "Review")["review"]
    assert review["decisive"] == 2 and review["steps"][2]["better"] == "a1 draws (proven)"
    assert press(page, "Back")["review"] is None


@pytest.mark.parametrize(
    ("settings", "board"),
    [
        ({}, Board(4, 5, 3)),
        ({"rows": 15, "cols": 15, "k": 5, "rule": "renju"}, Board(15, rule="renju")),
        ({"game": "pente", "tournament": True}, Pente(tournament=True)),
        ({"game": "terni", "adjacent": False}, TerniLapilli(adjacent=False)),
    ],
)
def test_a_new_game_of_any_kind_can_be_saved_and_resumed(settings, board, tmp_path):
    page = game_page(Board())
    act(page, **NEW | settings | {"side": "O"})
    file = page.act({"action": "save"})["file"]
    (tmp_path / file["name"]).write_text(file["text"])
    [record] = records.read(tmp_path / file["name"])
    assert record.start == board and record.board.moves == page.position().moves != ()
    session = Session(record, EngineOptions())
    assert (session.level, session.people) == (2, [O])


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ([], "JSON object"),
        ({}, '"action" must be a string'),
        ({"action": "_go_on"}, "must be one of move, undo"),
        ({"action": "move", "move": ["a1"]}, '"move" must be a string'),
        ({"action": "move", "move": "b2"}, "taken"),
        ({"action": "move", "move": "z9"}, "off the board"),
        ({"action": "choose", "side": "X"}, "No side"),
        ({"action": "answer", "accepts": True}, "No draw"),
        ({"action": "review"}, "finished game"),
        (NEW | {"rows": 21}, "from 1 to 20"),
        (NEW | {"rows": True}, "an integer"),
        (NEW | {"rule": "renju"}, "renju"),
        (NEW | {"game": "go"}, "plain, pente or terni"),
        (NEW | {"opponent": 11}, "level"),
        (NEW | {"opponent": "player"}, "an integer"),
        (NEW | {"side": "x "}, "X or O"),
        (NEW | {"game": "pente", "swap2": True}, "Swap2"),
    ],
)
def test_a_bad_request_changes_nothing(request_, cause):
    page = game_page(Board.from_moves("b2 a1"))
    view = page.view
    with pytest.raises(REFUSALS, match=cause):
        page.act(request_)
    assert page.view is view and page.position().moves == (4, 0)


@pytest.mark.parametrize(
    ("board", "options"),
    [
        (Board(), {"opponent": 1}),
        (Board(1, 1), {"people": [X, O]}),
        (Board(4, k=3), {"people": [X, O], "swap2": True}),
        (Board(5, k=4), {"people": [O], "swap2": True}),
        (TerniLapilli(), {"opponent": 2, "people": [O]}),
    ],
)
def test_whatever_is_offered_works(board, options):
    page, rng = game_page(board, **options), random.Random(1)
    for _ in range(80):
        page.wait()
        view, position = json.loads(json.dumps(page.view)), page.position()
        assert view["fault"] == "" and view["board"]["grid"] == position.to_dict()["grid"]
        if view["may_move"] and rng.random() < 0.6:
            page.act({"action": "move", "move": position.name(rng.choice(position.legal_moves()))})
        else:
            page.act(rng.choice(list(offered(page).values())))


def test_puzzles_one_after_another():
    first = Puzzle(Board.from_moves("h8 a1 i8 a3 k8 a5", 15), 2, "fours", "j8 g8 l8")
    page = PuzzlePage([first, Puzzle(Board.from_string("XX./OO./..."), 1, "fours", "c1")])
    view = act(page, "move", move="o15")
    assert not view["may_move"] and len(view["board"]["moves"]) == 8
    assert len(press(page, "Try again")["board"]["moves"]) == 6
    assert press(page, "Hint")["marks"][0]["to"] == first.solution[0]
    act(page, "move", move="j8")
    view = act(page, "move", move="l8")
    assert view["status"] == "Solved!" and view["subtitle"].endswith("first try: 0.")
    press(page, "Next puzzle")
    assert act(page, "move", move="c1")["subtitle"].endswith("first try: 1.")
    press(page, "Next puzzle")
    assert said(page)[-1] == "There are no more puzzles." and offered(page) == {}
    assert press(PuzzlePage([first]), "Solution")["board"]["winner"] == "X"


@pytest.mark.parametrize(
    ("size", "names"),
    [
        (8, ""),
        (9, "c3 g3 e5 c7 g7"),
        (15, "d4 l4 h8 d12 l12"),
        (19, "d4 j4 p4 d10 j10 p10 d16 j16 p16"),
        (20, "d4 q4 d17 q17"),
    ],
)
def test_star_points(size, names):
    assert list(map(Board(size).name, star_points(size, size))) == names.split()
