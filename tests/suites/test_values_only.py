"""Cases that have only their value, version 2 of a suite's file, and moves judged by solving."""

import hashlib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
import stored_rows
from reference import sign
from sampling import first_legal

from tictactoe import Board, IllegalMoveError, RecordError, solve, suites
from tictactoe.suites import Case

SAMPLES = Path(__file__).parents[1] / "samples"
FULL = suites.generate(Board(5, k=4), 12, seed=1, difficulty="easy")
BARE = [Case(case.board, case.value) for case in FULL]
WON = Case(Board.from_string("XX./OO./XO."), 1)
# X wins, but after a move in the corner no short search tells who does.
OPEN = Case(Board.from_moves("h8 a1 h9 a15", 15), 1)
VERSION_2 = [
    Case(WON.board, 1, 1, {2: 1, 5: 0, 8: -2}, "small"),
    Case(WON.board, 1, 1, None, 'the "long" ones, ２'),
    Case(Board.from_moves("c4 a1 d4 a3 e3 a5 e2 a7", 7, rule="renju"), 1, part="small"),
    Case(Board.from_string("XXX/OO./..."), -1, 0, {}),
]


def read(text, tmp_path):
    (tmp_path / "suite.tsv").write_text(text, "utf-8")
    return suites.read(tmp_path / "suite.tsv")


def test_the_stored_sample_of_version_2():
    path = SAMPLES / "suite-2.tsv"
    assert suites.read(path) == VERSION_2
    assert suites.checksum(VERSION_2) == hashlib.sha256(path.read_bytes()).hexdigest()


def test_a_suite_that_needs_no_more_is_written_as_version_1():
    path = SAMPLES / "suite-1.tsv"
    assert suites.to_bytes(suites.read(path)) == path.read_bytes().partition(b"\n")[2]


@pytest.mark.parametrize(
    "text",
    [
        "k,grid,value\n3,XX./OO./XO.,1\n",
        "Value;Grid;K;Plies\n+1;XX./OO./XO.;3;\n",
        "k\tgrid\tvalue\tplies\tmoves\n3\tXX./OO./XO.\t1\t\t\n",
        "k\tgrid\tvalue\tplies\tmoves\tpart\n3\tXX./OO./XO.\t1\t\u2212\t-\n",
    ],
)
def test_ways_to_write_a_value_alone(text, tmp_path):
    assert read(text, tmp_path) == [WON]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("XX./OO./XO.\t1", "ends before its plies"),
        ("XX./OO./XO.\t1\t1", "3 legal cells"),
        ("XX./OO./XO.\t1\t-\t2:1 5:0 8:-2", "contradict the moves"),
        ("XX./OO./XO.\t2\t-\t-", "1, 0 or -1"),
        ("XX./OO./XO.\t0\t-\t-", "X wins at once"),
        ("XX./OO./XO.\t1\t2\t-", "odd for a win"),
        ("XX./OO./XO.\t1\t5\t-", "from 1 to 3"),
        ("XXX/OO./...\t1\t-\t-", "which is over"),
        (f"XX./OO./XO.\t1\t-\t-\t{'a' * 201}", "200 printable"),
    ],
)
def test_a_row_that_contradicts_itself_or_was_cut(cells, cause, tmp_path):
    with pytest.raises(RecordError, match=f"line 2: .*{cause}"):
        read(f"k\tgrid\tvalue\tplies\tmoves\tpart\n3\t{cells}\n", tmp_path)


@pytest.mark.parametrize("part", ["", " a", "a\tb", "a\n", 3])
def test_a_part_that_could_not_be_read_back_is_refused(part):
    with pytest.raises((TypeError, ValueError), match="part"):
        suites.to_bytes([Case(WON.board, 1, part=part)])


def test_solving_gives_each_move_the_value_that_is_listed():
    for full, bare in zip(FULL, BARE, strict=True):
        for move, score in full.moves.items():
            assert bare.value_of(move) == full.value_of(move, nodes=0) == sign(score)
    assert BARE[0].best_moves is None
    with pytest.raises(IllegalMoveError):
        WON.value_of("a1")


def test_a_player_gets_the_same_marks_without_the_moves():
    seen, listed = [], suites.grade(first_legal, FULL)
    with ProcessPoolExecutor(1) as executor:
        remote = suites.grade(first_legal, BARE, executor=executor)
    here = suites.grade(first_legal, BARE, progress=seen.append)
    expected = [answer.move_value for answer in listed.answers]
    for answers in remote.answers, here.answers, seen:
        assert [answer.move_value for answer in answers] == expected
    assert 0 < here.optimal == listed.optimal == 12 - len(here.mistakes) < 12


def test_a_solvers_move_is_judged_but_not_its_plies():
    def answer(**fields):
        return suites.grade_solver(lambda board: fields, [WON]).answers[0]

    assert answer(value=1, move="c1", plies=7).is_correct
    assert answer(value=0, move="c1").reason == "said a draw, but it is won"
    wrong = answer(value=1, move="c2")
    assert wrong.wrong == ("move",)
    assert wrong.reason == "said a win and played c2, which draws, but it is won"


def test_a_move_that_cannot_be_solved_is_neither_right_nor_wrong():
    report = suites.grade(lambda board: "o15", [OPEN], judge_nodes=100)
    assert (report.optimal, report.mistakes, report.unjudged) == (0, [], [report.answers[0]])
    assert report.answers[0].reason == "o15 was not judged"
    report = suites.grade_solver(lambda _: {"value": 1, "move": "o15"}, [OPEN], judge_nodes=100)
    assert (report.correct, report.notes()) == (1, ["1 move took too long to judge"])
    assert report.table()[1][report.table()[0].index("moves")] == "-"


def test_a_checkpoint_keeps_the_verdicts(tmp_path, monkeypatch):
    path = tmp_path / "kept"
    first = suites.grade_solver(solve, [WON], checkpoint=path)
    monkeypatch.setattr(Case, "value_of", lambda *_, **__: pytest.fail("solved again"))
    assert suites.grade_solver(solve, [WON], checkpoint=path) == first
    assert first.answers[0].move_value == 1
    (key,) = (key for key in stored_rows.rows(path) if "verdict" in key)
    stored_rows.put(path, key.strip('"'), 2)
    with pytest.raises(RecordError, match="damaged"):
        suites.grade_solver(solve, [WON], checkpoint=path)
