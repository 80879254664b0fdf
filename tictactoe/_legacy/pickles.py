"""Opens the pickles of releases 0.1 and 0.2, which name classes by their private modules."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import PathFinder
from types import ModuleType

# By public package, its private modules that those pickles may name.
OLD_MODULES = {
    "tictactoe.analysis": "_hint _outlook _review _threats _variety _winning_tree",
    "tictactoe.arena": "_bot _match _openings _result _sprt _standings _tournament",
    "tictactoe.env": "_agent_board _gymnasium _pettingzoo _table",
    "tictactoe.gomocup": "_brain _server",
    "tictactoe.mcts": "_result _search",
    "tictactoe.proofs": "_proving",
    "tictactoe.records": "_files _record",
    "tictactoe.suites": "_case _census _generate _grade _grade_solver _program _solver_report "
    "_teacher _tsv",
    "tictactoe.variants": "_pente _terni",
}
# Where the private classes in those pickles are today. A public one is found in its package.
PRIVATE_CLASSES = {
    "tictactoe.env._table.Table": "tictactoe.env._agent_board.AgentBoard",
}


class OldModule(ModuleType):
    """Stands in `sys.modules` for a module that is gone, and finds its names where they are now."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        package = self.__name__.rpartition(".")[0]
        path = PRIVATE_CLASSES.get(f"{self.__name__}.{name}", f"{package}.{name}")
        module, _, attribute = path.rpartition(".")
        return getattr(import_module(module), attribute)


def add_old_modules(package: str) -> None:
    """Call it once `package` is loaded. `pickle` imports a package before a module in it."""
    for name in (f"{package}.{module}" for module in OLD_MODULES.get(package, "").split()):
        if PathFinder.find_spec(name, getattr(sys.modules[package], "__path__", [])) is None:
            sys.modules[name] = OldModule(name)
