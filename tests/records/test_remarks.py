"""What a move list says beside its moves is followed, or the game is refused."""

import pytest

from tictactoe import Board, RecordError, records


def read(text, tmp_path, **options):
    path = tmp_path / "games.txt"
    path.write_text(text)
    return [record.board for record in records.read(path, **options)]


def test_a_header_in_any_order(tmp_path):
    assert read("# k=4 size=7\na1", tmp_path) == [Board.from_moves("a1", 7, k=4)]


@pytest.mark.parametrize("above", ["# k=4", "# size=15\n# k=4", "# size: 20", "# SZ: 9x15"])
def test_a_remark_that_states_another_board(above, tmp_path):
    with pytest.raises(RecordError, match="contradicts the board, 15x15 k=5"):
        read(f"{above}\na1 b1", tmp_path)


def test_a_remark_that_agrees(tmp_path):
    boards = read("# size: 20\n# k=4\na1 b1", tmp_path, board=Board(20, k=4))
    assert boards == [Board.from_moves("a1 b1", 20, k=4)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1. h8 h7 2. i7 i8 1. a1 a2", "start again"), ("1... b2 2. a1", "O begins")],
)
def test_move_numbers_that_say_otherwise(text, cause, tmp_path):
    with pytest.raises(RecordError, match=cause):
        read(text, tmp_path)


def test_a_header_too_long_to_read_whole(tmp_path):
    with pytest.raises(RecordError, match="a header has at most"):
        read(f"# size=9{' ' * 60_000}k=4\na1", tmp_path)
