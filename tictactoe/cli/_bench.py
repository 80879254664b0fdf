"""`tictactoe bench`."""

from __future__ import annotations

import contextlib
import functools
import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .. import suites
from .._checks import printable, show
from .._jobs import grading
from .._jobs.checkpoint import Checkpoint
from .._jobs.environment import variables_named
from .._jobs.judge import Judge
from .._jobs.players import ImportedPlayer
from .._pictures import cactus_plot
from ..board import Board
from ..results import Solution
from ..solver import Solver
from . import _arguments
from ._files import InputPath, OutputPath
from ._streams import pick, print_json, print_result
from ._terminal import StatusLine

if TYPE_CHECKING:
    from concurrent.futures import Executor

EXAMPLES = [
    "bench suite.tsv",
    "bench standard-1 ours=solver mine=program:./mine --table results.tex",
    "bench standard-1/small minimax alphabeta --plot-nodes nodes.png",
    "bench suite.tsv solver program:./mine mine:solve --plot solved.png",
    "bench suite.tsv engine level:3 mybot:choose --mistakes",
    "bench mixed.tsv solver --rule renju",
    "bench suite.tsv brain:./pbrain-other --checkpoint answers.db --json",
]
SOLVER_TIME_LIMIT = 10.0  # For a case, unless --time-limit says otherwise.
MISTAKES_SHOWN = 3  # Of each solver, without --mistakes.
BASELINES = ("minimax", "alphabeta", "alphabeta_table")
PLOTS = {"plot": cactus_plot.TIME, "plot_nodes": cactus_plot.NODES}  # By option.


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "suite",
        type=_name_or_path,
        metavar="SUITE",
        help="standard-1, a part such as standard-1/threats, or a table of solved positions",
    )
    parser.add_argument(
        "players",
        nargs="*",
        metavar="[NAME=]SOLVER",
        help=f"solver for ours, {', '.join(BASELINES)}, program:COMMAND, or module:function; "
        f"or a player: {_arguments.PLAYER_HELP}",
    )
    parser.add_argument(
        "--solvers",
        action="store_true",
        help="take each module:function for a solver, as it is beside any other solver",
    )
    parser.add_argument(
        "--rule",
        type=str.lower,
        choices=checks.RULES,
        help="take only the cases of this rule (default: all, each under its own)",
    )
    _arguments.add_encoding(parser)
    parser.add_argument("--distance", action="store_true", help="our solver finds the plies too")
    _arguments.add_limits(parser, "a move", 0.1)
    _arguments.add_workers(parser)
    parser.add_argument(
        "--time-limit",
        type=float,
        metavar="SECONDS",
        help=f"a later answer fails (default: {SOLVER_TIME_LIMIT:g} for a solver)",
    )
    parser.add_argument(
        "--judge-nodes",
        type=int,
        default=suites.Conditions.judge_nodes,
        metavar="N",
        help="to solve a move, where a case has only its value (default: %(default)s)",
    )
    _arguments.add_player_options(parser, "answers")
    parser.add_argument("--mistakes", action="store_true", help="list them under the table")
    parser.add_argument(
        "--table", type=OutputPath, metavar="FILE", help="write the table as .csv, .md or .tex"
    )
    parser.add_argument(
        "--plot",
        type=OutputPath,
        metavar="FILE",
        help="draw cases solved against time, as .png, .svg or .pdf",
    )
    parser.add_argument(
        "--plot-nodes", type=OutputPath, metavar="FILE", help="draw cases solved against nodes"
    )
    parser.add_argument("--json", action="store_true")


def run(args: Namespace) -> int:
    for path in _plots(args).values():
        cactus_plot.check_can_plot(path)
    if args.table is not None:
        suites.Comparison.format_of(args.table)
    cases, store = _read_cases(args), Checkpoint(args.checkpoint, "bench")
    judge = Judge(args.judge_nodes, store)
    specs = _by_name(args.players or ["solver" if args.solvers else "engine"])
    solver_specs = _solvers_among(list(specs.values()), args)
    rows: list[Row] = [
        (SolverRow if spec in solver_specs else PlayerRow)(name, spec, cases, judge, args)
        for name, spec in specs.items()
    ]
    rows.sort(key=lambda row: isinstance(row, PlayerRow))
    with store:
        entrants = [row.entrant for row in rows if row.entrant is not None]
        grading.load_claims(store, {}, entrants, args.trust_checkpoint, args.retry_failed)
        workers = _arguments.executor(args)
        try:
            with workers as executor:
                for row in rows:
                    row.grade(executor, store)
        finally:
            _put_out(rows, cases, args)
    for row in rows:
        if isinstance(row, SolverRow) and row.report.never_ran:
            raise ValueError(f"{row.name} never ran: {row.why_it_never_ran}")
    return 0


class Row:
    """A solver or a player, with its answers so far. Its `spec` says how to run it."""

    def __init__(
        self, name: str, spec: str, cases: list[suites.Case], judge: Judge, args: Namespace
    ) -> None:
        self.name, self._spec, self._cases, self._judge = name, spec, cases, judge
        self.entrant: grading.Entrant | None = None  # None if it could not be loaded.
        self._claims: dict[int, grading.Claim] = {}
        limit = _arguments.time_limit(args)
        if is_solver := isinstance(self, SolverRow):
            limit = limit or SOLVER_TIME_LIMIT
        self._conditions = suites.Conditions(limit, judge.nodes, _options(args, is_solver))
        if (function := self._load(args)) is not None:
            # Each stored answer names its entrant, limits and position, so runs can share a file.
            role = f"{spec} --distance" if spec == "solver" and args.distance else spec
            role += f" {[args.time, args.nodes, args.threads, args.time_limit, args.seed]}"
            boards = [case.board for case in cases]
            keys = [f"{role} {board.to_string()}" for board in boards]
            self.entrant = grading.Entrant(role, function, is_solver, limit, boards, keys)

    def grade(self, executor: Executor | None, store: Checkpoint) -> None:
        if self.entrant is None:
            return
        with StatusLine() as line, contextlib.ExitStack() as stack:
            stack.callback(getattr(self.entrant.function, "close", lambda: None))

            def show_progress(index: int) -> None:
                line.bar(index + 1, len(self._cases), self.name)

            grading.ask_all(self.entrant, self._claims, executor, store, show_progress)
            show_judged = functools.partial(line.bar, note=f"judging the moves of {self.name}")
            self._judge.solve(self._answered(), executor, show_judged)

    def _answered(self) -> list[tuple[suites.Case, grading.Claim]]:
        return [(self._cases[index], self._claims[index]) for index in sorted(self._claims)]

    def _load(self, args: Namespace) -> Callable[[Any], Any] | None:
        raise NotImplementedError

    @property
    def report(self) -> suites.Report | suites.SolverReport:
        raise NotImplementedError

    def costs(self, axis: cactus_plot.Axis) -> list[float] | str:
        """Return the time or the nodes of each right answer, or else why there are none."""
        raise NotImplementedError

    def fields(self) -> dict[str, Any]:
        """Return its part of `--json`."""
        raise NotImplementedError

    def mistakes(self, shows_all: bool) -> list[str]:
        raise NotImplementedError


class PlayerRow(Row):
    def _load(self, args: Namespace) -> Callable[[Any], Any]:
        return _arguments.player(self._spec, args)

    @functools.cached_property
    def report(self) -> suites.Report:
        verdict = self._judge.verdict
        answers = (
            suites.Answer(case, claim.move, claim.fault, claim.seconds, verdict(case, claim))
            for case, claim in self._answered()
        )
        return suites.Report(tuple(answers), self.name, self._conditions)

    def costs(self, axis: cactus_plot.Axis) -> list[float] | str:
        seconds = [answer.seconds for answer in self.report.answers if answer.is_optimal]
        return seconds if axis is cactus_plot.TIME else "names no nodes"

    def fields(self) -> dict[str, Any]:
        mistakes = [_answer_fields(answer, "move", "reason") for answer in self.report.mistakes]
        return {"player": self.name, **self.report.to_dict(answers=False), "mistakes": mistakes}

    def mistakes(self, shows_all: bool) -> list[str]:
        shown = self.report.mistakes if shows_all else []
        lines = [f"{self.name}: {each.board.to_string()}: {each.reason}" for each in shown]
        return ["\n".join(map(printable, lines))] if lines else []


class SolverRow(Row):
    def _load(self, args: Namespace) -> Callable[[Any], Any] | None:
        """A solver that cannot be loaded has crashed on every case."""
        if self._spec == "solver":
            return _our_solver(args)
        kind, _, command = self._spec.partition(":")
        env = variables_named(args.env)
        try:
            if kind == "program":
                return suites.Program(command, env=env)
            is_baseline = self._spec in BASELINES
            return ImportedPlayer(
                f"{suites.baselines.__name__}:{kind}" if is_baseline else self._spec
            )
        except (OSError, ValueError, TypeError) as error:
            crash = grading.failed("crashed", str(error))
            self._claims = dict.fromkeys(range(len(self._cases)), crash)
            return None

    @functools.cached_property
    def report(self) -> suites.SolverReport:
        answers = (
            suites.SolverAnswer(case, *claim, self._judge.verdict(case, claim))
            for case, claim in self._answered()
        )
        return suites.SolverReport(tuple(answers), self.name, self._conditions)

    @property
    def why_it_never_ran(self) -> str | None:
        return self.report.notes()[0].removeprefix("never ran: ") if self.report.never_ran else None

    def costs(self, axis: cactus_plot.Axis) -> list[float] | str:
        if self.report.never_ran:
            return "never ran"
        correct = [answer for answer in self.report.answers if answer.is_correct]
        if axis is cactus_plot.TIME:
            return [answer.seconds for answer in correct]
        nodes: list[float] = [answer.nodes for answer in correct if answer.nodes is not None]
        return "names no nodes" if correct and not nodes else nodes

    def fields(self) -> dict[str, Any]:
        keys = ("value", "move", "plies", "nodes", "seconds", "failure", "reason", "move_value")
        return {
            "solver": self.name,
            **self.report.to_dict(answers=False),
            "never_ran": self.why_it_never_ran,
            "answers": [
                {**_answer_fields(answer, *keys), "correct": answer.is_correct}
                for answer in self.report.answers
            ],
        }

    def mistakes(self, shows_all: bool) -> list[str]:
        name, report = printable(self.name), self.report
        if report.never_ran:
            return []
        shown = report.mistakes + report.failures if shows_all else report.mistakes[:MISTAKES_SHOWN]
        boards = [f"{name}:\n{answer}" for answer in shown]
        if (more := len(report.mistakes) - len(shown)) > 0:
            boards[-1] += f"\n{name}: --mistakes shows {more:,} more."
        return boards


def _answer_fields(answer: suites.Answer | suites.SolverAnswer, *keys: str) -> dict[str, Any]:
    """A position's string is a tenth of its dictionary."""
    position, part = answer.board.to_string(), answer.case.part
    return {"position": position, "part": part, **pick(answer.to_dict(), *keys)}


def _options(args: Namespace, is_solver: bool) -> dict[str, Any]:
    """Those that bear on the results, and are not as usual."""
    usual = {"time": None, "nodes": None, "threads": 1, "jobs": 1, "rule": None}
    usual |= {"distance": False} if is_solver else {"seed": 0}
    given = vars(args) if is_solver else vars(args) | _arguments.limits(args)
    return {name: given[name] for name in usual if given[name] != usual[name]}


def _name_or_path(text: str) -> str:
    """A file comes before a suite of the same name."""
    is_name = re.fullmatch(r"standard-[0-9]+(/[^./]*)?", text) and not os.path.isfile(text)
    return text if is_name else InputPath(text)


def _read_cases(args: Namespace) -> list[suites.Case]:
    """`--rule` only selects: a case's answers hold under no rule but its own."""
    is_file = isinstance(args.suite, InputPath)
    cases = suites.read(args.suite, encoding=args.encoding) if is_file else suites.load(args.suite)
    cases = [case for case in cases if not case.board.is_over]
    chosen = [case for case in cases if args.rule in (None, case.board.rule)]
    if cases and not chosen:
        raise ValueError(
            f"{args.suite} has no case under --rule {args.rule}, only {_rules_of(cases)}; "
            "a case is freestyle unless its grid or a column rule says otherwise"
        )
    return chosen


def _rules_of(cases: list[suites.Case]) -> str:
    found = {case.board.rule for case in cases}
    return ", ".join(rule for rule in checks.RULES if rule in found)


def _plot_title(suite: str, cases: list[suites.Case]) -> str:
    rules = _rules_of(cases)
    return printable(suite if rules in ("", "freestyle") else f"{suite} ({rules})")


def _by_name(words: list[str]) -> dict[str, str]:
    """Return the spec of each solver and player, by its name. Without one, it is its own name."""
    specs: dict[str, str] = {}
    for word in words:
        name, spec = _name_and_spec(word)
        if specs.setdefault(name, spec) != spec:
            raise ValueError(f"{show(name)} names both {show(specs[name])} and {show(spec)}")
    return specs


def _name_and_spec(word: str) -> tuple[str, str]:
    """A command may have "=" in it, and so may a name. The name ends where a spec begins."""
    if not word.startswith(("program:", "brain:")):
        for equals in re.finditer("=", word):
            name, spec = word[: equals.start()].strip(), word[equals.end() :].strip()
            is_player = spec == "engine" or spec.startswith(("level:", "brain:"))
            if is_player or _is_solver(spec) or _is_function(spec):
                return name or spec, spec
    return word, word


def _solvers_among(specs: list[str], args: Namespace) -> list[str]:
    """A function might be either. It counts as a solver beside another solver, or on request."""
    has_solvers = args.solvers or any(map(_is_solver, specs))
    return [spec for spec in specs if _is_solver(spec) or (has_solvers and _is_function(spec))]


def _is_solver(spec: str) -> bool:
    return spec in ("solver", *BASELINES) or spec.startswith("program:")


def _is_function(spec: str) -> bool:
    kind, _, rest = spec.partition(":")
    parts = [*kind.split("."), *rest.split(".")]
    return kind not in ("brain", "level") and all(map(str.isidentifier, parts))


def _our_solver(args: Namespace) -> Callable[[Board], Solution]:
    checks.limits(args.time, args.nodes, None, None)
    checks.bounded(args.threads, "threads", 1, checks.MAX_THREADS)
    return functools.partial(_solve, args.threads, args.distance, args.time, args.nodes)


def _solve(
    threads: int, distance: bool, time: float | None, nodes: int | None, board: Board
) -> Solution:
    return Solver(threads=threads).solve(board, distance=distance, time=time, nodes=nodes)


def _plots(args: Namespace) -> dict[str, str]:
    return {option: path for option in PLOTS if (path := getattr(args, option)) is not None}


def _put_out(rows: list[Row], cases: list[suites.Case], args: Namespace) -> None:
    comparison = suites.Comparison([row.report for row in rows], suite=args.suite)
    if args.json:
        fields = {"suite": args.suite, "checksum": suites.checksum(cases)}
        fields["players"] = [row.fields() for row in rows if isinstance(row, PlayerRow)]
        if solvers := [row.fields() for row in rows if isinstance(row, SolverRow)]:
            fields["solvers"] = solvers
        print_json(fields)
    else:
        mistakes = [text for row in rows for text in row.mistakes(args.mistakes)]
        print_result("\n\n".join([str(comparison), *mistakes]))
    if args.table is not None:
        args.outputs["table"].write(comparison.to_text(comparison.format_of(args.table)).encode())
    for option, path in _plots(args).items():
        costs = {printable(row.name): row.costs(PLOTS[option]) for row in rows}
        title = _plot_title(args.suite, cases)
        args.outputs[option].write(cactus_plot.plot(costs, len(cases), title, path, PLOTS[option]))
