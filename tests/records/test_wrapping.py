"""A list of moves that an editor has wrapped is one game, or is refused."""

import pytest
import wrapping

from tictactoe import RecordError


@pytest.mark.parametrize(("is_numbered", "share_read"), [(True, 0.95), (False, 0)])
def test_no_width_makes_two_games_of_one(tmp_path, is_numbered, share_read):
    counts = wrapping.outcomes(tmp_path / "a.txt", range(25), range(30, 101, 3), is_numbered)
    assert counts["wrong"] == 0
    assert counts["right"] > share_read * counts.total()


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("1. h8 g9 2. i8 h10 3. j8 i11 4. k8\nj12 1-0", [8]),
        ("h8,g9,i8,h10,\nj8,i11,k8", [7]),
        ("h8 g9 i8\nh7 g8 i9\n", [3, 3]),
        ("h8,g9,i8,\nh7,g8,i9,j10\n", [3, 4]),
        ("1. h8 g9 2. i8\n1. h7 g8\n", [3, 2]),
    ],
)
def test_numbers_and_commas_show_where_a_game_ends(load, text, lengths):
    assert [len(game.board.moves) for game in load("a.txt", text)] == lengths


def test_full_lines_that_go_on_legally_are_refused_by_name(load):
    with pytest.raises(RecordError, match="wrapped"):
        load("a.txt", "h8 a1 c1 e1 g1 i1 k1 m1 o1 a3\nc3 e3 g3")


def test_games_on_a_line_each_stay_apart(load):
    boards = [wrapping.game(seed) for seed in range(300)]
    text = "\n".join(" ".join(map(board.name, board.moves)) for board in boards)
    assert [game.board for game in load("a.txt", text)] == boards
