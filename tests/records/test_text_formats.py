"""Move lists, pente.org's text, and files that only look like them."""

import gzip

import pytest

from tictactoe import Board, RecordError, records
from tictactoe.records import Record
from tictactoe.variants import Pente, TerniLapilli

FORMATS = r"\.psq, SGF, move lists and pente\.org"


@pytest.mark.parametrize("text", ["9,9\n8,9\n4,4", "1,1, 2,2", "5 9 1", "5 9 1 2", "0,0 1,1"])
def test_numbers_are_not_offsets_without_a_sign_of_it(load, text):
    with pytest.raises(RecordError, match=r"from a corner|expected a move"):
        load("a.txt", text)


@pytest.mark.parametrize(
    "text", ["1,1, 2,2\n-1,0, 0,0", "# size=15 pairs=offsets\n1,1, 2,2", "1,1\n2,2\n\u22121,0"]
)
def test_signs_of_offsets(load, text):
    assert load("a.txt", text)[0].board.moves[:2] == Board.from_moves("i9 j10", 15).moves


@pytest.mark.parametrize(
    ("name", "text"), [("a.txt", "9,-9, 0,0"), ("a.txt", "t1 a1"), ("a.sgf", "(;B[ra])")]
)
def test_an_assumed_size_is_named(load, name, text):
    with pytest.raises(RecordError, match=r"15x15 was assumed.*--size or board="):
        load(name, text)
    assert load(name, text, board=Board(20))[0].board.rows == 20


def test_a_spreadsheets_cells(load):
    assert load("a.txt", '"0","-1","1","1"')[0].board == Board.from_moves("h7 i9", 15)
    with pytest.raises(RecordError, match="#REF!"):
        load("a.txt", "#REF!,0, 1,-1\n0,0, 1,-1")


def test_rows_from_the_bottom(load):
    (record,) = load("a.txt", "a1 C4", board=Board(4, 6), rows_from_bottom=True)
    assert record.board == Board.from_moves("a4 c1", 4, 6)
    (record,) = load("a.txt", "# game=terni\na1 b1 c1 a2 b3 c3 b3-b2", rows_from_bottom=True)
    assert record.board == TerniLapilli.from_moves("a3 b3 c3 a2 b1 c1 b1-b2")
    assert load("a.sgf", "(;B[aa])", rows_from_bottom=True)[0].board.moves == (0,)
    with pytest.raises(RecordError, match=r"'a16'.* off the"):
        load("a.txt", "a16", rows_from_bottom=True)


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("h8 i7 a15 resign", {"RE": "B+R"}),
        ("1. h8 i7 2. a15\n0-1", {"RE": "W+"}),
        ("h8\ni7\na15\n1-0", {"RE": "B+"}),
        ("1. h8\ni7 2. a15 *", {}),
    ],
)
def test_a_list_may_be_wrapped_and_end_in_a_result(load, text, tags):
    assert load("a.txt", text) == [Record(Board.from_moves("h8 i7 a15", 15), tags)]


def test_the_rest_of_a_game_is_no_new_game(load):
    with pytest.raises(RecordError, match=r"line 2: .*move number 7"):
        load("a.txt", "1. a1 a2 2. b1 b2\n7. c1 c2 8. d1 d2")
    assert len(load("a.txt", "1. a1 a2 a3\n2. b1 b2 b3\n3. 1. c1 c2 2. c3")) == 3


def test_tags_belong_to_the_games_below_them(load):
    games = load("a.txt", "# size=9\n# EV: Cup\n# PB: Ann\na1 a2\nb1 b2\n# PB: Bob\nc1 c2\n")
    assert [game.tags["EV"] + game.tags["PB"] for game in games] == ["CupAnn", "CupAnn", "CupBob"]
    assert games[0].tags is not games[1].tags


@pytest.mark.parametrize("top", ["# Rule: caro", "# size=15 game=caro", "# size=99"])
def test_each_game_under_a_bad_heading_is_reported(load, top):
    errors = []
    games = load("a.txt", f"{top}\na1 a2\nb1 b2\n# size=3\nb2\n", on_error=errors.append)
    assert len(games) == 1 and {2, 3} <= {error.line for error in errors}


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.txt", "j10 k11 k11{}"),
        ("a.sgf", "(;B[jj];W[kk];B[kk]{})"),
        ("a.psq", "Piskvorky 15x15, 0:0, 0\n10,10\n11,11\n0,0{}"),
        ("a.txt", '[Game "Pente"]\n1. K10 L9 2. L9{}'),
    ],
)
def test_a_game_can_be_had_up_to_its_illegal_last_move(load, name, template):
    with pytest.raises(RecordError, match="drop_illegal_end"):
        load(name, template.format(""))
    (record,) = load(name, template.format(""), drop_illegal_end=True)
    assert [record.board.name(move) for move in record.board.moves] == ["j10", "k11"]
    assert len(record.times) == 2 and record.tags["illegal"].startswith("move 3")
    more = {"a.txt": " A1", "a.sgf": ";W[aa]", "a.psq": "\n1,1"}[name]
    with pytest.raises(RecordError, match="move 3"):
        load(name, template.format(more), drop_illegal_end=True)


@pytest.mark.parametrize(
    "text",
    [
        '[Black "Ann"]\n[White "Bob"]\n\n1. k10 l10 2. a1 m10 3. n10 *',
        '[Round "4"]\n[Result "1-0"]\n1-0',
    ],
)
def test_tags_alone_do_not_make_pente(load, text):
    with pytest.raises(RecordError, match=f"not say what the game is.*{FORMATS}"):
        load("a.txt", text)


def test_unfinished_pente(load):
    (record,) = load("a.txt", '[Game "Pente"]\n[Result "?"]\n1. K10 J9 2. A1 ?')
    assert (len(record.board.moves), record.tags) == (3, {})


@pytest.mark.parametrize(
    ("rated", "third", "tournament"), [("Y", "K7", True), ("N", "K7", False), ("Y", "K9", False)]
)
def test_rated_games_keep_the_tournament_rule(load, rated, third, tournament):
    (record,) = load("a.txt", f'[Game "Pente"]\n[Rated "{rated}"]\n1. K10 J9 2. {third} *')
    assert record.board.tournament is tournament


@pytest.mark.parametrize(
    ("text", "cause"), [('[Rule "Keryo"]\n1. K10 *', "Keryo"), ('[Result "1-0"]\nK10 0-1', "0-1")]
)
def test_pente_in_doubt_is_refused(load, text, cause):
    with pytest.raises(RecordError, match=cause):
        load("a.txt", f'[Game "Pente"]\n{text}')


@pytest.mark.parametrize("tags", [{"Game ": "last"}, {"Rule  ": "Tournament"}, {"Rated": "Y"}])
def test_no_tag_changes_the_pente_that_is_written(tmp_path, tags):
    board = Pente.from_moves("j10 a1")
    records.write(Record(board, tags), tmp_path / "a.txt")
    assert records.read(tmp_path / "a.txt")[0].board == board


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.rec", b"Ann\nBob\n4,4,100\n5,5,20\n"),
        ("a.sav", b"15\n15\n2\n1 1\n2 2\n"),
        ("a.xml", b'<?xml version="1.0"?>\n<html/>'),
        ("a.txt", b'[Game "Gomoku"]\n[Site "Pente.org"]\n1. K10 L10 *'),
        ("a.lib", b"\xffRenLib\xff\x03\x00\x88\x00\x77\x00"),
        ("a.sgf", gzip.compress(b"(;B[aa])", mtime=0)),
        ("a.txt", b'{"moves": ["h8"]}'),
    ],
)
def test_foreign_formats_are_refused_with_ours(load, name, content):
    with pytest.raises(RecordError, match=FORMATS) as raised:
        load(name, content)
    assert raised.value.cause.isprintable() and "\\x" not in raised.value.cause
