"""Describes a player or a solver, so that a checkpoint never gives its results to another.

A description maps each part, such as "the setting depth", to a hash, so it holds no secret and a
refusal can say what differs. The parts are found by following all that the player can reach:

- the user's own functions, by their bytecode, with the variables and modules that they name;
- objects, by what `pickle` would store of them, and by their methods if those are the user's;
- an installed library's functions and classes, by their names and the library's version;
- an outside program, by the files that its command names.

A random generator, and an object that cannot be pickled, count only by their class.
"""

from __future__ import annotations

import contextlib
import copyreg
import dis
import functools
import hashlib
import importlib.util
import os
import random
import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from .._checks import printable
from .players import AnyPlayer, ErrorCapture, ImportedPlayer, name_of

Description = dict[str, str]

MAX_DEPTH = 60  # What is nested more deeply counts only by its type.
MAX_PARTS_NAMED = 4  # In a refusal.
HASH_BYTES = 8
PICKLE_PROTOCOL = 4
INSTALL_FOLDERS = {"site-packages", "dist-packages"}
CHUNK_BYTES = 1 << 20
SCALARS = (type(None), bool, float, complex, str, type(...))
WHOLE = "its definition"  # The part that covers the player itself, and so most of the others.


class Identity:
    """A player's description when the work begins, and at any later time."""

    def __init__(self, player: AnyPlayer) -> None:
        self._player = player
        walk = _Walk(player)
        self._files = {part: _hash_of_file(path) for part, path in walk.files.items()}
        self.at_start = {**walk.description(), **self._files}

    def now(self) -> Description:
        """The files count as they were, since one that was edited meanwhile is another player's."""
        return {**_Walk(self._player).description(), **self._files}

    def differences(self, accepted: list[Description]) -> str:
        """Name the parts in which the player matches none of `accepted`; empty if there is none."""
        parts = [
            printable(part)
            for part in sorted(set(self.at_start).union(*accepted))
            if all(other.get(part) != self.at_start.get(part) for other in accepted)
        ]
        if len(parts) > 1 and WHOLE in parts:
            parts.remove(WHOLE)
        if len(parts) > MAX_PARTS_NAMED:
            parts[MAX_PARTS_NAMED:] = [f"{len(parts) - MAX_PARTS_NAMED} more"]
        return ", ".join(parts)


class _Walk:
    """One pass over all that a player can reach."""

    def __init__(self, player: AnyPlayer) -> None:
        self.files: dict[str, str] = {}  # By part, a path.
        self._parts: dict[str, set[str]] = {"its name": {_hash(name_of(player))}}
        self._seen: dict[int, tuple[object, str]] = {}  # The object is kept, so its id stays its.
        self._depth = 0
        while isinstance(player, (functools.partial, ImportedPlayer, MethodType)):
            if isinstance(player, functools.partial):
                self._add_settings({**dict(enumerate(player.args)), **player.keywords})
                player = player.func
            elif isinstance(player, MethodType):
                self._add("its method", player.__name__)
                player = player.__self__  # type: ignore[assignment]
            else:
                player = player.function
        # The player's own package counts as the user's code even if it is installed.
        self._own_package = str(getattr(player, "__module__", "")).partition(".")[0]
        match _pickled_form(player):
            case (copyreg.__newobj__, (_,), dict(attributes), [], []):  # type: ignore[attr-defined]
                self._add(WHOLE, type(player))
                self._add_settings(attributes)
                self._note_program_files(player)
            case _:
                self._add(WHOLE, player)

    def description(self) -> Description:
        return {part: _hash(*sorted(hashes)) for part, hashes in self._parts.items()}

    def _add(self, part: str, value: object) -> str:
        hashed = self._hash_of(value)
        self._parts.setdefault(part, set()).add(hashed)
        return hashed

    def _add_settings(self, settings: Mapping[Any, object]) -> None:
        for name, value in settings.items():
            self._add(f"the setting {name}", value)

    def _hash_of(self, value: Any) -> str:
        if type(value) is int:
            return hex(value)  # `repr` refuses a very large one.
        if type(value) in SCALARS:
            return repr(value)
        if id(value) in self._seen:
            return self._seen[id(value)][1]
        hashed = _hash(type(value).__qualname__)
        self._seen[id(value)] = value, hashed  # This stands for the object within itself.
        if self._depth < MAX_DEPTH:
            self._depth += 1
            with ErrorCapture():
                hashed = _hash(hashed, *self._contents(value))
            self._depth -= 1
        self._seen[id(value)] = value, hashed
        return hashed

    def _contents(self, value: Any) -> Iterator[object]:
        """Yield what tells `value` from others of its type: texts, hashes and bytes."""
        kind = type(value)
        if kind is bytes:
            yield value
        elif kind in (tuple, list):
            yield from map(self._hash_of, value)
        elif isinstance(value, (set, frozenset)):
            yield from sorted(map(self._hash_of, value))
        elif kind is dict:
            yield from sorted(tuple(map(self._hash_of, item)) for item in list(value.items()))
        elif kind is CodeType:
            yield from (value.co_code, value.co_names, self._hash_of(value.co_consts))
        elif kind is MethodType:
            yield self._hash_of((value.__func__, value.__self__))
        elif isinstance(value, (staticmethod, classmethod, property, functools.cached_property)):
            holders = ("__func__", "fget", "func")
            yield self._hash_of([getattr(value, name, None) for name in holders])
        elif isinstance(value, ModuleType):
            yield value.__name__
        elif isinstance(value, (FunctionType, type)):
            yield from self._definition(value)
        elif isinstance(value, random.Random) or kind.__module__.startswith("numpy.random"):
            return
        elif hasattr(kind, "detach") and hasattr(kind, "__array__"):  # PyTorch pickles addresses.
            yield self._hash_of(value.detach().cpu().double().numpy())
        else:
            yield self._hash_of(kind)
            yield self._hash_of(getattr(value, "__dict__", {}).get("__wrapped__"))
            form = _pickled_form(value)
            yield from self._definition(value) if isinstance(form, str) else [self._hash_of(form)]
            self._note_program_files(value)

    def _definition(self, value: Any) -> Iterator[object]:
        """The contents of what `pickle` stores by name: a function or a class."""
        name, module = getattr(value, "__qualname__", ""), getattr(value, "__module__", None)
        yield name
        is_users = self._is_users(module or "builtins")
        if isinstance(value, type):
            if is_users:
                yield self._hash_of(value.__bases__)
                for attribute, member in vars(value).items():
                    if isinstance(member, FunctionType) or not attribute.startswith(("__", "_abc")):
                        yield self._add(f"the attribute {name}.{attribute}", member)
        elif isinstance(value, FunctionType):
            code = value.__code__
            # A library's decorator holds the user's function, or its arguments, in a closure.
            for variable, cell in zip(code.co_freevars, value.__closure__ or (), strict=True):
                with contextlib.suppress(ValueError):  # The variable has no value yet.
                    yield self._add(f"the variable {variable}", cell.cell_contents)
            if is_users:
                yield self._add(f"the code of {name}", code)
                yield self._add(
                    f"the defaults of {name}", (value.__defaults__, value.__kwdefaults__)
                )
                self._add_globals(value)
        elif is_users and not hasattr(value, "__wrapped__"):  # A compiled function.
            self._note_module_file(str(module))

    def _add_globals(self, function: FunctionType) -> None:
        instructions = list(_instructions(function.__code__))
        attributes = {each.argval for each in instructions if each.opname.startswith("LOAD_")}
        for each in instructions:
            if each.opname in ("LOAD_GLOBAL", "LOAD_NAME") and each.argval in function.__globals__:
                self._add_variable(each.argval, function.__globals__[each.argval], attributes)
            elif each.opname == "IMPORT_NAME":  # It may not have run yet, so the file must serve.
                self._note_module_file(each.argval)

    def _add_variable(self, name: str, value: object, attributes: set[Any]) -> None:
        """Of a module, only those of `attributes` count: the names that the function uses."""
        if not isinstance(value, ModuleType):
            self._add(f"the variable {name}", value)
            return
        is_users = self._is_users(value.__name__, note_version=False)
        for attribute in sorted(attributes.intersection(vars(value)), key=str):
            member = vars(value)[attribute]
            if is_users or callable(member):
                self._add_variable(f"{name}.{attribute}", member, attributes - {attribute})

    def _is_users(self, module: str, note_version: bool = True) -> bool:
        """Whether a module is the user's own code. If it is a library's, its version counts."""
        package = module.partition(".")[0]
        if package in sys.stdlib_module_names:
            return False
        file = getattr(sys.modules.get(module), "__file__", None)
        if package != "tictactoe" and (package == self._own_package or not _is_installed(file)):
            return True
        if note_version:
            self._add(
                f"the version of {package}", str(vars(sys.modules[package]).get("__version__"))
            )
        return False

    def _note_module_file(self, module: str) -> None:
        """Note the source files of a package of the user's, without importing it."""
        package = module.partition(".")[0]
        if package in ("", "__main__", "tictactoe") or package in sys.stdlib_module_names:
            return
        spec = importlib.util.find_spec(package)
        if spec is None or not spec.has_location or spec.origin is None:
            return
        if package == self._own_package or not _is_installed(spec.origin):
            paths = [spec.origin]
            for folder in spec.submodule_search_locations or ():
                paths += [
                    os.path.join(parent, name)
                    for parent, _, names in os.walk(folder)
                    for name in names
                    if name.endswith((".py", ".so", ".pyd"))
                ]
            root = os.path.dirname(spec.origin)
            self.files.update({f"the file {os.path.relpath(path, root)}": path for path in paths})

    def _note_program_files(self, value: Any) -> None:
        """Note the files in the command of a `Brain` or a `Program`."""
        if _is_ours(value) and isinstance(getattr(value, "command", None), list):
            program, *arguments = value.command
            for word in [shutil.which(program) or program, *arguments]:
                if os.path.isfile(path := os.path.join(value.cwd or "", word)):
                    self.files[f"the file {os.path.basename(word)}"] = path


def _hash(*pieces: object) -> str:
    hasher = hashlib.blake2b(digest_size=HASH_BYTES)
    for piece in pieces:
        hasher.update(piece if isinstance(piece, bytes) else ascii(piece).encode())
    return hasher.hexdigest()


def _hash_of_file(path: str) -> str:
    hasher = hashlib.blake2b(digest_size=HASH_BYTES)
    with contextlib.suppress(OSError), open(path, "rb") as file:  # A program may be unreadable.
        while chunk := file.read(CHUNK_BYTES):
            hasher.update(chunk)
    return hasher.hexdigest()


def _pickled_form(value: Any) -> str | tuple[Any, ...]:
    """Return the name under which `pickle` stores `value`, or the fields of its `__reduce__`."""
    with ErrorCapture():
        form = value.__reduce_ex__(PICKLE_PROTOCOL)
        if isinstance(form, str):
            return form
        make, arguments, state, items, pairs = (*form, None, None, None)[:5]
        if _is_ours(value) and isinstance(state, dict) and state.get("env"):
            state = {**state, "env": _without_whole_environment(state["env"])}
        return make, arguments, state, list(items or ()), list(pairs or ())
    return ()


def _without_whole_environment(env: Mapping[str, str]) -> dict[str, str]:
    """`env=os.environ` is no setting: it differs from one terminal to the next."""
    if env.keys() >= os.environ.keys():
        return {name: value for name, value in env.items() if os.environ.get(name) != value}
    return dict(env)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of a function, and of the functions and classes within it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _is_ours(value: object) -> bool:
    return any(base.__module__.startswith("tictactoe.") for base in type(value).__mro__)


def _is_installed(file: str | None) -> bool:
    return file is not None and not INSTALL_FOLDERS.isdisjoint(PurePath(file).parts)
