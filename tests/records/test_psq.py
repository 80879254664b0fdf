"""Players and results in Piskvork's format."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tictactoe import Board, RecordError, records
from tictactoe.records import Record

X_WINS = "".join(f"{x},1,0\n{x},2,0\n" for x in range(1, 5)) + "5,1,0\n"
ONE_MOVE, TWO_MOVES = "3,3,0\n", "3,3,0\n4,4,900\n"


def psq(moves, ending, began=0):
    return f"Piskvorky 15x15, 11:11, {began}\n{moves}{ending}\n"


@pytest.mark.parametrize("ending", ["", "-1", "0", "-1\n1,Freestyle", "-1\n2,Freestyle"])
@pytest.mark.parametrize(("began", "players"), [(0, ("a", "b")), (1, ("b", "a"))])
def test_only_the_header_says_who_had_black(load, ending, began, players):
    (record,) = load("a.psq", psq(X_WINS, f"a\nb\n{ending}", began))
    assert record.tags == {"PB": players[0], "PW": players[1], "RE": "B+"}


@pytest.mark.parametrize(
    ("moves", "ending", "result"),
    [
        (ONE_MOVE, "-1\n1,Freestyle", "B+"),
        (ONE_MOVE, "-1\n2,Freestyle", "B+"),
        (TWO_MOVES, "-1\n1,Fastgame", "W+"),
        (TWO_MOVES, "-1\n0,Freestyle", "0"),
        (TWO_MOVES, "15", "W+T"),
        (ONE_MOVE, "-2", "B+F"),
        (TWO_MOVES, "-1", None),
    ],
)
@pytest.mark.parametrize("names", ["", "a.exe\nb.exe\n"])
def test_without_a_line_the_side_to_move_lost(load, moves, names, ending, result):
    (record,) = load("a.psq", psq(moves, names + ending))
    assert record.tags.get("RE") == result and ("PB" in record.tags) == bool(names)


@pytest.mark.parametrize(("move", "result"), [("3,3,9", "W+"), ("0,0,9", None)])
def test_only_a_move_on_a_taken_cell_surely_lost(load, move, result):
    text = psq(f"{TWO_MOVES}{move}\n", "a\nb\n-1\n1,Freestyle")
    assert load("a.psq", text, drop_illegal_end=True)[0].tags.get("RE") == result


def test_stored_files_give_the_winners_colour_and_keep_odd_names(load):
    (record,) = load("a.psq", psq(ONE_MOVE, "homo-1\n7\n-1\n2,Freestyle\nColours: X,O"))
    assert record.tags == {"PB": "homo-1", "PW": "7", "RE": "W+"}
    (record,) = load("a.psq", psq(ONE_MOVE, "?\n?\n-1\n0,Freestyle\nColours: X,O"))
    assert record.tags == {}


@pytest.mark.parametrize("league", ["Caro", "Caro2", "StandardCaro", "RenjuLike"])
def test_other_leagues_are_refused(load, league):
    with pytest.raises(RecordError, match=f"{league}.*freestyle, exact or renju"):
        load("a.psq", psq(ONE_MOVE, f"a\nb\n-1\n1,{league}"))


@pytest.mark.parametrize(
    ("tags", "levels", "ending"),
    [
        ({}, "0:0", ["homo-1", "homo-2", "-1"]),
        ({"PB": "Ann", "PW": "b.exe"}, "0:12", ["homo-Ann", "b.exe", "-1"]),
        ({"RE": "B+T"}, "0:0", ["homo-1", "homo-2", "15", "1,Freestyle"]),
    ],
)
def test_piskvork_is_told_to_start_only_programs(tmp_path, tags, levels, ending):
    path = tmp_path / "a.psq"
    records.write(Record(Board.from_moves("c3", 15), tags), path)
    assert path.read_text().splitlines() == [f"Piskvorky 15x15, {levels}, 0", "3,3", *ending]


NAMES = st.sampled_from(["1", "15", "?", "3,4.exe", "homo-1", "Piskvorky 9x9", "Colours: X,O", "é"])
RESULTS = st.sampled_from(["B+", "W+", "0", "B+T", "W+T", "B+F", "W+R"])


@given(st.fixed_dictionaries({}, optional={"PB": NAMES, "PW": NAMES, "RE": RESULTS}))
def test_names_and_results_come_back(tmp_path_factory, tags):
    path = tmp_path_factory.getbasetemp() / "names.psq"
    record = Record(Board.from_moves("c3", 15), tags)
    records.write(record, path)
    assert records.read(path) == [record]
