import xml.etree.ElementTree as ET

import pytest

from tictactoe import Board, solve_moves
from tictactoe.variants import Pente, TerniLapilli


def found(picture, name):
    return ET.fromstring(picture).findall(f"{{http://www.w3.org/2000/svg}}{name}")


def texts(picture):
    return [element.text for element in found(picture, "text")]


def test_small_boards_get_marks_and_large_ones_stones():
    small, large = (Board.from_moves("a1 b1 b2", side)._repr_svg_() for side in (3, 15))
    assert (len(found(small, "path")), len(found(small, "circle"))) == (2, 1)
    assert (len(found(large, "path")), len(found(large, "circle"))) == (0, 4)  # One rings the last.
    assert texts(small) == [*"abc123"]


def test_each_winning_run_is_drawn():
    assert len(found(Board.from_string("XXX/XOO/XOO").to_svg(), "line")) == 2


def test_numbers_and_values_are_text():
    board = Board.from_moves("b1 a3 c2 b3 c3")
    picture = board.to_svg(numbers=True, values=solve_moves(board, distance=True), size=100)
    assert sorted(texts(picture)[6:]) == [*"12345", "L2", "L2", "L2", "L4"]
    assert ET.fromstring(picture).get("width") == "100"
    with pytest.raises(ValueError, match="no legal move"):
        board.to_svg(values=solve_moves(Board()))
    with pytest.raises(TypeError):
        board.to_svg(values={0: "<script>"})


def test_the_variants():
    assert "black 1, white 0" in Pente.from_moves("j10 k10 a1 l10 m10").to_svg(numbers=True)
    board = TerniLapilli.from_moves("a1 b1 c1 a2 b3 c3")
    assert len(texts(board.to_svg(values=solve_moves(board)))) == 6 + len(board.legal_moves())


def test_marks_stay_text_and_keep_off_stones_and_values():
    board = Board.from_moves("b1 a3 c2 b3 c3")
    values = {0: solve_moves(board)[0]}
    picture = board.to_svg(values=values, marks={"a1": "<b>&", (0, 1): 2, 4: "!"})
    assert texts(picture)[-3:] == ["<b>&", "2", "!"]
    on_value, on_stone, alone = (float(each.get("r")) for each in found(picture, "circle")[-3:])
    assert on_value == on_stone < alone
    assert texts(TerniLapilli.from_string("XOX/O../.XO").to_svg(marks={"b3-b2": "1"}))[-1] == "1"


@pytest.mark.parametrize(
    ("marks", "error", "message"),
    [
        (["a1"], TypeError, "map moves to labels"),
        ({"a1": None}, TypeError, "string or an integer"),
        ({"a1": ""}, ValueError, "1 to 6"),
        ({"a1": "too long"}, ValueError, "1 to 6"),
        ({"a1": 10**5000}, ValueError, "1 to 6"),
        ({"a1": "\x00"}, ValueError, "printable"),
        ({"a1": "a", 0: "b"}, ValueError, "two labels for a1"),
        ({"z9": "a"}, ValueError, "off the 3x3"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_bad_marks(marks, error, message):
    with pytest.raises(error, match=message):
        Board().to_svg(marks=marks)
