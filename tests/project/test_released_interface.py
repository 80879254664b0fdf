"""A program written against a release keeps working.

The samples list what release 1 offered: each name with its signature, and each command's
arguments. They are never regenerated. A later release may add to them, but not take away.
"""

import argparse
import ast
import functools
import importlib
import inspect
import json
import re
from inspect import Parameter
from pathlib import Path

import pytest

from tictactoe import Batch, Board, O
from tictactoe.cli._main import build_parser
from tictactoe.variants import Pente, TerniLapilli

SAMPLES = Path(__file__).parents[1] / "samples"
NAMES = (SAMPLES / "interface-1.txt").read_text().splitlines()
ARGUMENTS = [json.loads(line) for line in (SAMPLES / "commands-1.jsonl").read_text().splitlines()]


def released_parameters(signature):
    """The positional parameters and the keyword-only ones, each as (name, default or None)."""
    source = re.sub("<(factory)>", r"\1", f"def released{signature}: pass")
    found = ast.parse(source).body[0].args
    defaults = [None] * (len(found.args) - len(found.defaults)) + found.defaults
    return [
        [
            (name.arg, value and ast.unparse(value))
            for name, value in zip(names, values, strict=True)
        ]
        for names, values in [(found.args, defaults), (found.kwonlyargs, found.kw_defaults)]
    ]


def broken_promises(signature, function):
    """The parameters over which a call that fitted `signature` would now go wrong."""
    positional, keywords = released_parameters(signature)
    now = {p.name: p for p in inspect.signature(function).parameters.values() if p.name != "self"}
    order = [name for name in now if now[name].kind is Parameter.POSITIONAL_OR_KEYWORD]
    broken = [name for place, (name, _) in enumerate(positional) if order[place:][:1] != [name]]
    for name, default in positional + keywords:
        current = now.pop(name, None)
        if current is None or default not in (None, repr(current.default).strip("<>")):
            broken.append(name)
    return broken + [name for name in now if now[name].default is Parameter.empty]


@pytest.mark.parametrize(
    ("function", "broken"),
    [
        (lambda board, depth=None, *, seed=1, more=0: 0, set()),
        (lambda depth, board, *, seed=1: 0, {"board", "depth"}),
        (lambda board, depth=2, *, seed=1: 0, {"depth"}),
        (lambda board, *, depth=None, seed=1: 0, {"depth"}),
        (lambda board, depth=None, *, more: 0, {"seed", "more"}),
    ],
)
def test_the_comparison_finds_each_kind_of_break(function, broken):
    assert set(broken_promises("(board, depth=None, *, seed=1)", function)) == broken


@pytest.mark.parametrize("module", sorted({line.partition(":")[0] for line in NAMES}))
def test_names_and_signatures(module):
    for line in (line for line in NAMES if line.startswith(f"{module}:")):
        path, signature = re.fullmatch(r".*?:([\w.]+)(.*)", line).groups()
        found = functools.reduce(getattr, path.split("."), importlib.import_module(module))
        assert not signature or broken_promises(signature, found) == [], line


def test_compiled_callables_that_have_no_signature():
    shape = {"rows": 4, "cols": 5, "k": 3}
    assert Board(**shape, turn=O) == Board(4, 5, 3, turn=O) != Board(4, 5, 3)
    assert Board.from_moves(moves="a1", **shape, turn=O) == Board.from_moves("a1", 4, 5, 3, turn=O)
    assert Board() == Board.from_moves([]) == Batch(1)[0] == Board(3, 3, 3)
    assert Batch(count=1, **shape, seed=1)[0] == Batch(1, 4, 5, 3)[0] == Board(4, 5, 3)
    assert (Pente().tournament, Pente(tournament=True).tournament) == (False, True)
    usual, other = TerniLapilli(), TerniLapilli(centre_opening=False, adjacent=False)
    assert (usual.centre_opening, usual.adjacent) == (True, True)
    assert (other.centre_opening, other.adjacent) == (False, False)


def test_commands_and_their_arguments():
    actions = build_parser()._actions
    commands = next(a for a in actions if isinstance(a, argparse._SubParsersAction)).choices
    for command, name, nargs, default, choices in ARGUMENTS:
        (action,) = (
            a for a in commands[command]._actions if name in (a.option_strings or [a.dest])
        )
        assert (action.nargs, action.default) == (nargs, default), (command, name)
        assert action.choices is None or set(choices) <= set(action.choices), (command, name)
    for command, parser in commands.items():
        released = [row[1] for row in ARGUMENTS if row[0] == command]
        for action in parser._actions if released else ():
            assert not action.required or (action.option_strings or [action.dest])[0] in released
