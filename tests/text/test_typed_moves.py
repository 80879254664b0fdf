import pytest
from hypothesis import given
from hypothesis import strategies as st

from tictactoe import Board, IllegalMoveError
from tictactoe.variants import Pente, TerniLapilli

SLIDING = TerniLapilli.from_moves("a1 b1 c1 a2 b3 c3")
RENJU = Board.from_moves("c4 a1 d4 a3 e3 a5 e2 g1", 6, 7, rule="renju")


@pytest.mark.parametrize(
    "text",
    [
        *("c2", " C 2\n", "2c", "c2!", "**c2**", "`c2`", "\ufeffc2", "ｃ２"),
        *("c-2", "c,2", "(c2)", "c2,", "c2。", "\u200ec2\u200f", "🇨2", "[2,3]"),
        *("2,3", "2, 3", "(2, 3)", "2 3", "2;3", "２，３", "6", "6.", "6\ufe0f\u20e3"),
    ],
)
def test_the_ways_to_type_a_cell(text):
    assert Board().parse(text) == TerniLapilli().parse(text) == 5


@pytest.mark.parametrize("board", [Board(3, 4), Board(20, 7), Pente.from_moves("j10")], ids=repr)
def test_each_move_by_its_name_and_by_row_and_column(board):
    for move in board.legal_moves():
        row, col = board.coords(move)
        assert board.parse(board.name(move)) == board.parse(f"{row + 1},{col + 1}") == move


@pytest.mark.parametrize(
    "text",
    [
        "b3-b2",
        "B3 b2",
        "b3b2",
        "b3 to b2",
        "b3 → b2",
        "b3–b2",
        "8-5",
        "b3, b2",
        "from b3 to b2",
        "3,2-2,2",
    ],
)
def test_the_ways_to_type_a_slide(text):
    assert SLIDING.name(SLIDING.parse(text)) == "b3-b2"


@pytest.mark.parametrize(
    ("board", "text", "message"),
    [
        (Board(), "0", "That is off the board. The cells go from 1 to 9."),
        (Board(), "0,0", "That is off the board, which goes from a1 to c3, or from 1,1 to 3,3."),
        (Board(3, 4), "4,3", "from a1 to d3, or from 1,1 to 3,4."),
        (Board(), "23", "Type a name such as b2, a digit such as 5, or a row and a column such as"),
        (Board(), "-5", "That is not a move."),
        (Board(), "1.5", "That is not a move."),
        (Board(), "a1 b2", "That is not a move."),
        (Board(15), "5", "Type a name such as h8, or a row and a column such as 8,8."),
        (Board(), "5" + " " * 1000, "That is not a move."),
        (Board.from_moves("b2"), "5", "b2 is taken by X."),
        (Board.from_string("XXX/OO./..."), "9", "The game is over."),
        (RENJU, "e4", "e4 cannot be played: renju forbids X a double three."),
        (SLIDING, "b2", "Type from where to where, such as a1-b2."),
        (SLIDING, "3 2", "Type from where to where"),
        (SLIDING, "b2-c2", "You have no stone on b2."),
        (SLIDING, "a1-b1", "b1 is taken by O."),
        (
            SLIDING,
            "a1-a3",
            "a1-a3 cannot be played: a stone slides along a line to the next point.",
        ),
    ],
)
def test_errors_are_sentences_for_the_player(board, text, message):
    with pytest.raises(IllegalMoveError) as error:
        board.parse(text)
    assert message in str(error.value)


@given(
    st.sampled_from([Board(), Board(15), SLIDING, RENJU]),
    st.text("abcz0123459 ,-(@<*", max_size=7) | st.text(),
)
def test_any_text_is_a_legal_move_or_an_error_that_does_not_repeat_it(board, text):
    before = board.copy()
    try:
        assert board.is_legal(board.parse(text))
    except IllegalMoveError as error:
        assert str(error).isascii() and not set("@<*(") & set(str(error))
    assert board == before


def test_push_stays_strict_and_parse_takes_only_text():
    with pytest.raises(IllegalMoveError):
        Board().push("5")
    with pytest.raises(TypeError, match="takes a string"):
        Board().parse(5)
