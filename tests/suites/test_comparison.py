"""Fair reports: PAR-2, means over common cases, chance, conditions, and tables for print."""

import csv
import io
import json
import pickle
import shutil
import subprocess
from dataclasses import replace

import pytest
from sampling import first_legal

import tictactoe
from tictactoe import Board, suites
from tictactoe._notation.table_files import escape_latex
from tictactoe.suites import Case, Comparison, Conditions, SolverAnswer, SolverReport

CASES = [
    replace(case, part=part)
    for case, part in zip(suites.generate(Board(), 4, seed=1), "aabb", strict=True)
]
NAMES = [
    "a_b & 100% #1 {x} $y$ ~^\\",
    "[opt] | *star* `tick` <b>&amp;</b> ![x](y) ~~z~~",
    '=HYPERLINK("http://a.b"), "quoted"',
    "*α-β Müller Łódź 五子棋 😀 --fast",
    "line\nbreak\x1b[31m",
]


def report(name, *seconds, wrong=(), limit=10):
    """`None` stands for a case on which it was late."""
    answers = [
        SolverAnswer(case, None, None, None, None, limit, "late", "overran")
        if time is None
        else SolverAnswer(
            case, (case.value + 1 + (at in wrong)) % 3 - 1, None, None, 100 * time, time, None, None
        )
        for at, (case, time) in enumerate(zip(CASES, seconds, strict=True))
    ]
    return SolverReport(tuple(answers), name, Conditions(limit))


def awkward():
    players = [suites.grade(first_legal, [replace(CASES[0], part=NAMES[1])], name="p_1")]
    return Comparison([*(report(name, 1, 2, 3, None) for name in NAMES), *players], suite="a\nb%")


def test_par2_counts_the_failed_and_the_wrong_twice():
    assert report("a", 1, 3, None, 5, wrong=[3]).par2 == (1 + 3 + 20 + 20) / 4
    assert report("a", 1, 3, None, 5).by_part["a"].par2 == 2
    assert suites.grade_solver(tictactoe.solve, CASES).par2 is None
    assert suites.grade_solver(lambda board: None, CASES, time_limit=7).par2 == 14


def test_a_solver_does_not_look_fast_by_failing_the_hard_cases():
    dead = suites.grade_solver(lambda board: 1 / 0, CASES, name="dead")
    reports = [report("weak", 2, None, 4, 0.1, wrong=[3]), report("strong", 1, 9, 2, 9), dead]
    rows = Comparison(reports).to_dict()["solvers"]
    totals = [row for row in rows if row["part"] == "all"]
    figures = [(row["correct"], row["common"], row["seconds"], row["nodes"]) for row in totals]
    assert figures == [(2, 2, 3, 300), (4, 2, 1.5, 150)]
    lines = [" ".join(line.split()) for line in str(Comparison(reports)).splitlines()]
    assert lines[0].startswith("solver part cases correct PAR-2 ")
    assert lines[3] == "weak all 4 2 11.50 s 1 1 50.0% - - 2 3.00 s 300"
    assert lines[7].startswith("dead - - never ran ")


def test_a_report_says_how_it_was_made():
    made = suites.grade_solver(suites.baselines.alphabeta, CASES, time_limit=60, judge_nodes=5)
    assert (made.name, made.checksum) == ("alphabeta", suites.checksum(CASES))
    assert made.by_part["b"].checksum == suites.checksum(CASES[2:]) != made.checksum
    conditions = pickle.loads(pickle.dumps(made)).conditions
    assert (conditions.time_limit, conditions.judge_nodes) == (60, 5)
    assert conditions.version == tictactoe.__version__ and conditions.processor
    comparison = Comparison([made])
    for text in [str(comparison), *map(comparison.to_text, ["csv", "md", "tex"])]:
        assert made.checksum in text and conditions.python in text and "60" in text


def test_reports_under_other_conditions_are_named():
    shown = str(Comparison([report("a", 1, 1, 1, 1), report("b", 1, 1, 1, 1, limit=2)]))
    assert "for a: time limit 10 s" in shown and "for b: time limit 2 s" in shown


def test_chance_is_the_mean_score_of_every_legal_move():
    def score(case):
        moves = case.board.legal_moves()
        return sum(suites.grade(lambda _, m=m: m, [case]).optimal for m in moves) / len(moves)

    exact = suites.grade(first_legal, CASES)
    assert exact.chance == pytest.approx(sum(map(score, CASES)) / 4) and exact.is_chance_exact
    bare = suites.grade(first_legal, [Case(Board(), 0), Case(Board.from_moves("b2 b1 a1"), -1)])
    assert bare.chance == pytest.approx((1 / 9 + 1) / 2) and not bare.is_chance_exact
    assert ">=55.5%" in str(Comparison([bare]))


def test_csv_has_numbers_and_no_formulas():
    rows = list(csv.DictReader(io.StringIO(awkward().to_text("csv"), newline="")))
    totals = [row for row in rows if row["part"] == "all"]
    names = [*NAMES[:2], f"'{NAMES[2]}", NAMES[3], "line break [31m"]
    assert [row["solver"] for row in totals] == names
    assert {(float(row["par2"]), int(row["correct"])) for row in totals} == {(6.5, 3)}
    assert rows[-1]["player"] == "p_1"


def test_markdown_shows_each_name_as_text():
    parser = pytest.importorskip("markdown_it").MarkdownIt().enable(["table", "strikethrough"])
    tokens = parser.parse(awkward().to_text("md"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text"}
    assert set(NAMES[:4]) <= {child.content for child in inline}
    assert sum(token.type == "tr_open" for token in tokens) == 1 + 3 * len(NAMES) + 2


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("a_b&c%", r"a\_b\&c\%"),
        ("\\input{x}", r"\textbackslash{}input\{x\}"),
        ("[1] --a", "{[}1] -{}-a"),
        ("λ-Mu\u0308 五", r"$\lambda$-M\"{u} {[U+4E94]}"),
        ("a\n^^5c", r"a \textasciicircum{}\textasciicircum{}5c"),
    ],
)
def test_latex_escapes(text, escaped):
    assert escape_latex(text) == escaped


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_latex_compiles_the_table(tmp_path):
    awkward().write(tmp_path / "table.tex")
    every_letter = escape_latex("".join(map(chr, [*range(0x500), *range(0x1E00, 0x2100)])))
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}\input{{table}}\par {every_letter}"
        r"\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-1000:]
    assert "Missing character" not in (tmp_path / "paper.log").read_text()


def test_what_cannot_be_compared_or_written(tmp_path):
    one = report("a", 1, 1, 1, 1)
    with pytest.raises(ValueError, match="two reports are named 'a'"):
        Comparison([one, one])
    with pytest.raises(TypeError, match="expected a SolverReport"):
        Comparison({"a": one})
    with pytest.raises(ValueError, match="must end in"):
        Comparison([one]).write(tmp_path / "table.xlsx")
    assert list(tmp_path.iterdir()) == []


def test_every_result_is_plain_json():
    solver, player = suites.grade_solver(tictactoe.solve, CASES), suites.grade(first_legal, CASES)
    start = Board.from_string("XOX/OXO/OX.")
    others = [suites.training_arrays(start), suites.teacher_arrays(start, 1, seed=1)]
    for result in [solver, player, awkward(), suites.baselines.minimax(start), *others]:
        assert json.loads(json.dumps(result.to_dict(), allow_nan=False)) == result.to_dict()
    data = solver.to_dict()
    assert (data["correct"], data["by_part"]["a"]["total"], data["by_difficulty"]) == (4, 2, {})
    assert Board.from_dict(data["answers"][0]["case"]["board"]) == CASES[0].board
    assert player.to_dict()["optimal"] + player.to_dict()["mistakes"] == 4
