"""Plants each of a list of faults in a copy of the checkout, and expects a check to fail on it.

A test that cannot fail looks just like one that passes, so this is the test of the tests. It needs
a `python` that has the extras `test` and `lint`, Cython and setuptools. Arguments pick faults by a
word of their name.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
LAYERS = [sys.executable, "-c", "from importlinter.cli import lint_imports_command as c; c()"]
CHECKER = [sys.executable, "tests/long/refused_proofs.py"]


class Fault(NamedTuple):
    name: str
    path: str
    right: str
    wrong: str
    check: list[str]


def pytest(file, test):
    return [sys.executable, "-m", "pytest", "-qx", f"tests/{file}", "-k", test]


OTHER_RULES = pytest("solver/test_other_rules.py", "test")
RENJU_CLAIMS = pytest("solver/test_renju_defence.py", "each_claim")
FAULTS = [
    Fault(
        "a board without a position pickles",
        "tictactoe/_game.pyx",
        "        text = Game.to_string(self, moves=True)\n",
        "        text = Game.to_string(self, moves=True) if self.pos.geometry else './'\n",
        pytest("project/test_bad_input.py", "skips_init"),
    ),
    Fault(
        "a board without a position answers",
        "tictactoe/variants.pyx",
        "        ready(self)\n        return self.pos.pairs[side]",
        "        return self.pos.pairs[side]",
        pytest("project/test_bad_input.py", "skips_init"),
    ),
    Fault(
        "a damaged pickle gets an obscure error",
        "tictactoe/_notation/positions.pyx",
        'raise InvalidBoardError("moves= does not lead to this grid")',
        'raise KeyError("moves")',
        pytest("project/test_bad_input.py", "damaged_pickles"),
    ),
    Fault(
        "a damaged pickle of a batch is misread",
        "tictactoe/batch.pyx",
        "if not -1 <= rows[1 + cell] <= 1:",
        "if rows[1 + cell] == 100:",
        pytest("project/test_bad_input.py", "damaged_pickles"),
    ),
    Fault(
        "an engine's command goes through a shell",
        "tictactoe/_jobs/process_group.py",
        "        command,\n",
        '        __import__("shlex").join(command).replace("\';\'", ";"), shell=True,\n',
        pytest("gomocup", "no_shell"),
    ),
    Fault(
        "the engine takes a good score for a proof",
        "tictactoe/_search/driver.py",
        "        spent = self.limits.nodes, self.limits.seconds\n",
        "        value = 1 if value is None and score > 0 else value\n"
        "        spent = self.limits.nodes, self.limits.seconds\n",
        pytest("engine", "only_with_a_proof"),
    ),
    Fault(
        "the reference has a name only in its prose",
        "docs/api.md",
        "`turn`, `moves` | Read-only",
        "`turn` and the moves | Read-only",
        pytest("project/test_docs.py", "reference_names"),
    ),
    Fault(
        "generate starts afresh in spite of its checkpoint",
        "tictactoe/suites/_generate.py",
        "    with Checkpoint(",
        "    checkpoint and open(checkpoint, 'w').close()\n    with Checkpoint(",
        pytest("project/test_stored.py", "checkpoint_of_generate"),
    ),
    Fault(
        "a documented argument is renamed",
        "tictactoe/counting.py",
        "def playouts(board: Game, count: int,",
        "def playouts(board: Game, games: int,",
        pytest("project/test_documented_names.py", "a_name_and_its_arguments"),
    ),
    Fault(
        "a compiled module imports from above",
        "tictactoe/_arrays.pyx",
        "from . import _checks as checks\n",
        "from . import _checks as checks\nfrom .solver import solve\n",
        LAYERS,
    ),
    Fault(
        "the kernel cimports from above",
        "tictactoe/_kernel/threats/state.pxd",
        "from ..game.position cimport Side\n",
        "from ..game.position cimport Side\nfrom ..network.evaluator cimport (\n    value,\n)\n",
        LAYERS,
    ),
    Fault(
        "Python imports a compiled module from above",
        "tictactoe/_notation/names.py",
        "def cell_name(row: int, col: int) -> str:\n",
        "def cell_name(row: int, col: int) -> str:\n    from .._game import Game\n",
        LAYERS,
    ),
    Fault(
        "a take-back leaves the captures in the key",
        "tictactoe/_kernel/tactics/patterns.pxd",
        "    toggle_pairs(board, victim ^ 1, board.pos.pairs[victim ^ 1])\n",
        "    toggle_pairs(board, victim ^ 1, board.pos.pairs[victim ^ 1] * is_new)\n",
        pytest("kernel/test_incremental.py", "captures"),
    ),
    Fault(
        "certificates: a zone lets the loser win instead of blocking",
        "tictactoe/_kernel/exact/negamax.pxi",
        "keep_gaps(search, node, node.mover, 2)",
        "keep_gaps(search, node, node.mover, 1)",
        CHECKER,
    ),
    Fault(
        "certificates: a zone leaves out the twins",
        "tictactoe/_kernel/exact/negamax.pxi",
        "node.zone = either(node.zone, node.twins)",
        "pass",
        CHECKER,
    ),
    Fault(
        "certificates: a pairing leaves out a line",
        "tictactoe/_kernel/exact/pairing.pxi",
        "ask_for_hubs(search, node.counts[ATTACKER], preferred)",
        "ask_for_hubs(search, node.counts[ATTACKER] - 1, preferred)",
        CHECKER,
    ),
    Fault(
        "certificates: a game that falls apart is held once its first part is",
        "tictactoe/_kernel/exact/negamax.pxi",
        "if result == ATTACKER or node.plan == SECOND_PART:",
        "if True:",
        CHECKER,
    ),
    Fault(
        "certificates: a lemma needs no more gaps before the foe's move than after it",
        "tictactoe/_kernel/lemmas/claim.pxd",
        "<uint8_t>(need + (need < most))",
        "need",
        CHECKER,
    ),
    Fault(
        "certificates: a lemma that nearly fits is taken for one that does",
        "tictactoe/_kernel/threats/dfpn.pyx",
        "if has_gaps(search.cache.windows, &cached.claim, gaps):\n                    best",
        "if True:\n                    best",
        CHECKER,
    ),
    Fault(
        "rules: a three counts though its straight four is forbidden",
        "tictactoe/_kernel/game/renju.pyx",
        "and violation_at(stones, completions[i][end]) == NO_VIOLATION",
        "",
        pytest("board/test_other_rules.py", "every_depth"),
    ),
    Fault(
        "rules: the verdict on a forbidden cell rests on that cell alone",
        "tictactoe/_kernel/game/renju.pyx",
        "for distance in range(1, RENJU_K + 1):",
        "for distance in range(0):",
        OTHER_RULES,
    ),
    Fault(
        "rules: the potential cuts though the defender has forbidden moves",
        "tictactoe/_kernel/fullwidth/search.pyx",
        "if not (board.pos.rules.has_forbidden and search.attacker != RESTRICTED):",
        "if True:",
        OTHER_RULES,
    ),
    Fault(
        "rules: a cell without a window of its own is taken for inert",
        "tictactoe/_kernel/fullwidth/search.pyx",
        "if length + run_beyond(pos.geometry, room.words, bit, -step) >= pos.rules.k:",
        "if False:",
        OTHER_RULES,
    ),
    Fault(
        "rules: the relaxed game's defender keeps windows that could get too long",
        "tictactoe/_kernel/exact/line_game.pyx",
        "if not wins_by_long_runs(pos.rules, attacker ^ 1):",
        "if False:",
        OTHER_RULES,
    ),
    Fault(
        "renju: a three never puts a cell in danger",
        "tictactoe/_kernel/fullwidth/fouls.pxd",
        "add_all(&threes, &marks.cells[<int>THREE][direction])",
        "pass",
        RENJU_CLAIMS,
    ),
    Fault(
        "renju: two fours on one track are legal",
        "tictactoe/_kernel/fullwidth/fouls.pxd",
        'FOUL, b"#_###_#", 5)',
        'FOUL, b"######", 6)',
        RENJU_CLAIMS,
    ),
    Fault(
        "renju: a pair may put an earlier one in danger",
        "tictactoe/_kernel/fullwidth/safe_pairs.pxd",
        "if not some(both(in_danger(&after.completed), after.paired)):",
        "if True:",
        RENJU_CLAIMS,
    ),
    Fault(
        "renju: a proof serves other moves, though it needs this one as a wall",
        "tictactoe/_kernel/fullwidth/defence.pyx",
        "is_default = not some(both(reply.needs, move))",
        "is_default = True",
        RENJU_CLAIMS,
    ),
    Fault(
        "renju: a recent proof fits without its walls",
        "tictactoe/_kernel/fullwidth/recent_proofs.pxd",
        "without(claim.walls, noughts)",
        "both(claim.zone, noughts)",
        RENJU_CLAIMS,
    ),
    Fault(
        "renju: the table forgets the second word of a zone",
        "tictactoe/_kernel/fullwidth/defence.pyx",
        "proof.needs.words[0] | proof.needs.words[1]",
        "proof.needs.words[0]",
        RENJU_CLAIMS,
    ),
]


def passes(check, copy):
    build = [sys.executable, "setup.py", "-q", "build_ext", "--inplace"]
    if check is not LAYERS:
        subprocess.run(build, cwd=copy, check=True, capture_output=True)
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(copy), str(copy / ".ci")])}
    status = subprocess.run(check, cwd=copy, env=environment, capture_output=True).returncode
    if status not in (0, 1):
        raise SystemExit(f"{check} ended with {status}")
    return status == 0


def main():
    faults = [fault for fault in FAULTS if all(word in fault.name for word in sys.argv[1:])]
    missed, passing = 0, []
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "checkout"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache"))
        for fault in faults:
            path = copy / fault.path
            text = path.read_text("utf-8")
            is_sound = fault.check in passing or passes(fault.check, copy)
            if text.count(fault.right) != 1 or not is_sound:
                raise SystemExit(f"{fault.name}: the code has changed, or the check fails anyway")
            passing.append(fault.check)
            path.write_text(text.replace(fault.right, fault.wrong), "utf-8")
            is_missed = passes(fault.check, copy)
            path.write_text(text, "utf-8")
            missed += is_missed
            print(f"{'MISSED' if is_missed else 'caught'}: {fault.name}", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
