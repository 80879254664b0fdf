"""The benchmark of every call has a row for each public function and each command."""

import importlib
import inspect
from pathlib import Path

import pytest

from tictactoe.cli._main import COMMANDS

ROWS = (Path(__file__).parents[2] / "benchmarks" / "call_table.py").read_text("utf-8")
PACKAGES = [
    "",
    ".analysis",
    ".arena",
    ".env",
    ".llm",
    ".mcts",
    ".proofs",
    ".puzzles",
    ".records",
    ".suites",
]


@pytest.mark.parametrize("package", PACKAGES)
def test_each_function_has_a_row(package):
    module = importlib.import_module(f"tictactoe{package}")
    functions = [name for name in module.__all__ if inspect.isfunction(getattr(module, name))]
    assert [name for name in functions if f"{package[1:] or 'ttt'}.{name}" not in ROWS] == []


def test_each_command_has_a_row():
    assert [name for name in COMMANDS if f'        "{name}' not in ROWS] == []
