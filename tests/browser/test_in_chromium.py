"""The board to click, in a real browser."""

import contextlib

import pytest
from serving import (
    DOUBLE_THREE,
    LOST_ON_MOVE_2,
    MARKUP,
    SlowPlayer,
    button,
    cell,
    chromium,
    game_page,
    served,
)

from tictactoe import Board, O, X, analysis, records
from tictactoe._browser.puzzle_page import PuzzlePage
from tictactoe.cli import main
from tictactoe.puzzles import Puzzle
from tictactoe.variants import Pente, TerniLapilli

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def shared_tab():
    """One tab serves all the tests, since each new one starts a process."""
    with chromium() as browser:
        yield browser.new_page(has_touch=True)


@pytest.fixture
def show(shared_tab):
    """Opens a live page or a file. No script may fail, and nothing else may be loaded."""
    tab, errors, requested, allowed = shared_tab, [], [], []
    listeners = {
        "pageerror": lambda error: errors.append(error),
        "request": lambda request: requested.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    with contextlib.ExitStack() as servers:

        def show(page, width=1000):
            is_file = hasattr(page, "as_uri")
            allowed.append(
                page.as_uri() if is_file else servers.enter_context(served(page)).address
            )
            tab.set_viewport_size({"width": width, "height": 700})
            tab.goto(allowed[-1])
            return tab

        yield show
        tab.goto("about:blank")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert errors == [] and all(url.startswith((*allowed, "blob:")) for url in requested)


def labelled(tab, label):
    expect(cell(tab, label.split(",")[0])).to_have_attribute("aria-label", label)


def test_a_game_with_a_hint_a_review_and_saving(show, tmp_path):
    tab = show(game_page(Board.from_moves("b2 b1"), 10))
    cell(tab, "a1").click()
    expect(tab.get_by_role("log").locator("p")).to_have_text(["X plays a1.", "O plays c3."])
    button(tab, "Undo").click()
    labelled(tab, "c3, empty")
    while "won" not in tab.get_by_role("status").inner_text():
        button(tab, "Hint").click()
        tab.get_by_role("gridcell", name="hint").click()
        tab.locator('[role=log] p:last-child:text-matches("O plays|has won")').wait_for()
    expect(tab.get_by_role("gridcell", name="winning line")).to_have_count(3)
    button(tab, "Review").click()
    labelled(tab, "b1, O, last move, mistake")
    with tab.expect_download() as download:
        button(tab, "Save").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    assert records.read(tmp_path / "game.txt")[0].board.winner is X
    button(tab, "Play again").click()
    expect(tab.get_by_role("gridcell", name="empty")).to_have_count(9)


def test_the_stone_is_drawn_before_python_answers(show):
    player = SlowPlayer()
    page = game_page(Board(15), player)
    tab = show(page)
    with page._changed:  # The server can do nothing meanwhile.
        cell(tab, "h8").click()
        labelled(tab, "h8, X, last move")
    expect(tab.get_by_role("status")).to_have_text("Thinking…")
    cell(tab, "h9").click()
    player.may_answer.set()
    labelled(tab, "a1, O, last move")
    tab.reload()
    labelled(tab, "h9, empty")
    labelled(tab, "h8, X")


def test_by_keyboard_alone(show):
    page = game_page(Board(), people=[X, O])
    tab = show(page)

    def press(keys):
        for key in keys.split():
            tab.keyboard.press(key)

    press("Tab Enter ArrowUp ArrowUp Home Space PageDown End Enter")
    labelled(tab, "c3, X, last move")
    press("Tab Enter")
    labelled(tab, "c3, empty")
    expect(button(tab, "Undo")).to_be_focused()
    press("Tab Tab Tab Enter")  # Resign, whose button then goes.
    expect(cell(tab, "c3")).to_be_focused()
    press("Tab Tab Tab Tab Tab Enter")
    expect(tab.get_by_role("dialog")).to_be_visible()
    press("Escape")
    expect(button(tab, "New game…")).to_be_focused()
    assert page.position().moves == (4, 0)


@pytest.mark.parametrize("board", [Board(20), Board(3, 20), Board(20, 3), Board(1)], ids=range(4))
def test_by_touch_on_a_phone(show, board):
    tab = show(game_page(board, people=[X, O]), width=320)
    corner = board.name(board.rows * board.cols - 1)
    cell(tab, corner).tap()
    expect(tab.get_by_role("log")).to_contain_text(f"X plays {corner}.")
    box = cell(tab, corner).bounding_box()
    assert abs(box["width"] - box["height"]) < 1 and box["width"] > 12
    assert tab.evaluate("document.documentElement.scrollWidth") == 320


def test_light_and_dark(show):
    tab, reds = show(game_page(Board())), {}
    for scheme in ("dark", "light"):
        tab.emulate_media(color_scheme=scheme)
        style = tab.locator(".ttt-app").evaluate("(app) => ({ ...getComputedStyle(app) })")
        reds[scheme] = [int(style[key][4:].split(",")[0]) for key in ("backgroundColor", "color")]
    assert reds["dark"][0] < 50 < 200 < reds["dark"][1]
    assert reds["light"][1] < 50 < 200 < reds["light"][0]


def test_forbidden_points_star_points_and_rows_from_the_bottom(show):
    page = game_page(Board.from_moves(DOUBLE_THREE, 15, rule="renju"), people=[X, O])
    tab = show(page)
    expect(tab.locator(".ttt-star")).to_have_count(5)
    labelled(tab, "i8, forbidden")
    cell(tab, "i8").click()
    expect(tab.get_by_role("alert")).to_contain_text("i8 cannot be played")
    tab.get_by_label("Row 1 at the bottom").check()
    labelled(tab, "a15, O")
    cell(tab, "o1").click()
    expect(tab.get_by_role("log")).to_have_text("X plays o1.")
    assert page.position().moves[-1] == 224


def test_the_two_relatives(show):
    tab = show(game_page(TerniLapilli.from_moves("a1 b2 c2 b1 b3 a3"), people=[X, O]))
    cell(tab, "c2").click()
    cell(tab, "a2").click()
    expect(tab.get_by_role("alert")).to_contain_text("c2-a2 cannot be played")
    cell(tab, "c1").click()
    expect(tab.get_by_role("log")).to_have_text("X plays c2-c1.")
    labelled(tab, "c2, empty")
    tab = show(game_page(Pente.from_moves("j10 k10 a1 l10"), people=[X, O]))
    cell(tab, "m10").click()
    labelled(tab, "k10, empty")
    expect(tab.get_by_text("1 pair")).to_be_visible()


def test_the_form_for_a_new_game(show):
    page = game_page(Board())
    tab = show(page)
    button(tab, "New game…").click()
    tab.get_by_label("Rule", exact=True).select_option("renju")
    button(tab, "Start").click()
    expect(tab.get_by_role("dialog").get_by_role("alert")).to_contain_text("renju")
    button(tab, "Renju").click()
    tab.get_by_label("Rows", exact=True).fill("11")
    tab.get_by_label("Opponent").select_option("2")
    tab.get_by_label("Your side").select_option("O")
    button(tab, "Start").click()
    expect(tab.get_by_role("log")).to_contain_text("X plays")
    assert page.session.record.start == Board(11, 15, rule="renju") and page.session.level == 2
    button(tab, "New game…").click()
    tab.get_by_label("Game", exact=True).select_option("pente")
    tab.get_by_label("Tournament rule").check()
    button(tab, "Start").click()
    expect(tab).to_have_title("Pente")
    assert page.position().tournament


def test_a_lost_connection_is_reported_and_the_stone_goes(show):
    page = game_page(Board())
    tab = show(page)
    tab.route("**/action", lambda route: route.abort(), times=1)
    cell(tab, "b2").click()
    expect(tab.get_by_role("alert")).to_contain_text("connection is lost")
    labelled(tab, "b2, empty")


def test_a_puzzle(show):
    puzzle = Puzzle(Board.from_moves("h8 a1 i8 a3 k8 a5", 15), 2, "fours", "j8 g8 l8")
    tab = show(PuzzlePage([puzzle]))
    cell(tab, "o15").click()
    button(tab, "Try again").click()
    labelled(tab, "o15, empty")
    cell(tab, "j8").click()
    labelled(tab, "g8, O, move 2, last move")
    cell(tab, "l8").click()
    expect(tab.get_by_role("status")).to_have_text("Solved!")


def test_a_review_in_one_file_whose_names_and_comments_stay_text(show, tmp_path):
    tags = dict.fromkeys(["PB", "PW", "EV", "GC"], MARKUP)
    game = records.Record(Board.from_moves(LOST_ON_MOVE_2), tags, comments=[MARKUP] * 7)
    records.write(game, tmp_path / "game.sgf")
    assert main(["analyse", str(tmp_path / "game.sgf"), "--html", str(tmp_path / "r.html")]) == 0
    tab = show(tmp_path / "r.html")
    labelled(tab, "b1, O, last move, mistake")
    labelled(tab, "a1, empty, better move")
    expect(tab.get_by_role("img", name="X's chances")).to_be_visible()
    tab.get_by_label("Row 1 at the bottom").check()
    expect(tab.get_by_text("Better: a3 draws (proven).")).to_be_visible()
    expect(tab.get_by_text(MARKUP, exact=True)).to_have_count(4)
    tab.keyboard.press("ArrowRight")
    labelled(tab, "a3, X, last move")
    tab.get_by_role("slider").fill("0")
    expect(tab.get_by_role("gridcell", name="empty")).to_have_count(9)
    assert tab.locator("img").count() == 0 and tab.evaluate("window.hacked") is None


@pytest.mark.parametrize(
    "board",
    [
        Pente.from_moves("j10 k10 a1 l10 m10 k10"),
        TerniLapilli.from_moves("a1 b2 c2 b1 b3 a3 c2-c1"),
    ],
    ids=["captures", "slides"],
)
def test_the_slider_shows_each_position(show, board, tmp_path):
    review = analysis.review(board, nodes=1000)
    (tmp_path / "r.html").write_text(review.to_html(), "utf-8")
    tab = show(tmp_path / "r.html")
    stones = "(cells) => cells.map((cell) => cell.dataset.stone ?? null)"
    for ply, position in enumerate([*(each.board for each in review), board]):
        tab.locator("[type=range]").fill(str(ply))
        grid = [stone for row in position.to_dict()["grid"] for stone in row]
        assert tab.locator("[role=gridcell]").evaluate_all(stones) == grid
