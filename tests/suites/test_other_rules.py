"""Suites and training data under the exact rule and renju, beside the plain models."""

import collections
import io
import itertools
import pickle
import random
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from reference import best, model_of, sign
from sampling import after, crowded, first_legal

import tictactoe as ttt
from tictactoe import Board, O, RecordError, suites
from tictactoe._kernel.enumerate.difficulty import measure
from tictactoe.suites._case import from_scores
from tictactoe.suites._difficulty import reference_search
from tictactoe.suites._endgames import Endgames
from tictactoe.suites._program import question

SAMPLES = Path(__file__).parents[1] / "samples"
RULES = ["exact", "renju"]
# One grid under each of the three rules. X's move on cell 3, d1, makes six in a row.
pytestmark = pytest.mark.filterwarnings("ignore:.*the old file is kept")

CASES = suites.read(SAMPLES / "suite-rules-1.tsv")
DOUBLE_THREE = Board.from_moves("b4 a1 c4 a7 d3 g7 d2 g1", 7, rule="renju")  # On d4.
OVERLINE = Board.from_string("XXXXX./....../O.O.../....O./.O..../...O.. k=4 turn=X", rule="exact")
# O's h1 leaves X no legal move.
BEFORE_STALEMATE = Board.from_string("XXX.XXX./ k=5 rule=renju turn=O")


def can_be_reached(start, end):
    rng = random.Random(1)
    for _ in range(20):
        board = start.copy()
        while moves := [move for move in board.legal_moves() if end[move] is board.turn]:
            board.push(rng.choice(moves))
        if board == end:
            return True
    return False


def assert_yardstick_agrees(board, score):
    cells = (board.to_numpy() * int(board.turn)).tobytes()
    game = {"rules": board._rules, "o_moves": board.turn is O}
    for plies, bold, sharp in itertools.product([2, 3, 4, 30], [False, True], [False, True]):
        options = {"plies": plies, "bold": bold, "sharp": sharp}
        value, _ = measure(cells, board.cols, board.k, 20_000, **options, **game)
        assert value == (sign(score) if abs(score) <= plies else 0), (board, options)


@pytest.mark.parametrize("rule", RULES)
def test_the_yardstick_agrees_with_the_solver_whatever_its_options(rule):
    rng, values = random.Random(1), collections.Counter()
    for _ in range(250):
        board = crowded(rule, rng.randint(2, 9), rng)
        solution = ttt.solve(board, distance=True)
        assert_yardstick_agrees(board, solution.value * solution.plies)
        values[solution.value] += 1
    assert min(values[value] for value in (1, 0, -1)) >= 3


@pytest.mark.parametrize(
    "start",
    [
        Board(1, 7, 2, rule="exact"),
        Board(2, 3, 1, rule="exact"),
        Board.from_string("XX....X/ k=3 turn=O", rule="exact"),
        Board.from_string("XX..XX./OOO..OO k=5 turn=O", rule="renju"),
        BEFORE_STALEMATE,
    ],
    ids=Board.to_string,
)
def test_every_position_is_as_in_the_model(start):
    arrays, known = suites.training_arrays(start), {}
    model_of(start).scores(known)
    boards = list(suites.positions(start))
    assert {board.rule for board in boards} == {start.rule}
    unfinished = {tuple(board.to_numpy().ravel()) for board in boards if not board.winner}
    assert unfinished == set(known)
    for row, board in enumerate(boards):
        case = from_scores(board, known.get(tuple(board.to_numpy().ravel()), {}))
        assert (arrays.value[row], arrays.plies[row]) == (case.value, case.plies), board
        assert np.flatnonzero(arrays.best_moves[row]).tolist() == case.best_moves, board
        if case.moves:
            assert_yardstick_agrees(board, best(case.moves))


def test_the_yardsticks_counts_never_change():
    stored = [case.board for case in suites.read(SAMPLES / "generate-renju-1.tsv")]
    counts = [reference_search(board, 10**6)[1] for board in [Board(3, 4, rule="exact"), *stored]]
    assert counts == [59, 1165, 1325, 1949, 954, 610, 803]
    # No run can be too long here, so it is the same game.
    assert reference_search(Board(rule="exact"), 10**6) == reference_search(Board(), 10**6)
    with pytest.raises(ValueError, match="another board"):
        measure(bytes(9), 3, 3, 9, rules=Board(4, rule="exact")._rules)


@pytest.mark.parametrize("difficulty", [None, "easy"])
@pytest.mark.parametrize(
    "start",
    [Board(5, k=4, rule="exact"), Board(7, rule="renju"), OVERLINE, DOUBLE_THREE],
    ids=["exact", "renju", "overline", "forbidden"],
)
def test_cases_keep_the_rule_and_are_solved_under_it(start, difficulty, tmp_path):
    cases = suites.generate(start, 9, seed=1, difficulty=difficulty)
    assert all(can_be_reached(start, case.board) for case in cases)
    small = sorted(cases, key=lambda case: case.board._empties())[:3]
    for case in small:
        if case.board._empties() <= 8:
            assert case.moves == model_of(case.board).scores(), case.board
    for case in cases:
        assert reference_search(case.board, 10**6)[0] == case.value
        assert case.value or case.plies == case.board._empties()
        assert difficulty in (None, case.difficulty)
    assert not difficulty or sorted(case.value for case in cases) == sorted([-1, 0, 1] * 3)
    suites.write(cases, tmp_path / "suite.tsv")
    assert suites.read(tmp_path / "suite.tsv") == cases
    assert suites.grade_solver(lambda board: ttt.solve(board, distance=True), cases).correct == 9


def test_a_position_that_only_a_forbidden_move_leads_to_is_no_case():
    start = Board.from_string("X.X.X.X./........ k=5 rule=renju turn=X")
    endgames, crosses, nought = Endgames(start, 0, random.Random(1)), 0b1010101, 1 << 9
    assert endgames.can_be_played([crosses | 1 << 1, nought])
    assert not endgames.can_be_played([crosses | 1 << 3, nought])  # A double four.


def test_a_board_with_few_positions_leaves_out_the_stalemate():
    cases = suites.generate(BEFORE_STALEMATE, 2, seed=1)
    assert {case.board.key() for case in cases} == {
        BEFORE_STALEMATE.key(),
        after(BEFORE_STALEMATE, 3).key(),
    }
    with pytest.raises(ValueError, match="only 2 such"):
        suites.generate(BEFORE_STALEMATE, 3, seed=1)


def test_workers_make_the_same_suite():
    with ProcessPoolExecutor(2) as pool:
        spread = suites.generate(DOUBLE_THREE, 6, seed=1, difficulty="easy", executor=pool)
    assert spread == suites.generate(DOUBLE_THREE, 6, seed=1, difficulty="easy")


def test_the_stored_suite_has_a_case_of_each_rule(tmp_path):
    assert [case.board.rule for case in CASES] == ["freestyle", *RULES]
    assert [case.moves for case in CASES] == [model_of(case.board).scores() for case in CASES]
    assert [(case.plies, len(case.moves)) for case in CASES] == [(1, 4), (4, 4), (4, 3)]
    suites.write(CASES, tmp_path / "suite.tsv")
    assert (tmp_path / "suite.tsv").read_bytes() == (SAMPLES / "suite-rules-1.tsv").read_bytes()


def read_row(tmp_path, rule, option="", moves="6:-2 9:0 13:-2", heading="Rule"):
    path = tmp_path / "suite.csv"
    row = f"{rule},5,XXX.XX./OO.OOX. turn=X {option},0,4,{moves}"
    path.write_text(f"{heading},k,grid,value,plies,moves\n{row}\n")
    return suites.read(path)


def test_a_column_can_name_the_rule(tmp_path):
    assert read_row(tmp_path, "Renju") == read_row(tmp_path, "renju", "rule=renju") == CASES[2:]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"rule": ""}, "line 2: rule must be freestyle, exact or renju, not ''"),
        ({"rule": "4"}, "line 2: rule must be freestyle, exact or renju, not '4'"),
        ({"rule": "exact", "option": "rule=renju"}, "line 2: .* contradicts"),
        ({"rule": "exact"}, "line 2: moves must list the 4 legal cells"),
        ({"rule": "renju", "moves": "3:0 6:0 9:0 13:0"}, "line 2: .* cell 3, which renju forbids"),
        ({"rule": "renju,exact", "heading": "rule,rule"}, "line 1: .* 'rule' once"),
    ],
)
def test_a_row_whose_rule_is_in_doubt_is_refused(row, cause, tmp_path):
    with pytest.raises(RecordError, match=cause):
        read_row(tmp_path, **row)


def test_a_game_may_last_longer_than_x_has_legal_moves(tmp_path):
    case = from_scores(CASES[2].board, {6: -2, 9: -4, 13: -2})
    suites.write([case], tmp_path / "suite.tsv")
    assert suites.read(tmp_path / "suite.tsv")[0].plies == 4


@pytest.mark.parametrize(
    ("name", "shape", "rule", "difficulty"),
    [
        ("generate-exact-1.tsv", (5, 5, 3), "exact", None),
        ("generate-renju-1.tsv", (7,), "renju", "medium"),
    ],
)
def test_a_stored_checkpoint_goes_on_under_its_rule_only(name, shape, rule, difficulty, tmp_path):
    stored, text, path = suites.read(SAMPLES / name), (SAMPLES / name).read_text(), tmp_path / name
    options = {"seed": None, "difficulty": difficulty, "checkpoint": path}
    path.write_text("".join(text.splitlines(keepends=True)[:4]))
    with pytest.raises(RecordError, match=r"no checkpoint of .* rule"):
        suites.generate(Board(*shape), 9, **options)
    assert suites.generate(Board(*shape, rule=rule), len(stored), **options) == stored
    with pytest.raises(RecordError, match="differs in its board"):
        suites.generate(Board(*shape), 9, **options)
    assert suites.read(path) == stored
    other_case = (SAMPLES / "suite-rules-1.tsv").read_text().splitlines(keepends=True)[1]
    path.write_text(text + other_case)
    with pytest.raises(RecordError, match="damaged: it has a case of another board, rule"):
        suites.generate(Board(*shape, rule=rule), 9, **options)


@pytest.mark.parametrize(
    ("grade", "entrant"), [(suites.grade, first_legal), (suites.grade_solver, ttt.solve)]
)
def test_answers_under_one_rule_are_not_taken_for_anothers(grade, entrant, tmp_path):
    grade(entrant, CASES[:1], checkpoint=tmp_path / "answers")
    with pytest.raises(RecordError, match="differs in its cases"):
        grade(entrant, CASES[1:2], checkpoint=tmp_path / "answers")


def test_a_player_that_knows_only_freestyle_is_told_what_it_broke():
    report = suites.grade(lambda board: "d1", CASES)
    assert [answer.is_optimal for answer in report.answers] == [True, False, False]
    assert report.answers[1].reason == "d1 loses; c2 draws"
    assert "renju forbids X an overline" in report.answers[2].reason
    assert suites.grade(lambda board: ttt.best_move(board, nodes=5000), CASES).optimal == 3


def test_a_solver_that_knows_only_freestyle_is_told_what_it_broke():
    right, wrong, foul = suites.grade_solver(lambda board: {"value": 1, "move": 3}, CASES).answers
    assert right.is_correct and wrong.wrong == ("value", "move") and foul.failure == "nonsense"
    assert "\nX to move, k=5, rule=exact: said a win and played d1, which loses" in str(wrong)
    assert "\nX to move, k=5, rule=renju, d1 forbidden: " in str(foul)
    assert "renju forbids X an overline" in foul.reason


def test_a_program_is_told_any_rule_but_freestyle():
    lines = [f"5 XXX.XX./OO.OOX. X{ending}" for ending in ("", " exact", " renju")]
    assert [question(case.board) for case in CASES] == lines
    script = "while line := input(): print(int(len(line.split()) == 3), flush=True)"
    with suites.Program([sys.executable, "-S", "-c", script]) as program:
        assert program(CASES[2].board).value == 0
        assert suites.grade_solver(program, CASES).correct == 3


def boards_of(arrays, start):
    rows = zip(arrays.grids, arrays.turn, strict=True)
    return [Board.from_array(grid, start.k, turn, rule=start.rule) for grid, turn in rows]


@pytest.mark.parametrize("start", [OVERLINE, DOUBLE_THREE], ids=RULES)
def test_teacher_data_follows_the_rule_and_can_be_saved(start):
    arrays, saved = suites.teacher_arrays(start, 150, seed=1, nodes=200), io.BytesIO()
    boards = boards_of(arrays, start)
    assert any(board.forbidden_moves() for board in boards) == (start.rule == "renju")
    assert (
        ("forbidden" in vars(arrays)) == (arrays.forbidden is not None) == (start.rule == "renju")
    )
    np.savez_compressed(saved, **vars(arrays))
    loaded = suites.TeacherArrays(**np.load(io.BytesIO(saved.getvalue())))
    for each in (arrays, loaded, pickle.loads(pickle.dumps(arrays))):
        assert each.legal_mask().tolist() == [board.legal_mask().tolist() for board in boards]
    assert arrays.legal_mask()[np.arange(150), arrays.move].all()
    late = [row for row in np.flatnonzero(arrays.proven) if boards[row]._empties() <= 12]
    assert late and all(ttt.solve(boards[row]).value == arrays.value[row] for row in late)


def test_a_teachers_opening_does_not_run_into_a_stalemate():
    start = Board.from_string("XXX.XXXOXXX.XXX./ k=5 rule=renju turn=O")
    with pytest.raises(ValueError, match="positions were found") as error:
        suites.teacher_arrays(start, 20, seed=1, nodes=10)
    assert not any(board.is_over for board in boards_of(error.value.partial, start))


def test_stored_teacher_data_keeps_its_rule(tmp_path):
    path = shutil.copy(SAMPLES / "teacher-renju-1.jsonl", tmp_path)
    options = {"seed": None, "nodes": 200, "checkpoint": path, "progress": pytest.fail}
    arrays = suites.teacher_arrays(DOUBLE_THREE, 12, **options)
    pickled = pickle.loads((SAMPLES / "renju-training-1.pickle").read_bytes())["arrays"]
    assert np.argwhere(arrays.forbidden).tolist() == [[0, 24]]
    assert (pickled.legal_mask() == arrays.legal_mask()).all()
    with pytest.raises(RecordError, match="differs in its board"):
        suites.teacher_arrays(Board.from_moves(DOUBLE_THREE.moves, 7, rule="exact"), 12, **options)
