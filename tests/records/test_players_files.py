"""The files of databases, servers and contests. All are written here, after their descriptions."""

from collections import Counter

import pytest

from tictactoe import Board, RecordError, records

TABLES = """<?xml version="1.0"?>
<database>
<rules>
<rule id="1" name="RIF" category="1"/><rule id="2" name="Gomoku - Swap2" category="2"/>
<rule id="3" name="Of our club" category="1"/><rule id="4" name="Caro" category="3"/>
</rules>
<players><player id="1" name="Иван" surname="A"/>
<player id="2" name="Bo" surname="B &amp; C"/></players>
<tournaments><tournament id="7" name="Open" year="2025" start="2025-08-01"/></tournaments>
"""
GAME = '<game id="1" tournament="7" round="3" rule="{}" black="1" white="2" bresult="{}">'
PLAYOK = """[Event "?"]
[Site "PlayOK"]
[Black "ann"]
[White "bo"]
[Result "{result}"]
[GameType "61,15"]

{moves} {result}
"""
CONTEST = "{[C5][甲][乙][先手胜][2026.01.02 10:00 北京][杯];B(H,8);W(G,9);B(I,8);W(H,10);B(J,8)}"


def database(*games):
    return f"{TABLES}<games>\n{''.join(games)}</games>\n</database>\n"


def game(moves="h8 h9 j10 g7 i9", rule=1, points="0"):
    return f"{GAME.format(rule, points)}<move>{moves}</move></game>\n"


def names(record):
    return " ".join(map(record.board.name, record.board.moves))


def test_renjunet_gives_the_moves_names_event_result_and_rule(load):
    (record,) = load("a.rif", database(game()))
    assert (names(record), record.board.rule) == ("h8 h7 j6 g9 i7", "renju")
    assert record.tags == {
        "PB": "Иван A",
        "PW": "Bo B & C",
        "RE": "W+",
        "EV": "Open",
        "DT": "2025-08-01",
        "RO": "3",
        "RU": "RIF",
        "id": "1",
    }


def test_not_all_of_renjunet_s_rules_are_renju(load):
    errors = []
    text = database(*(game(rule=rule, points="0.5") for rule in (2, 3, 4, 5)))
    games = load("a.rif", text, on_error=errors.append)
    assert [(each.board.rule, each.tags["RE"]) for each in games] == [
        ("exact", "0"),
        ("renju", "0"),
    ]
    assert [error.line for error in errors] == [13, 14]
    assert "Caro" in errors[0].cause and "rule=" in errors[1].cause


def test_a_database_is_known_by_its_content_and_names_its_own_encoding(load):
    text = database(game()).replace('"1.0"', '"1.0" encoding="windows-1251"')
    assert load("a.xml", text.encode("cp1251"))[0].tags["PB"] == "Иван A"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (database().replace("<database>", '<!DOCTYPE d [<!ENTITY a "b">]><database>'), "DTD"),
        (database(game()).replace("Open", "&a;"), "undefined entity"),
        (database(game())[:-20], "damaged"),
        (database(), "no game"),
        (database(game("h8 h8")), "move 2"),
        (database(game(points="2")), "bresult"),
        (database(game("a1 a3 b1 b3 c1 c3 d1 d3 e1", points="0")), "contradicts"),
    ],
    ids=lambda text: text[:9],
)
def test_a_bad_database_is_refused_by_its_cause(load, text, cause):
    with pytest.raises(RecordError, match=cause):
        load("a.rif", text)


@pytest.mark.parametrize(
    ("moves", "players", "result"),
    [
        ("1. c3 d5 2. f4 white 3. -- e6 4. g5 f7", ("ann", "bo"), "B+"),
        ("1. c3 d5 2. f4 black 3. e6 g5 4. f7", ("bo", "ann"), "W+"),
        ("1. c3 d5 2. f4 e6 3. g5 f7", ("ann", "bo"), "B+"),
    ],
)
def test_playok_s_tags_and_result_speak_of_the_seats(load, moves, players, result):
    (record,) = load("a.txt", PLAYOK.format(moves=moves, result="1-0"))
    assert (names(record), record.board.rule) == ("c13 d11 f12 e10 g11 f9", "exact")
    assert (record.tags["PB"], record.tags["PW"], record.tags["RE"]) == (*players, result)


def test_another_of_playok_s_games_is_refused(load):
    with pytest.raises(RecordError, match="GameType"):
        load("a.txt", PLAYOK.format(moves="1. f5 d6", result="1-0").replace("61,15", "51,8"))


def test_a_contest_s_record_needs_only_its_encoding(load):
    data = f"{CONTEST}\r\n{CONTEST}".encode("gb18030")
    first, second = load("a.txt", data, encoding="gb18030")
    assert names(first) == names(second) == "h8 g7 i8 h6 j8"
    assert first.tags == {
        "PB": "甲",
        "PW": "乙",
        "RE": "B+",
        "DT": "2026.01.02 10:00",
        "PC": "北京",
        "EV": "杯",
    }
    with pytest.raises(RecordError, match=r"encoding.*gb18030"):
        load("a.txt", data)


@pytest.mark.parametrize(("old", "new", "cause"), [("C5", "C6", "C5"), ("W(G", "B(G", "move 2")])
def test_a_bad_record_of_a_contest_is_refused_by_its_cause(load, old, new, cause):
    with pytest.raises(RecordError, match=cause):
        load("a.txt", CONTEST.replace(old, new))


def test_a_renju_server_names_its_rule_in_the_title(load):
    root = "GM[5]SW[NO]5A[ff][jj]GN[Ann-Bo(B) : RIF rule]RE[W+Resign]SZ[15]KM[5.5]"
    (record,) = load("a.sgf", f"(;{root}\n;B[hh];W[hi];B[jj];)\n---\n")
    assert (names(record), record.board.rule) == ("h8 h9 j10", "renju")
    assert (record.tags["RE"], record.tags["5A"]) == ("W+R", "ff,jj")


@pytest.mark.parametrize("root", ["GM[5]", "GM[1]KM[6.5]", "RU[Chinese]"])
def test_sgf_that_could_be_another_game_is_read_once_a_rule_is_given(load, root):
    text = f"(;{root}SZ[15];B[hh];W[gi])"
    with pytest.raises(RecordError, match="rule= or --rule"):
        load("a.sgf", text)
    assert names(*load("a.sgf", text, rule="renju")) == "h8 g9"


@pytest.mark.parametrize("passes", [";W[tt];B[tt]", ";W[];B[]", ";W[]"])
def test_a_game_may_end_in_passes_but_not_go_on_after_one(load, passes):
    (record,) = load("a.sgf", f"(;GM[4]SZ[15]RE[0];B[hh]{passes})")
    assert (names(record), record.tags["RE"]) == ("h8", "0")
    with pytest.raises(RecordError, match="pass"):
        load("a.sgf", f"(;GM[4]SZ[15];B[hh]{passes};B[aa])")


def test_on_20x20_tt_is_a_point(load):
    assert names(*load("a.sgf", "(;GM[4]SZ[20];B[tt])")) == "t20"


def test_moves_may_be_typed_in_full_width(load):
    text = "\uff28\uff18\uff0c\uff27\uff19\uff0c\uff29\uff18"
    assert (
        load("a.txt", text)[0].board
        == Board.from_moves(text, 15)
        == Board.from_moves("h8 g9 i8", 15)
    )


@pytest.mark.parametrize("league", ["Freestyle15_1", "Standard2"])
def test_a_psq_file_keeps_its_league(load, tmp_path, league):
    text = f"Piskvorky 15x15, 11:11, 0\n8,8,0\na.exe\nb.exe\n-1\n0,{league}\n"
    (record,) = load("a.psq", text)
    assert f"0,{league}" in records.to_bytes(record, ".psq").decode()


@pytest.mark.parametrize("text", ["sep=;\nh8;g9\nh7;g8", "```text\nh8 g9\nh7 g8\n```"])
def test_a_list_may_come_from_a_spreadsheet_or_a_chat(load, text):
    assert list(map(names, load("a.txt", text))) == ["h8 g9", "h7 g8"]


def test_any_blank_may_stand_round_a_number(load):
    assert names(*load("a.psq", "Piskvorky 15x15, 0:0, 0\n2\x1e,3,0\n")) == "b3"


def test_a_folder_gives_its_game_files_in_order_of_their_names(tmp_path):
    files = {
        "b.sgf": "(;GM[4]SZ[15];B[bb])",
        "a.txt": "a1\n\na2 a3",
        "c/d.rif": database(game("c1")),
        "README.txt": "Games of our club.",
        "photo.png": "",
        ".hidden.sgf": "(;",
    }
    (tmp_path / "c").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    left_out = Counter()
    games = records.read(tmp_path, on_left_out=lambda noun, count: left_out.update({noun: count}))
    assert list(map(names, games)) == ["a1", "a2 a3", "b2", "c15"]
    assert left_out == {"other file": 2}


def test_a_folder_s_errors_name_the_file(tmp_path):
    with pytest.raises(RecordError, match="no game file"):
        records.read(tmp_path)
    (tmp_path / "a.txt").write_text("h8 h8")
    with pytest.raises(RecordError) as raised:
        list(records.iterate(tmp_path))
    assert str(raised.value.path) == str(tmp_path / "a.txt")
