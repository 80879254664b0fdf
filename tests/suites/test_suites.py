import csv
import io
import time

import numpy as np
import pytest
import stored_rows
from reference import Plain, best, sign
from sampling import first_legal

from tictactoe import Board, O, RecordError, best_move, suites
from tictactoe.suites import _generate, _tsv


@pytest.fixture(scope="module")
def cases():
    return suites.generate(Board(3, 4, turn=O), 20, seed=1) + suites.generate(
        Board(5, 5, 4), 9, seed=1
    )


@pytest.mark.parametrize(
    ("shape", "count"), [((3, 3, 3), 5478), ((3, 4, 3), 111_973), ((2, 5, 2), 2589)]
)
def test_published_numbers_of_positions(shape, count):
    assert len(suites.training_arrays(Board(*shape))) == count


def test_training_arrays_agree_with_minimax():
    table, known = suites.training_arrays(Board()), {}
    boards = list(suites.positions(Board()))
    assert sum(board.is_over for board in boards) == 958
    assert sum(board.winner == 1 for board in boards) == 626
    assert np.array_equal(table.observe(), [board.observe() for board in boards])
    for row, board in enumerate(boards):
        scores = Plain.of(board).scores(known)
        value = -1 if board.winner else sign(best(scores))
        assert (table.value[row], table.plies[row]) == (value, abs(best(scores)) or len(scores))
        keeping = [move for move, score in scores.items() if sign(score) == value]
        assert np.flatnonzero(table.best_moves[row]).tolist() == keeping
    distinct = [board.key(symmetric=True) for board in suites.positions(Board(), symmetric=True)]
    assert len(distinct) == len(set(distinct)) == 765


def test_a_board_too_large_to_list():
    with pytest.raises(ValueError, match="at most 16"):
        suites.training_arrays(Board(5))


@pytest.mark.parametrize("shape", [(3, 3, 3), (4, 4, 4), (6, 6, 4), (15, 15, 5), (9, 9, 3)])
def test_generated_cases_are_right_distinct_and_telling(shape):
    made = suites.generate(Board(*shape), 20, seed=2)
    assert len({case.board.key(symmetric=True) for case in made}) == 20
    assert sum(len(case.best_moves) < len(case.moves) for case in made) >= 15
    assert (
        made[:5]
        == suites.generate(Board(*shape), 5, seed=2)
        != suites.generate(Board(*shape), 5, seed=3)
    )
    for case in made:
        assert len(case.moves) > 8 or case.moves == Plain.of(case.board).scores()


def test_all_that_there_is_can_be_generated_and_no_more():
    start = Board.from_moves("b2 a1 c3")
    total = len({b.key(symmetric=True) for b in suites.positions(start) if not b.is_over})
    assert len(suites.generate(start, total, seed=1)) == total
    with pytest.raises(ValueError, match=f"only {total}"):
        suites.generate(start, total + 1, seed=1)


def test_an_interrupted_generate_keeps_its_work_and_goes_on(tmp_path):
    path, counts = tmp_path / "suite.tsv", []

    def interrupt(done):
        if done == 7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as raised:
        suites.generate(Board(4), 12, seed=1, checkpoint=path, progress=interrupt)
    whole = suites.generate(Board(4), 12, seed=1)
    assert suites.read(path) == raised.value.partial == whole[:7]
    assert suites.generate(Board(4), 12, seed=1, checkpoint=path, progress=counts.append) == whole
    assert counts[0] >= 7
    with pytest.raises(RecordError, match="differs in its seed"):
        suites.generate(Board(4), 12, seed=2, checkpoint=path)
    assert suites.read(path) == whole


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_table_as_a_spreadsheet_saves_it(tmp_path, cases, encoding, delimiter, quoting):
    path, text = tmp_path / "suite.csv", io.StringIO()
    suites.write(cases, path)
    assert suites.read(path) == cases
    header, *rows = [[*line.split("\t")[::-1], ""] for line in path.read_text().splitlines()]
    table = [
        ["My suite, saved"],
        [],
        [name.title() for name in header],
        *rows[:3],
        [""] * 6,
        *rows[3:],
    ]
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(table)
    path.write_bytes(text.getvalue().encode(encoding))
    assert suites.read(path) == cases


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("3\tXOX/OXO/...\t0\t1\t6:1 7:3 8:1", "contradict"),
        ("3\tXOX/OXO/...\t1\t1\t6:1 8:1", "3 legal cells"),
        ("3\tXOX/OXO/...\t1\t1\t6:1 7:2 8:1", "odd for a win"),
        ("3\tXOX/OXO/...\tyes\t1\t6:1 7:3 8:1", "whole number"),
        ("#N/A\tXOX/OXO/...\t1\t1\t6:1 7:3 8:1", "whole number"),
        ("3E+00\tXOX/OXO/...\t1,0\t1.5\t6:1 7:3 8:1", "plies must be a whole number"),
        ("3\tXOX/OXO/..\t1\t1\t6:1 7:3", "row 3"),
        ("3\tXOX/OXO/...\t1\t1\t6:1 6:1 7:3 8:1", "once"),
    ],
)
def test_a_damaged_row_is_named(tmp_path, row, cause):
    path = tmp_path / "suite.tsv"
    path.write_text(f"k\tgrid\tvalue\tplies\tmoves\n\n{row}\n")
    with pytest.raises(RecordError, match=f"suite.tsv, line 3: .*{cause}"):
        suites.read(path)


def test_grades(cases):
    assert suites.grade(lambda board: best_move(board, time=60), cases).optimal == len(cases)
    report = suites.grade(first_legal, cases)
    wrong = [case.board for case in cases if sign(case.moves[min(case.moves)]) != case.value]
    assert [mistake.board for mistake in report.mistakes] == wrong != []
    assert report.total == report.optimal + len(wrong) and report.seconds_per_move > 0


@pytest.mark.parametrize(
    ("player", "reason"),
    [
        (lambda board: 1 / 0, "raised ZeroDivisionError"),
        (lambda board: exit(), "raised SystemExit"),
        (lambda board: -1, "illegal"),
        (lambda board: board.push(first_legal(board)), "illegal"),
        (lambda board: time.sleep(5), "overran"),
    ],
)
def test_a_failing_player_only_makes_mistakes(cases, player, reason):
    before = cases[0].board.copy()
    report = suites.grade(player, cases[:2], time_limit=0.05 if reason == "overran" else None)
    assert [reason in mistake.reason for mistake in report.mistakes] == [True, True]
    assert cases[0].board == before


def test_a_board_with_one_position_is_not_searched_for_more(monkeypatch):
    attempts, attempt = [], _generate.attempt
    monkeypatch.setattr(_generate, "attempt", lambda *task: attempts.append(task) or attempt(*task))
    with pytest.raises(ValueError, match="only 1 ") as raised:
        suites.generate(Board(6, k=1), 2, seed=1)
    assert len(attempts) == len(raised.value.partial) == 1


def test_a_checkpoint_goes_on_rightly_before_and_after_the_attempts_are_exhausted(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(_generate, "PATIENCE", 3)
    path, start = tmp_path / "suite.tsv", Board.from_moves("b2 a1 c3")
    whole = suites.generate(start, 25, seed=1, checkpoint=path)
    assert 3 < sum(attempt is not None for attempt, *_ in stored_rows.rows(path).values()) < 23
    for kept in range(25):
        stored_rows.keep_first(path, kept)
        assert suites.generate(start, 25, seed=1, checkpoint=path) == whole


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["1\tX\t-1\t0\t"] * 4, "line 5: a file has at most 3 cases"),
        (["\t" * 200], "line 2: a row has at most 100 characters"),
        (['"\n"\t' * 50], "a row has at most 100 characters"),
        (['1\tX\t-1\t0\t\t"a note', "1\tX\t-1\t0\t"], "line 2: a quotation mark"),
    ],
)
def test_the_limits_of_a_table(rows, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(_tsv, "MAX_CASES", 3)
    monkeypatch.setattr(_tsv, "MAX_ROW_LENGTH", 100)
    path = tmp_path / "suite.tsv"
    path.write_text("\n".join(["k\tgrid\tvalue\tplies\tmoves\tnote", *rows]))
    with pytest.raises(RecordError, match=cause):
        suites.read(path)


def test_a_table_pasted_from_a_chat_with_wide_digits(tmp_path, cases):
    path = tmp_path / "suite.tsv"
    text = suites.to_bytes(cases).decode().replace("4", "\uff14").replace("-", "\u2212")
    path.write_text(f"```tsv\n{text}```\n", "utf-8")
    assert suites.read(path) == cases
