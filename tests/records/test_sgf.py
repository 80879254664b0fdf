"""SGF of other games, under other rules, and with damage."""

import pytest

from tictactoe import Board, RecordError, records
from tictactoe._files import reading
from tictactoe.records import Record


@pytest.mark.parametrize(
    ("root", "game"),
    [
        ("GM[1]RE[B+12]", "Go"),
        ("GM[1]HA[4]", "Go"),
        ("GM[2]", "Othello"),
        ("GM[11]", "Hex"),
        ("EV[hex.mc.3]", "Hex"),
        ("GM[Reversi]", "'Reversi'"),
    ],
)
def test_other_games_are_refused_by_name(load, root, game):
    with pytest.raises(RecordError, match=f"the game is {game}"):
        load("a.sgf", f"(;{root}SZ[19];B[dd];W[pp])")


@pytest.mark.parametrize(
    "root", ["GM[1]", "GM[1]KM[0.0]", "GM[40]", "GM[4]KM[6.5]", "RU[Free-style]", "RU[无禁手]"]
)
def test_gomoku_as_its_programs_label_it(load, root):
    assert load("a.sgf", f"(;{root};B[hh])")[0].board == Board.from_moves("h8", 15)


@pytest.mark.parametrize("rule", ["有禁手", "连珠", "連珠", "Рэндзю", "렌주", "RIF"])
@pytest.mark.parametrize("layout", ["(;GM[4]{};B[hh])", "(;GM[4];{};B[hh])", "(;GM[4];B[hh]{})"])
def test_renju_in_any_language_and_node(load, rule, layout):
    assert load("a.sgf", layout.format(f"RU[{rule}]"))[0].board.rule == "renju"


@pytest.mark.parametrize("rule", ["House rules", "8", "???"])
def test_an_unknown_rule_is_refused(load, rule):
    with pytest.raises(RecordError, match="not known"):
        load("a.sgf", f"(;GM[4]RU[{rule}];B[hh])")


def test_later_nodes_describe_the_game_too(load, tmp_path):
    (record,) = load("a.sgf", "(;GM[4];SZ[9]PB[Ann]RU[Swap2];B[aa];RE[B+R])")
    assert (record.board.rows, record.tags) == (9, {"PB": "Ann", "RU": "Swap2", "RE": "B+R"})
    records.write(record, tmp_path / "b.sgf")
    assert "RU[Swap2]" in (tmp_path / "b.sgf").read_text()


@pytest.mark.parametrize("nodes", [";QPR[aa,bb,cc];QSLW[dd]", "QPR[aa,bb,cc]", ";NEW[aa][bb]"])
def test_stones_in_an_unknown_property_do_not_vanish(load, nodes):
    with pytest.raises(RecordError, match="seems to place stones"):
        load("a.sgf", f"(;GM[4]{nodes};B[ee])")


@pytest.mark.parametrize(
    ("stated", "word", "result"),
    [("", "resign", "B+R"), ("RE[B]", "Resign", "B+R"), ("", "timeout", "B+T")],
)
def test_a_game_that_is_given_up(load, stated, word, result):
    (record,) = load("a.sgf", f"(;{stated};B[aa];W[bb];B[cc];W[{word}])")
    assert (len(record.board.moves), len(record.times), record.tags) == (3, 3, {"RE": result})


def test_the_winner_cannot_have_resigned(load):
    with pytest.raises(RecordError, match="contradicts"):
        load("a.sgf", "(;RE[W+R];B[aa];W[resign])")


def test_lists_stay_lists(load, tmp_path):
    games = load("a.sgf", "(;GM[4]SQ[aa][bb:cc]LB[dd:one, two][ee:3];B[aa])")
    records.write(games, tmp_path / "b.sgf")
    text = (tmp_path / "b.sgf").read_text()
    assert "SQ[aa][bb:cc]" in text and "LB[dd:one, two][ee:3]" in text
    assert records.read(tmp_path / "b.sgf") == games


@pytest.mark.parametrize(
    ("declared", "actual", "name"),
    [("gb2312", "gbk", "朱镕"), ("gb2312", "gb18030", "刘䶮𠮷"), ("Shift_JIS", "cp932", "髙橋")],
)
def test_a_code_page_includes_its_extension(load, declared, actual, name):
    assert load("a.sgf", f"(;CA[{declared}]PB[{name}])".encode(actual))[0].tags == {"PB": name}


@pytest.mark.parametrize("cut", [";B[aa]", ";B[a", ";B", ";B[aa]C[good", ";B[aa]#", ";B[aa]("])
@pytest.mark.parametrize("root", ["GM[4]", "PB[Ann (3k)]SZ[15]"])
def test_games_after_a_cut_one_are_read(load, cut, root):
    errors = []
    games = load("a.sgf", f"(;GM[4]{cut}\n" + f"(;{root};W[cc])\n" * 5, on_error=errors.append)
    assert [game.board.moves for game in games] == [(32,)] * 5
    assert {error.line for error in errors} == {1}


def test_what_may_be_a_game_or_a_variation_is_reported(load):
    errors = []
    assert load("a.sgf", "(;B[aa]\n" + "(;B[cc](;W[dd]))\n" * 3, on_error=errors.append) == []
    assert [error.line for error in errors if "may be a game" in error.cause] == [2, 3, 4]


def test_games_without_their_start_are_reported(load):
    errors = []
    assert len(load("a.sgf", "(;B[aa])\n;B[bb])\n(SZ[9])\n(;B[cc])", on_error=errors.append)) == 2
    assert [error.line for error in errors] == [2, 3]


@pytest.mark.parametrize("comment", ["(;B[aa];W[bb])", "See (;FF[4"])
def test_a_comment_may_quote_sgf(tmp_path, load, comment):
    record = Record(Board.from_moves("a1"), comments=[comment])
    records.write(record, tmp_path / "a.sgf")
    assert records.read(tmp_path / "a.sgf") == [record]
    assert load("b.sgf", r"(;;B[aa]C[(;B[aa\])])")[0].comments == ["(;B[aa])"]


@pytest.mark.parametrize("chunk_bytes", [4, 30, 1000])
def test_where_the_chunks_end_makes_no_difference(load, monkeypatch, chunk_bytes):
    long_text = "é\\]\r\n(" * 900
    text = f"(;PB[Zoë]{' ' * 3000};B[aa]C[{long_text}]\r\n;W[bb])\r\n(;B[aa];W[aa])\r\n" * 3
    expected, errors = [], []
    games = load("a.sgf", text, on_error=expected.append)
    monkeypatch.setattr(reading, "CHUNK_BYTES", chunk_bytes)
    assert load("a.sgf", text, on_error=errors.append) == games
    assert [game.comments[0] for game in games] == ["é]\n(" * 900] * 3
    assert [error.line for error in errors] == [each.line for each in expected] == [903, 1806, 2709]


def test_each_game_is_decoded_by_its_own_charset(load):
    games = [("cp1251", "Иван"), ("Shift_JIS", "表"), ("", "Zoë"), ("Big5", "許功蓋")]
    data = b"".join(
        f"(;{f'CA[{charset}]' if charset else ''}PB[{name}](;B[aa]C[{name}])(;B[bb]))".encode(
            charset or "utf-8"
        )
        for charset, name in games
    )
    read = [(game.tags["PB"], *game.comments) for game in load("a.sgf", data)]
    assert read == [(name, name) for _, name in games]


@pytest.mark.parametrize(
    ("data", "encoding", "name"),
    [
        ("(;CA[cp1251]PB[Иван])".encode("utf-8-sig"), None, "Иван"),
        ("(;CA[cp1251]PB[Иван])".encode("koi8-r"), "koi8-r", "Иван"),
        ("(;CA[UTF-16]PB[Иван])".encode(), None, "Иван"),
        ("(;CA[nonsense]PB[Иван])".encode(), None, "Иван"),
        (b"(;PB[Zo\xeb])", None, "Zo\ufffd"),
    ],
)
def test_what_comes_before_the_charset(load, data, encoding, name):
    assert load("a.sgf", data, encoding=encoding)[0].tags == {"PB": name}


def test_property_names_in_small_letters(load):
    (record,) = load("a.sgf", "(;sz[9]PlayerBlack[ann];b[aa]c[so];w [bb])")
    assert (record.board, record.tags) == (Board.from_moves("a1 b2", 9), {"PB": "ann"})
    assert record.comments == ["so", ""]
