"""Game files under the exact rule and renju."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tictactoe import Board, InvalidBoardError, O, RecordError, X, records
from tictactoe.records import Record
from tictactoe.variants import Pente

SUFFIXES = [".psq", ".sgf", ".txt"]
RULES = ["freestyle", "exact", "renju"]
# In each, X's last move is forbidden.
FOULS = {
    "double three": "g8 a1 h8 a3 i7 a5 i6 a7 i8",
    "double four": "c8 a1 e8 a3 g8 a5 i8 a7 f8",
    "overline": "c8 a1 d8 a3 e8 a5 g8 a7 h8 a9 f8",
}
AFTER_SIX = f"{FOULS['overline']} a11"


def text(suffix, moves, rule=None, result=None):
    """The game as another program would write it."""
    points = [Board(15).coords(name) for name in moves.split()]
    if suffix == ".psq":
        lines = ["Piskvorky 15x15, 11:11, 0", *(f"{x + 1},{y + 1},10" for y, x in points)]
        digit = 0 if result == "0" else 1
        return "\n".join([*lines, "a.zip", "b.zip", "-1", f"{digit},{rule}" if rule else ""])
    if suffix == ".sgf":
        nodes = [f";{'BW'[i % 2]}[{chr(97 + x)}{chr(97 + y)}]" for i, (y, x) in enumerate(points)]
        root = (f"RU[{rule}]" if rule else "") + (f"RE[{result}]" if result else "")
        return f"(;GM[4]SZ[15]{root}{''.join(nodes)})"
    score = {"0": " 1/2-1/2", "W+": " 0-1", "B+": " 1-0"}.get(result, "")
    return (f"# Rule: {rule}\n" if rule else "") + moves + score


NAMES = {
    "freestyle": "0|Free|Freestyle15|Gomoku (freestyle)|Freestyle Swap2|无禁手|자유룰",
    "exact": "1|Standard|standard gomoku|Standard2|exact|Exactly five|exact5|Standard, Swap2|标准"
    "|basicruleSTANDARDkomi0",
    "renju": "4|Renju|RENJU rules|Renju 15x15|Standard Renju|Renju (RIF)|Soosyrv-8|Taraguchi-10"
    "|五子棋（有禁手）|basicruleRENJUvcnruleNOVCfirstpasswin0maxmoves0komi0",
}


@pytest.mark.parametrize(
    ("name", "rule"), [(name, rule) for rule in NAMES for name in NAMES[rule].split("|")]
)
def test_the_names_of_a_rule(load, name, rule):
    for suffix in SUFFIXES[name.isdigit() :]:  # A league is never a number.
        (record,) = load("a" + suffix, text(suffix, "h8 h7", name))
        assert record.board == Board.from_moves("h8 h7", 15, rule=rule)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    "name",
    [
        "not renju",
        "Free renju",
        "non-standard",
        "exactly 6",
        "禁手なし",
        "basicruleRENJUvcnruleNOVCfirstpasswin1",
    ],
)
def test_a_name_that_only_resembles_a_rule_must_be_told(load, suffix, name):
    with pytest.raises(RecordError, match=r"not known.*--rule"):
        load("a" + suffix, text(suffix, "h8", name))
    assert load("a" + suffix, text(suffix, "h8", name), rule="exact")[0].board.rule == "exact"


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("name", [None, "Gomoku", "Swap2"])
@pytest.mark.parametrize("rule", RULES)
def test_a_file_that_does_not_say_is_told(load, tmp_path, suffix, name, rule):
    path, expected = "a" + suffix, Board.from_moves("h8", 15, rule=rule)
    assert load(path, text(suffix, "h8", name))[0].board.rule == "freestyle"
    for options in ({"rule": rule}, {"board": Board(15, rule=rule)}):
        assert records.read(tmp_path / path, **options)[0].board == expected
        assert next(records.iterate(tmp_path / path, **options)).board == expected


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_overrules_the_board_but_not_the_argument(load, suffix):
    content = text(suffix, "h8", "Standard")
    assert load("a" + suffix, content, board=Board(15, rule="renju"))[0].board.rule == "exact"
    for rule in ("freestyle", "renju"):
        with pytest.raises(RecordError, match=rf"'Standard' \(exact\), but {rule} was asked for"):
            load("a" + suffix, content, rule=rule)


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.sgf", "(;GM[4]RU[1];B[hh]RU[4])", {}, "line 1 says '1'"),
        ("a.sgf", "(;GM[Renju]RU[0];B[hh])", {}, "says 'Renju'"),
        ("a.sgf", "(;GM[4]RU[-1];B[hh])", {}, "not known"),
        ("a.sgf", "(;GM[4]RU[Caro];B[hh])", {"rule": "exact"}, r"\(caro\)"),
        ("a.sgf", "(;GM[4]RU[4]XK[4];B[hh])", {}, "renju"),
        ("a.psq", "Piskvorky 4x4, 0:0, 0\n-1\n0,Renju", {}, "line 1: renju is five in a row"),
        ("a.txt", "# size=4 rule=renju\na1", {}, "line 2: renju is five in a row"),
        ("a.txt", "# size=9 rule=\na1", {}, "rule= must be"),
        ("a.txt", "# size=9 rule=house\na1", {}, "not known"),
        ("a.txt", "# size=9 game=renju rule=exact\na1", {}, "says 'exact'"),
        ("a.txt", "# size=9 rule=exact\n# rule=renju\na1", {}, "says 'exact'"),
        ("a.txt", "# Game: renju\n# Rule: freestyle\na1", {}, "says 'renju'"),
        ("a.txt", "# game=terni\n# rule=renju\na1", {}, "renju is no rule of"),
        ("a.txt", "# game=terni\na1", {"rule": "exact"}, "but exact was asked for"),
        ("a.txt", '[Game "Pente"]\n1. K10', {"rule": "renju"}, "Pente, but renju was asked for"),
    ],
)
def test_a_rule_that_cannot_hold_is_refused(load, name, content, options, cause):
    with pytest.raises(RecordError, match=cause):
        load(name, content, **options)


@pytest.mark.parametrize("read", [records.read, records.iterate])
def test_bad_arguments_are_refused_before_the_file_is_opened(read):
    with pytest.raises(TypeError, match="rule must be a string"):
        read("missing.txt", rule=4)
    with pytest.raises(InvalidBoardError, match="rule must be"):
        read("missing.txt", rule="Renju")
    for board in (Board(15, rule="exact"), Pente()):
        with pytest.raises(InvalidBoardError, match="contradicts board="):
            read("missing.txt", board=board, rule="renju")


@pytest.mark.parametrize(
    ("content", "rules"),
    [
        ("# rule=renju size=9\na1 a2\n# size=9\na1 a2", "renju freestyle"),
        ("# size=9 game=Standard\na1 a2", "exact"),
        ("# rule=renju\na1 a2\nb1 b2\n# Rule: gomoku\nc1 c2", "renju renju freestyle"),
        ("a1 a2\n# Rules: exact\n# size=9\nb1 b2", "freestyle exact"),
        ("# Rule: renju\n# Game: Ann against Bob\na1\na2", "renju"),
        ("a1 a2\n# Rule: renju", "renju"),
        ("# Game: 1\na1 a2\n# Game: 4\na1 a2", "freestyle freestyle"),
        ("# size=15x15\n# RU: Renju\na1 a2", "freestyle"),  # So a freestyle game's tag is stored.
    ],
)
def test_which_games_of_a_move_list_a_rule_holds_for(load, content, rules):
    assert [record.board.rule for record in load("a.txt", content)] == rules.split()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_under_the_exact_rule_a_game_goes_on_after_six(load, suffix):
    (record,) = load("a" + suffix, text(suffix, AFTER_SIX, "Standard"))
    assert record.board == Board.from_moves(AFTER_SIX, 15, rule="exact")
    with pytest.raises(RecordError, match=r"the game is over.*--rule exact"):
        load("a" + suffix, text(suffix, AFTER_SIX))


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("result", [None, "W+"])
@pytest.mark.parametrize("foul", FOULS)
def test_a_forbidden_last_move_loses(load, tmp_path, suffix, result, foul):
    (record,) = load("a" + suffix, text(suffix, FOULS[foul], "Renju", result))
    assert record.board == Board.from_moves(FOULS[foul].split()[:-1], 15, rule="renju")
    assert record.tags["RE"] == "W+" and foul in record.tags["illegal"]
    assert len(record.times) == len(record.comments) == len(record.board.moves)
    for other in SUFFIXES:
        records.write(record, tmp_path / f"b{other}")
        (again,) = records.read(tmp_path / f"b{other}")
        assert (again.board, again.tags["RE"]) == (record.board, "W+")


def test_a_file_keeps_its_own_reason_for_a_forbidden_move(load):
    (record,) = load("a.sgf", text(".sgf", FOULS["overline"], "Renju", "W+Violation"))
    assert record.tags["RE"] == "W+Violation"


@pytest.mark.parametrize(
    ("suffix", "result"), [(".psq", "0"), (".sgf", "0"), (".sgf", "B+"), (".txt", "B+")]
)
def test_a_forbidden_last_move_under_another_result_is_refused(load, suffix, result):
    content = text(suffix, FOULS["overline"], "Renju", result)
    with pytest.raises(RecordError, match="so O has won, but the result is"):
        load("a" + suffix, content)
    assert load("a" + suffix, content, drop_illegal_end=True)[0].tags["RE"] == result


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    ("moves", "cause"), [(AFTER_SIX, "move 11.*renju forbids X an overline"), ("h8 h7 h7", "taken")]
)
def test_any_other_illegal_move_is_still_damage(load, suffix, moves, cause):
    with pytest.raises(RecordError, match=cause):
        load("a" + suffix, text(suffix, moves, "Renju"))


@pytest.mark.parametrize(("stated", "result"), [(None, "W+"), ("0", "0")])
def test_gomocup_stops_a_game_of_renju_without_a_line(load, stated, result):
    (record,) = load("a.psq", text(".psq", "h8 h7", "Renju", stated))
    assert record.board.turn is X and record.tags == {"PB": "a.zip", "PW": "b.zip", "RE": result}


@given(
    rule=st.sampled_from(RULES),
    suffix=st.sampled_from(SUFFIXES),
    rng=st.randoms(use_true_random=False),
    plies=st.integers(0, 49),
    result=st.sampled_from([None, "B+", "W+", "0", "W+F", "B+T"]),
    event=st.sampled_from([None, "Standard1", "Renju2", "Freestyle1"]),
)
def test_what_is_written_reads_back(tmp_path_factory, rule, suffix, rng, plies, result, event):
    board = Board(7, rule=rule)
    while len(board.moves) < plies and not board.is_over:
        board.push(rng.choice(board.legal_moves()))
    if board.is_over:
        result = {X: "B+", O: "W+", None: "0"}[board.winner]
    tags = {name: value for name, value in {"RE": result, "EV": event}.items() if value}
    path = tmp_path_factory.getbasetemp() / f"rule{suffix}"
    records.write(Record(board, tags), path)
    (again,) = records.read(path)
    assert (again.board, again.board.moves, again.tags.get("RE")) == (board, board.moves, result)


@pytest.mark.parametrize(
    "board",
    [
        Board.from_string("XXX.X/OO.../O.... k=4 rule=exact"),
        Board.from_moves("a1", 3, 9, turn=O, rule="renju"),
    ],
)
def test_sgf_holds_any_board(tmp_path, board):
    records.write(board, tmp_path / "a.sgf")
    assert records.read(tmp_path / "a.sgf")[0].board == board


@pytest.mark.parametrize(
    ("rule", "tag", "written"),
    [
        ("renju", "Yamaguchi", "RU[Yamaguchi]"),
        ("exact", "Standard Swap2", "RU[Standard Swap2]"),
        ("exact", "Swap2", "RU[Standard]"),
        ("exact", "Renju", "RU[Standard]"),
        ("renju", "Renju", "RU[Renju]"),
        ("freestyle", "Renju", "XT[RU:Renju]"),
    ],
)
def test_the_tag_ru_is_kept_and_never_changes_the_rule(tmp_path, rule, tag, written):
    record = Record(Board(15, rule=rule), {"RU": tag})
    records.write(record, tmp_path / "a.sgf")
    assert written in (tmp_path / "a.sgf").read_text()
    assert records.read(tmp_path / "a.sgf") == [record]
