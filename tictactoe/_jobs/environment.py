"""The environment variables that an outside program gets, which leave out the caller's secrets."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping

from .._checks import show

# The variables that are passed on unasked. They are whole names, since a prefix such as `LC_` or
# `PYTHON` could match a secret. `JAVA_TOOL_OPTIONS` and proxy settings often hold passwords.
INHERITED = {
    "programs and folders": "PATH HOME USER LOGNAME TMPDIR TEMP TMP",
    "locale": "LANG LANGUAGE LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_MONETARY LC_NUMERIC "
    "LC_TIME TZ",
    "dynamic loader": "LD_LIBRARY_PATH LD_PRELOAD DYLD_LIBRARY_PATH DYLD_FALLBACK_LIBRARY_PATH "
    "DYLD_FRAMEWORK_PATH QEMU_LD_PREFIX ASAN_OPTIONS UBSAN_OPTIONS",
    "Windows": "SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT OS USERNAME USERPROFILE HOMEDRIVE "
    "HOMEPATH APPDATA LOCALAPPDATA ALLUSERSPROFILE PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) "
    "PROGRAMW6432 NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE",
    "Wine": "WINEPREFIX WINEARCH WINEPATH WINEDEBUG WINELOADER WINESERVER WINEDLLPATH "
    "WINEDLLOVERRIDES WINEESYNC WINEFSYNC",
    "Python": "VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION PYTHONHOME PYTHONPATH "
    "PYTHONUSERBASE PYTHONNOUSERSITE PYTHONUTF8 PYTHONIOENCODING PYTHONUNBUFFERED",
    "other runtimes": "JAVA_HOME CLASSPATH DOTNET_ROOT NODE_PATH",
    "share of the hardware": "OMP_NUM_THREADS CUDA_VISIBLE_DEVICES",
}
SHORTEST_SECRET = 4  # Hiding a shorter value, such as "1", would garble every message.


def checked_env(env: Mapping[str, str] | None) -> dict[str, str]:
    """Return a copy of an `env` argument. No error shows a value."""
    if env is None:
        return {}
    if not isinstance(env, Mapping):
        raise TypeError(f"env must map names to values, but its type is {type(env).__name__}")
    for name, value in env.items():
        if not isinstance(name, str):
            raise TypeError(f"a name in env must be a string, not {show(name)}")
        # Windows has hidden variables whose names begin with "=".
        if not name or "\0" in name or "=" in (name[1:] if os.name == "nt" else name):
            start = name.partition("=")[0]
            raise ValueError(f"a name in env is empty, or has '=' or NUL in it: {show(start)}")
        if not isinstance(value, str):
            raise TypeError(f"env[{show(name)}] must be a string, not {type(value).__name__}")
        if "\0" in value:
            raise ValueError(f"env[{show(name)}] has a NUL character in it")
    return dict(env)


def child_environment(env: Mapping[str, str]) -> dict[str, str]:
    """Return our values of the `INHERITED` variables, with `env` on top."""
    names = " ".join(INHERITED.values()).split()
    variables = {name: os.environ[name] for name in names if name in os.environ}
    for name, value in env.items():
        variables[name.upper() if os.name == "nt" else name] = value  # Windows ignores case.
    return variables


def hide_values(text: str, env: Mapping[str, str]) -> str:
    """Replace each value of `env` in a line of text by `$NAME`.

    A value of several lines, such as a key, is looked for line by line.
    """
    names = {
        part: name
        for name, value in env.items()
        for part in map(str.strip, value.splitlines())
        if len(part) >= SHORTEST_SECRET and part in text
    }
    if not names:
        return text
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(longest_first, lambda found: f"${names[found[0]]}", text)


def variables_named(names: Iterable[str]) -> dict[str, str]:
    """Return our values of the variables that `--env` names. No error shows a value."""
    variables = {}
    for name in names:
        if "=" in name:
            raise ValueError("--env takes a variable's name alone: set its value in the shell")
        if name not in os.environ:
            raise ValueError(f"--env names {show(name)}, which is not set")
        variables[name] = os.environ[name]
    return variables
