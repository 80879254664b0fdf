import io
import subprocess
import sys

import pytest
from PIL import Image, ImageChops, ImageColor

from tictactoe import Board, solve_moves
from tictactoe._pictures import layout, png, raster
from tictactoe._pictures.layout import MARGIN, UNIT
from tictactoe.variants import Pente, TerniLapilli


def opened(data):
    return Image.open(io.BytesIO(data)).convert("RGB")


def colour_at(board, move, right=0, down=0, **options):
    """At a scale of two pixels to the unit, so many units from a cell's centre."""
    picture = opened(board.to_png(size=2 * (UNIT * board.cols + MARGIN * 3 // 2), **options))
    row, col = board.coords(move)
    x, y = MARGIN + UNIT * (col + 0.5) + right, MARGIN + UNIT * (row + 0.5) + down
    return "#{:02x}{:02x}{:02x}".format(*picture.getpixel((int(2 * x), int(2 * y))))


def test_each_stone_is_on_its_cell_and_the_last_has_a_ring():
    board = Board.from_moves("b7 i2", 7, 9)
    assert [colour_at(board, move, 5, 5) for move in ("b7", "i2", "g2")] == [
        layout.INK,
        layout.WHITE,
        layout.WOOD,
    ]
    assert [colour_at(board, move, 13, 13) for move in ("i2", "g2")] == [
        layout.LAST_RING,
        layout.WOOD,
    ]


def test_a_small_board_has_crosses_and_noughts():
    board = Board.from_moves("a1 c2")
    assert [colour_at(board, "a1"), colour_at(board, "a1", 11)] == [layout.INK, layout.PAPER]
    assert [colour_at(board, "c2"), colour_at(board, "c2", 11)] == [layout.LAST_SQUARE, layout.BLUE]


def test_values_marks_and_forbidden_cells_show():
    board = Board.from_string("XX./OO./...")
    values = solve_moves(board)
    assert [colour_at(board, move, 11, 9, values=values) for move in ("c1", "c2", "a3")] == [
        layout.BLUE,
        layout.GREY,
        layout.ORANGE,
    ]
    assert colour_at(board, "b3", 11, marks={"b3": 1}) == layout.GREEN
    renju = Board.from_moves("c4 a1 d4 a3 e3 a5 e2 g1", 6, 7, rule="renju")
    assert colour_at(renju, "e4", 0, 6) == layout.RED


def test_a_winning_run_tints_the_board_between_its_stones():
    board = Board.from_moves("a1 g1 b2 g2 c3 g3 d4 g4 e5", 7)
    assert colour_at(board, "b2", 20, 20) != layout.WOOD == colour_at(board, "e2", 20, 20)


def test_pictures_differ_wherever_their_boards_or_labels_do():
    board = Board.from_moves("h8 h7", 15)
    labels = [{}, {"numbers": True}, *({"marks": {0: text}} for text in ("1", "2", "<b>&", "白"))]
    pictures = [board.to_png(**each) for each in labels]
    pictures += [board._after("a1").to_png(), Pente().to_png(), TerniLapilli().to_png()]
    assert len(set(pictures)) == len(pictures)


def test_what_is_remembered_does_not_change_a_picture():
    board = Board.from_moves("d4 e4 d5 c3", 7)
    warm = [board.to_png(numbers=True) for _ in range(2)]
    raster._cached_tile.cache_clear()
    png._empty_board.cache_clear()
    assert warm == [board.to_png(numbers=True)] * 2


def test_painting_a_tile_again_leaves_its_colours_as_they_were():
    """Otherwise the edges of the tiles would show."""
    colours = Image.frombytes("RGB", (len(raster._palette()) // 3, 1), raster._palette())
    assert (
        ImageChops.difference(raster._in_palette(colours).convert("RGB"), colours).getbbox() is None
    )
    assert {*map(ImageColor.getrgb, layout.COLOURS)} <= {each for _, each in colours.getcolors()}


@pytest.mark.parametrize("shape", [(1, 1, 1), (1, 20, 5), (20, 1, 5), (4, 4, 4)])
@pytest.mark.parametrize("size", [None, 16, 101, 333])
def test_any_board_has_the_width_that_was_asked_for(shape, size):
    picture = opened(Board.from_moves([0], *shape).to_png(size=size))
    assert picture.width == size if size else max(picture.size) in range(636, 645)


def test_a_crowded_15x15_is_small_enough_for_a_chat():
    board = Board.from_moves([cell for cell in range(225) if cell // 15 % 5][::2], 15, k=15)
    assert len(board.to_png(numbers=True)) < 50_000


@pytest.mark.parametrize(
    "options", [{"size": 15}, {"size": 4097}, {"marks": {0: "too long"}}, {"values": {0: 1}}]
)
def test_bad_arguments_are_refused(options):
    with pytest.raises((TypeError, ValueError), match=r"size|label|values"):
        Board().to_png(**options)


def test_a_gif_of_too_many_pixels_is_refused():
    with pytest.raises(ValueError, match="at most 61 moves, not 62"):
        png.animate(Board.from_moves(range(62), 20, k=20), False, 2000)


def test_without_pillow_the_error_names_the_extra():
    code = "import sys, tictactoe; sys.modules['PIL'] = None; tictactoe.Board().to_png()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install "tictactoe-mnk[png]"' in done.stderr.splitlines()[-1]
