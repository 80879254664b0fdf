import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tictactoe import Board, O, RecordError, X, records
from tictactoe.records import Record
from tictactoe.variants import Pente, TerniLapilli

WON = Board.from_moves("a1 t20 b1 s20 c1 r20 d1 q20 e1", 20)
TEXT = st.one_of(st.text(), st.text("]\\[:;()\r\n\t %é\x00\ud800\u2028\x1a"), st.just("12ms"))
PSQ = "Piskvorky 15x15, 8:8, 0\n8,8,0\n9,7,1500\n1,15\nAndré.zip\nOther.zip\n-1\n0,Freestyle1\n"
SGF = "(;FF[4]GM[4]CA[UTF-8]SZ[15]PB[André]\n;B[hh]C[one\ntwo]\n;W[ig]\n;B[ao])\n"
PENTE = '[Game "Pente"]\n[Player 1 Name "André"]\n[Result "0-1"]\n\n1. K10 L9\n2. A1 0-1\n'


def round_trip(games, path):
    records.write(games, path)
    return records.read(path)


@given(
    st.dictionaries(st.one_of(TEXT, st.sampled_from(["PB", "RE", "C", "SZ", "B"])), TEXT), st.data()
)
def test_sgf_keeps_any_text(tmp_path_factory, tags, data):
    times = data.draw(st.lists(st.none() | st.floats(0, 1e30), min_size=3, max_size=3))
    comments = data.draw(st.lists(TEXT, min_size=3, max_size=3))
    record = Record(Board.from_moves("a1 t20 b1", 20), tags, times, comments)
    assert round_trip([record] * 2, tmp_path_factory.getbasetemp() / "any.sgf") == [record] * 2


@pytest.mark.parametrize("suffix", [".psq", ".SGF", ".txt"])
@pytest.mark.parametrize("board", [WON, Board(), Board.from_moves("i4 a1", 4, 9)])
def test_every_format_keeps_shape_moves_and_names(tmp_path, suffix, board):
    (record,) = round_trip(Record(board, {"PB": "Zoë", "PW": "Two"}), tmp_path / f"game{suffix}")
    assert (record.board, record.board.moves) == (board, board.moves)
    assert (record.tags["PB"], record.tags["PW"]) == ("Zoë", "Two")


@pytest.mark.parametrize("suffix", [".psq", ".sgf", ".txt"])
def test_a_loss_on_time_stays_a_tag(tmp_path, suffix):
    (record,) = round_trip(
        Record(Board.from_moves("h8", 15), {"RE": "B+T"}), tmp_path / f"g{suffix}"
    )
    assert record.tags["RE"].startswith("B+") and not record.board.is_over


def test_formats_refuse_what_they_cannot_hold(tmp_path):
    puzzle = Board.from_string("XX../..../..O. k=4", turn=O)
    puzzle.push("c1")
    odd = Board.from_moves("a1", 6, 7, 4, turn=O)
    assert [
        r.board.to_string(moves=True) for r in round_trip([puzzle, odd], tmp_path / "a.sgf")
    ] == [board.to_string(moves=True) for board in (puzzle, odd)]
    assert [r.board for r in round_trip([odd, Board(), odd], tmp_path / "a.txt")] == [
        odd,
        Board(),
        odd,
    ]
    before = sorted(tmp_path.iterdir())
    for games, name in [
        ([WON, WON], "b.psq"),
        (odd, "b.psq"),
        (puzzle, "b.txt"),
        (Pente(), "b.sgf"),
        (TerniLapilli(), "b.psq"),
        ([Pente(), WON], "b.txt"),
        ([], "b.sgf"),
        (WON, "b.doc"),
    ]:
        with pytest.raises(RecordError, match=name):
            records.write(games, tmp_path / name)
    assert sorted(tmp_path.iterdir()) == before


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "game.psq"
    records.write(WON, path)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space"):
        records.write(Board(), path)
    assert (list(tmp_path.iterdir()), records.read(path)[0].board) == ([path], WON)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"), [("a.psq", PSQ), ("a.sgf", SGF), ("a.txt", PENTE), ("a.txt", "h8 i7 a15\n")]
)
def test_files_as_people_save_them(load, name, text, encoding):
    messy = "\n" + text.replace("\n", " \r\n\r\n").replace("one \r\n\r\n", "one\r\n")
    assert load(name.upper(), messy.encode(encoding)) == load(name, text) == load("renamed", text)


def test_psq(load):
    (record,) = load("a.psq", PSQ)
    assert record.board == Board.from_moves("h8 i7 a15", 15) and record.times == [0, 1.5, None]
    assert record.tags == {"EV": "Freestyle1", "PB": "André.zip", "PW": "Other.zip", "RE": "0"}
    moves = "".join(f"{x},1,0\n{x},2,0\n" for x in range(1, 5)) + "5,1,0\n"
    (record,) = load("a.psq", f"Piskvorky 9x5, 0:0, 0\n{moves}Winner\nLoser\n-1\n2,Freestyle\n")
    assert (record.board.rows, record.board.winner, record.tags["PB"]) == (5, X, "Winner")


def test_sgf_as_others_write_it(load):
    text = (
        "Notes\n(;GM[1]SZ[20]RU[0]AB[aa:ba]AW[tt]PL[W];W[cc]C[15ms](;B[dd];W[ee])(;B[ff]))(;B[hh])"
    )
    first, second = load("a.sgf", text)
    assert [first.board[name] for name in ("a1", "b1", "t20", "e5", "f6")] == [X, X, O, O, None]
    assert (first.times[0], second.board.rows) == (0.015, 15)
    assert load("a.sgf", "(;CA[Shift_JIS]PB[表];B[aa])".encode("shift_jis"))[0].tags["PB"] == "表"


@pytest.mark.parametrize(
    "text",
    [
        "h8i7a15",
        "1. H8, I7 2. A15",
        "h8_i7_a15",
        "1. h8 i7\n2. a15",
        "h8\ni7\na15",
        "0,0, 1,-1, -7,7",
    ],
)
def test_move_lists(load, text):
    assert [record.board for record in load("a.txt", text)] == [Board.from_moves("h8 i7 a15", 15)]


def test_a_game_a_line_on_the_given_board(load):
    games = load("a.txt", "a1b2\n# a remark\nb2c3d4\n", board=Board(4, k=3))
    assert [(game.board.k, game.board.moves) for game in games] == [(3, (0, 5)), (3, (5, 10, 15))]


def test_pente_text(load):
    (record,) = load("a.txt", PENTE)
    assert record.board == Pente.from_moves("j10 k11 a19") and record.tags == {
        "PB": "André",
        "RE": "W+",
    }


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("a.psq", PSQ.replace("9,7", "8,8"), 3, "taken"),
        ("a.psq", PSQ.replace("9,7", "0,7"), 3, "off the"),
        ("a.psq", PSQ.replace("9,7", "nine,7"), 3, "expected a move"),
        ("a.psq", PSQ.replace("Freestyle", "Caro"), 8, "not freestyle"),
        ("a.psq", PSQ.replace("15x15", "30x30"), 1, "from 1 to 20"),
        ("a.psq", "", 1, "no game"),
        ("a.sgf", SGF.replace("[ig]", "[hh]"), 1, "move 2.*taken"),
        ("a.sgf", SGF.replace("W[ig]", "B[ig]"), 1, "move 2.*O's turn"),
        ("a.sgf", SGF.replace("[ig]", "[]"), 1, "move 2.*pass"),
        ("a.sgf", SGF.replace("GM[4]", "RU[9]"), 1, "not known"),
        ("a.sgf", SGF.replace("GM[4]", "RU[Caro]"), 1, "not freestyle"),
        ("a.sgf", SGF.replace(")", ""), 1, "damaged"),
        ("a.txt", "h8\n\nh8", 3, "taken"),
        ("a.txt", "h8 what", 1, "expected a move"),
        ("a.txt", PENTE.replace("A1", "I1"), 6, "expected a move"),
        ("a.txt", PENTE.replace('"Pente"', '"Keryo-Pente"'), 1, "not Pente"),
    ],
    ids=lambda value: str(value)[-12:],
)
def test_damage_is_named_with_file_and_line(load, name, text, line, cause):
    with pytest.raises(RecordError, match=f"{name}, line {line}: .*{cause}"):
        load(name, text)


def test_bad_games_can_be_skipped(load):
    skipped = []
    text = SGF + SGF.replace("[ig]", "[hh]") + SGF.replace(")", "") + SGF
    assert len(load("a.sgf", text, on_error=skipped.append)) == 2
    assert [(error.cause[:6], error.line) for error in skipped] == [("game 2", 6), ("game 3", 11)]


def test_variations_may_nest_deeply(load):
    (record,) = load("a.sgf", "(;SZ[15];B[hh]" + "(;" * 5000 + ";W[ig]" + ")" * 5001)
    assert record.board == Board.from_moves("h8 i7", 15)
