"""A contract for import-linter that sees Cython too.

Import-linter reads only .py files. This adds the compiled modules to its graph, with their imports
and cimports, so that one list of layers in pyproject.toml holds for both languages.
It also refuses:

- an import of another package's private module, or of a private name in another package;
- `cimport *`;
- a textual include, anywhere but in the search that is compiled at three widths.
"""

import re
from pathlib import Path

from importlinter.contracts.layers import LayersContract

CYTHON = (".pyx", ".pxd", ".pxi")
MAY_INCLUDE = {
    "tictactoe._kernel.exact.narrow",
    "tictactoe._kernel.exact.medium",
    "tictactoe._kernel.exact.wide",
}
IMPORT = re.compile(r"^ *from (\.*)([\w.]*) c?import (\([^)]*\)|.*)|^ *c?import ([\w.]+)", re.M)


def module_of(path):
    return ".".join(path.with_suffix("").parts).removesuffix(".__init__")


def source_of(found, path):
    """The module that an import statement in `path` names, and the names that it takes from it."""
    dots, source, names, whole = found.groups("")
    package = path.parts[: -len(dots)] if dots else ()
    names = re.findall(r"(\w+)(?: as \w+)?", re.sub("#.*", "", names))
    return ".".join(filter(None, [*package, source or whole])), names


def imports_in(path, modules):
    """Each of the package's modules that a file imports, with the line that does so."""
    text = path.read_text("utf-8")
    for found in IMPORT.finditer(text):
        source, names = source_of(found, path)
        for name in names or [""]:
            imported = f"{source}.{name}" if f"{source}.{name}" in modules else source
            if imported in modules:
                yield imported, text.count("\n", 0, found.start()) + 1, found[0]


def refuse_shortcuts(path):
    text = path.read_text("utf-8")
    if re.search(r"cimport\s+\(?\s*\*", text):
        raise SystemExit(f"{path}: name what is cimported, in place of *")
    if re.search(r"^\s*include\s", text, re.M) and module_of(path) not in MAY_INCLUDE:
        raise SystemExit(f"{path}: use a .pxd file in place of a textual include")


def refuse_private_imports(path):
    """Refuse a private name below another top-level package. `_search.value` is open to all."""
    text = path.read_text("utf-8")
    for found in IMPORT.finditer(text):
        source, names = source_of(found, path)
        root, package, *below = [*source.split("."), ""]
        if root == "tictactoe" and package not in ("", Path(path.parts[1]).stem):
            for name in [*below, *names]:
                if name.startswith("_") and not name.endswith("__"):
                    raise SystemExit(f"{path}: {name} is private to tictactoe.{package}")


class CythonLayers(LayersContract):
    def check(self, graph, verbose):
        paths = [path for path in Path("tictactoe").rglob("*") if path.suffix in (*CYTHON, ".py")]
        compiled = {module_of(path) for path in paths if path.suffix in CYTHON}
        for module in compiled:
            graph.add_module(module)
        for path in paths:
            refuse_private_imports(path)
            if path.suffix in CYTHON:
                refuse_shortcuts(path)
            for imported, number, line in imports_in(path, graph.modules):
                if path.suffix in CYTHON or imported in compiled:
                    graph.add_import(
                        importer=module_of(path),
                        imported=imported,
                        line_number=number,
                        line_contents=line,
                    )
        return super().check(graph, verbose)
