import shutil
import subprocess
import sys
from pathlib import Path

import tictactoe

PACKAGE = Path(tictactoe.__file__).parent
ON_DEMAND = ["cli", "arena", "analysis", "suites", "gomocup", "env", "records", "variants"]


def python(code, cwd=None):
    return subprocess.run([sys.executable, "-c", code], cwd=cwd, capture_output=True, text=True)


def test_the_core_loads_neither_numpy_nor_the_other_modules():
    loaded = python("import sys, tictactoe as t; t.best_move(t.Board()); print(*sys.modules)")
    names = set(loaded.stdout.split())
    assert "tictactoe.engine" in names and "numpy" not in names
    assert not names & {f"tictactoe.{name}" for name in ON_DEMAND}


def test_the_solver_is_loaded_on_first_use():
    code = "import sys, tictactoe as t; print('tictactoe.solver' in sys.modules)"
    code += "; t.solve; print('tictactoe.solver' in sys.modules)"
    assert python(code).stdout.split() == ["False", "True"]


def test_the_reader_of_grids_is_loaded_only_to_read_one():
    code = "import sys, tictactoe as t; b = t.Board(); str(b), b.from_string(b.to_string())"
    code += "; print(*sys.modules)"
    assert "tictactoe._notation.grids" not in python(code).stdout.split()
    read = python(code.replace("t.Board()", "t.Board.from_string('x../.../...')"))
    assert "tictactoe._notation.grids" in read.stdout.split()


def test_a_command_loads_only_what_it_needs():
    code = "import sys, tictactoe.cli as c; c.main(['solve', '3']); print(*sys.modules)"
    assert not {"numpy", "tictactoe.arena", "tictactoe.engine"} & set(python(code).stdout.split())


def test_an_unbuilt_checkout_says_what_to_run(tmp_path):
    unbuilt = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
    shutil.copytree(PACKAGE, tmp_path / "tictactoe", ignore=unbuilt)
    command = [sys.executable, "-S", "-c", "import tictactoe"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "pip install -e ." in done.stderr
