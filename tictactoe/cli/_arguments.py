"""Limits, workers and players, spelled alike in every command."""

from __future__ import annotations

import contextlib
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._checks import show
from ._files import CheckpointPath

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from .._files.writing import Output
    from .._jobs.players import AnyPlayer

MAX_JOBS = 256
PLAYER_HELP = "engine, level:N, module:function, or brain:COMMAND for a Gomocup engine"


def add_limits(parser: ArgumentParser, covers: str, time: float | None = None) -> None:
    usual = f" (default: {time:g})" if time else ""
    parser.add_argument("--time", type=float, metavar="SECONDS", help=f"time for {covers}{usual}")
    parser.add_argument("--nodes", type=int, metavar="N", help=f"nodes for {covers}")
    parser.add_argument("--threads", type=int, default=1, metavar="N")
    parser.set_defaults(default_time=time)


def add_book(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--no-book", dest="book", action="store_false", help="level 10 uses no opening book"
    )


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="processes to work in")


def add_workers(parser: ArgumentParser) -> None:
    add_jobs(parser)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="(default: 0)")


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        type=_encoding,
        metavar="NAME",
        help="of the files that are read, such as cp1251 (default: UTF-8)",
    )


def _encoding(name: str) -> str:
    from .._files import reading

    try:
        reading.find_codec(name)
    except (LookupError, ValueError):
        raise ArgumentTypeError(f"{show(name)} is no encoding of text") from None
    return name


def add_player_options(parser: ArgumentParser, results: str) -> None:
    """Add the options of a command that runs other people's players or solvers."""
    parser.set_defaults(runs_players=True)
    parser.add_argument(
        "--env",
        action="append",
        default=[],
        metavar="NAME",
        help="pass this environment variable on to outside programs; may be repeated",
    )
    parser.add_argument(
        "--checkpoint",
        type=CheckpointPath,
        metavar="FILE",
        help=f"keep {results} here, and go on from it",
    )
    parser.add_argument(
        "--trust-checkpoint",
        action="store_true",
        help=f"use its {results} even if a player has changed",
    )
    parser.add_argument(
        "--retry-failed",
        action="store_true",
        help=f"redo its {results} in which a player crashed, was late or made no legal move",
    )


def limits(args: Namespace) -> dict[str, Any]:
    time = args.default_time if args.time is None and args.nodes is None else args.time
    checks.limits(time, args.nodes, None, None)
    return {"time": time, "nodes": args.nodes}


def level_limits(args: Namespace, level: int) -> dict[str, Any]:
    """A lower level limits its own work, and a clock would make its strength depend on the load."""
    usual = limits(args)
    return usual if level == checks.MAX_LEVEL else {**usual, "time": args.time}


def time_limit(args: Namespace) -> float | None:
    return None if args.time_limit is None else checks.seconds(args.time_limit, "--time-limit")


def required_output(args: Namespace) -> Output:
    if "output" not in args.outputs:
        raise ValueError(f"--output must name a file, not {show(args.output)}")
    output: Output = args.outputs["output"]
    return output


def executor(args: Namespace) -> contextlib.AbstractContextManager[Executor | None]:
    if checks.bounded(args.jobs, "--jobs", 1, MAX_JOBS) == 1:
        return contextlib.nullcontext()
    from .._jobs.pool import WorkerPool

    return WorkerPool(args.jobs)


def player(text: str, args: Namespace) -> AnyPlayer:
    from .._jobs.environment import variables_named
    from .._jobs.players import ImportedPlayer
    from ..arena import Bot

    kind, _, rest = text.partition(":")
    if text == "engine" or kind == "level":
        if kind == "level" and not re.fullmatch("[0-9]{1,4}", rest):
            raise ValueError(f"expected a level from 0 to 10, not {show(rest)}")
        level = int(rest or checks.MAX_LEVEL)
        book = getattr(args, "book", True)  # Not every command has the flag.
        usual = level_limits(args, level)
        return Bot(level=level, threads=args.threads, seed=args.seed, book=book, **usual)
    if kind != "brain" and re.fullmatch(r"[\w.]+:[\w.]+", text):
        return ImportedPlayer(text)
    from ..gomocup import Brain

    try:
        time = args.time or args.default_time
        info = {} if args.nodes is None else {"max_node": args.nodes}
        command = rest if kind == "brain" else text
        return Brain(command, time=time, info=info, env=variables_named(args.env))
    except FileNotFoundError as error:
        raise ValueError(f"{error}; a player is {PLAYER_HELP}") from None
