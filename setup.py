"""Compiles each .pyx file into an extension module, on every core.

A compiled module is kept in build/cache/ under a fingerprint of all that went into it, so a second
install compiles only what has changed. Dates would not do: pip builds in a fresh folder each time.
TICTACTOE_BUILD_CACHE names another folder for them, which several copies of the source can share.

TICTACTOE_CHECKS=invariants makes a debug build, which asserts the kernel's invariants.
TICTACTOE_CHECKS=1 adds the address and undefined-behaviour sanitizers to those.
"""

import copy
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import Cython
from Cython.Build.Dependencies import create_dependency_tree
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CACHE = Path(os.environ.get("TICTACTOE_BUILD_CACHE", "build/cache"))
HEADERS = sorted(Path("tictactoe").rglob("*.h"))
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
    "binding": False,
    "embedsignature": True,
    "embedsignature.format": "clinic",
    "auto_pickle": False,
    "autotestdict": False,
    "freethreading_compatible": True,
}
DEBUG = ["-O1", "-g", "-fno-wrapv", "-DTICTACTOE_DEBUG"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# GCC on Windows does not align the stack for AVX, but moves vectors as if it had (its bug 54412).
# Python's headers know a 64-bit Windows only from MSVC's macros.
MINGW = ["-Wa,-muse-unaligned-vector-move", "-DMS_WIN64"]
# The compiler's flags and the linker's, by the value of TICTACTOE_CHECKS.
FLAGS = {
    "": (["-O3", "-g0"], []),
    "0": (["-O3", "-g0"], []),
    "invariants": (DEBUG, []),
    "1": ([*DEBUG, *SANITIZERS], SANITIZERS),
}


def digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def own_inputs(source):
    """The project's files that a module is compiled from, and the C headers in their folders."""
    paths = (Path(name).resolve() for name in create_dependency_tree().all_dependencies(source))
    package = Path("tictactoe").resolve()
    own = sorted(path for path in paths if package in path.parents)
    folders = {path.parent for path in own}
    return [*own, *(header for header in HEADERS if header.resolve().parent in folders)]


class BuildKernel(build_ext):
    def finalize_options(self):
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()
        self.force = True  # The cache decides what is up to date.

    def build_extensions(self):
        checks = os.environ.get("TICTACTOE_CHECKS", "")
        if checks not in FLAGS:
            raise SystemExit(f"TICTACTOE_CHECKS must be 1 or invariants, not {checks!r}")
        self.flags = ([], []) if self.compiler.compiler_type == "msvc" else FLAGS[checks]
        commands = [getattr(self.compiler, name, None) for name in ("compiler_so", "linker_so")]
        if self.compiler.compiler_type == "mingw32" or "mingw32" in str(commands):
            self.flags = self.flags[0] + MINGW, self.flags[1]
        tools = sys.version, sysconfig.get_platform(), Cython.__version__, commands
        self.cache = CACHE / digest(tools, self.flags, DIRECTIVES)
        self.fingerprints = {
            extension.name: digest([path.read_bytes() for path in own_inputs(extension.sources[0])])
            for extension in self.extensions
        }
        super().build_extensions()

    def build_extension(self, extension):
        target = Path(self.get_ext_fullpath(extension.name))
        folder = self.cache / extension.name
        cached = folder / self.fingerprints[extension.name]
        if cached.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(cached, target)
            return
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        super().build_extension(self.translated(extension, folder / "module.c"))
        # In two steps, so that an interrupted build leaves no half of a module in the cache.
        os.replace(shutil.copy(target, folder / "draft"), cached)

    def translated(self, extension, c_file):
        """The extension with C for its source. Cython gets a process, as it holds the GIL."""
        directives = ",".join(f"{name}={value}" for name, value in DIRECTIVES.items())
        command = [sys.executable, "-m", "cython", "-X", directives, "-o", str(c_file)]
        if subprocess.run([*command, extension.sources[0]]).returncode:
            raise SystemExit(f"Cython could not compile {extension.sources[0]}")
        extension = copy.copy(extension)
        extension.sources = [str(c_file)]
        extension.extra_compile_args, extension.extra_link_args = self.flags
        return extension


extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=sorted({header.parent.as_posix() for header in HEADERS}),
    )
    for source in sorted(Path("tictactoe").rglob("*.pyx"))
]

setup(ext_modules=extensions, cmdclass={"build_ext": BuildKernel})
