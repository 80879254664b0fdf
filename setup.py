"""Compiles each .pyx file into an extension module, on every core.

A compiled module is kept in build/cache/ under a fingerprint of all that went into it, so a second
install compiles only what has changed. Dates would not do: pip builds in a fresh folder each time.
TICTACTOE_BUILD_CACHE names another folder for them, which several copies of the source can share.

TICTACTOE_CHECKS=invariants makes a debug build, which asserts the kernel's invariants.
TICTACTOE_CHECKS=1 adds the address and undefined-behaviour sanitizers to those.
"""

import contextlib
import gc
import hashlib
import math
import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

import Cython
from Cython.Build.Dependencies import create_dependency_tree, cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CACHE = Path(os.environ.get("TICTACTOE_BUILD_CACHE", "build/cache"))
HEADERS = sorted(Path("tictactoe").rglob("*.h"))
DEVELOPMENT_ONLY = "tictactoe._probe"  # For the tests and training. No wheel has it.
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
RELEASE = ["-O2", "-g0", "-w"]  # Looking for warnings in generated C is slow, and finds little.
# These run 10 to 70% faster with -O3, which unrolls their loops over bitboards. The other modules
# gain nothing by it, and compile in two thirds of the time without.
UNROLLED = re.compile(
    r"\.(alphabeta|batch|enumerate|fullwidth|hubs|mcts|medium|move_order|network|renju|threats|wide)\b"
)
DEBUG = ["-O1", "-g", "-fno-wrapv", "-DTICTACTOE_DEBUG"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# GCC on Windows does not align the stack for AVX, but moves vectors as if it had (its bug 54412).
# Python's headers know a 64-bit Windows only from MSVC's macros.
MINGW = ["-Wa,-muse-unaligned-vector-move", "-DMS_WIN64"]
# The compiler's flags and the linker's, by the value of TICTACTOE_CHECKS.
FLAGS = {
    "": (RELEASE, []),
    "0": (RELEASE, []),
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


def usable_cores():
    """A container may see all of its host's cores, but have the time of only a few."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with contextlib.suppress(OSError, ValueError):  # There may be no such file, or "max" in it.
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


class BuildKernel(build_ext):
    def finalize_options(self):
        super().finalize_options()
        self.parallel = self.parallel or usable_cores()
        self.force = True  # The cache decides what is up to date.

    def run(self):
        if not (self.inplace or self.editable_mode):
            self.extensions = [each for each in self.extensions if each.name != DEVELOPMENT_ONLY]
        super().run()

    def build_extensions(self):
        commands = [getattr(self.compiler, name, None) for name in ("compiler_so", "linker_so")]
        tools = sys.version, sysconfig.get_platform(), Cython.__version__, commands
        cache = CACHE / digest(tools, self.flags(""), DIRECTIVES)
        self.cached = {}
        for extension in self.extensions:
            flags = self.flags(extension.name)
            texts = [path.read_bytes() for path in own_inputs(extension.sources[0])]
            self.cached[extension.name] = cache / extension.name / digest(texts, flags)
            extension.extra_compile_args, extension.extra_link_args = flags
        self.translate([each for each in self.extensions if not self.cached[each.name].exists()])
        super().build_extensions()

    def flags(self, module):
        """Return the compiler's flags and the linker's for a module."""
        checks = os.environ.get("TICTACTOE_CHECKS", "")
        if checks not in FLAGS:
            raise SystemExit(f"TICTACTOE_CHECKS must be 1 or invariants, not {checks!r}")
        if self.compiler.compiler_type == "msvc":
            return [], []
        compiling, linking = FLAGS[checks]
        if compiling is RELEASE and UNROLLED.search(module):
            compiling = [*RELEASE, "-O3"]
            if module.endswith(".playouts"):  # Its short loops over a row gain a quarter.
                compiling.append("-funroll-loops")
        if "mingw32" in f"{self.compiler.compiler_type} {self.compiler.compiler_so}":
            return compiling + MINGW, linking
        return compiling, linking

    def translate(self, extensions):
        """Give these extensions C for their source."""
        if not extensions:
            return
        gc.set_threshold(1_000_000)  # By default, Cython spends a third of its time collecting.
        translated = cythonize(
            extensions,
            nthreads=self.parallel,
            build_dir=self.build_temp,
            compiler_directives=DIRECTIVES,
            force=True,
            quiet=True,
        )
        for extension, in_c in zip(extensions, translated, strict=True):
            extension.sources = in_c.sources

    def build_extension(self, extension):
        target, cached = Path(self.get_ext_fullpath(extension.name)), self.cached[extension.name]
        if cached.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(cached, target)
            return
        super().build_extension(extension)
        shutil.rmtree(cached.parent, ignore_errors=True)
        cached.parent.mkdir(parents=True)
        # In two steps, so that an interrupted build leaves no half of a module in the cache.
        os.replace(shutil.copy(target, cached.with_name("draft")), cached)


if __name__ == "__main__":  # Cython's worker processes may import this file.
    extensions = [
        Extension(
            ".".join(source.with_suffix("").parts),
            [source.as_posix()],
            include_dirs=sorted({header.parent.as_posix() for header in HEADERS}),
        )
        for source in sorted(Path("tictactoe").rglob("*.pyx"))
    ]
    setup(ext_modules=extensions, cmdclass={"build_ext": BuildKernel})
