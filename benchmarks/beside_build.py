"""This build beside another, such as the last release, on the work of the other benchmarks.

Each build runs in a process of its own, and the two take turns. A ratio under 1 means that this
build is the faster.
"""

import argparse
import contextlib
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import best_of, show, timed


def pushes(ttt, side, count):
    rng, games = random.Random(1), []
    for _ in range(count):
        board = ttt.Board(side)
        while not board.is_over:
            board.push(rng.choice(board.legal_moves()))
        games.append(board.moves)

    def trial():
        boards, started = [ttt.Board(side) for _ in games], time.perf_counter()
        for board, moves in zip(boards, games, strict=True):
            for move in moves:
                board.push(move)
                board.is_over  # noqa: B018
        return (time.perf_counter() - started) / sum(map(len, games))

    return trial


def playouts(ttt, board, games):
    plies = ttt.playouts(board, games, seed=1).plies
    return timed(lambda: ttt.playouts(board, games, seed=1), per=plies)


def reading(ttt, name, games):
    folder = tempfile.TemporaryDirectory()
    board = ttt.Board.from_moves([7 * ply for ply in range(50)], 20)
    game = ttt.records.Record(board, {"PB": "One", "PW": "Two"}, [0.25] * 50)
    ttt.records.write([game] * games, Path(folder.name) / name)
    return timed(lambda: ttt.records.read(Path(folder.name) / name), 100 // games, per=games)


def searching(ttt, board):
    def trial():
        result = ttt.Engine(seed=1).search(board, nodes=40_000)
        return result.seconds / result.nodes

    return trial


def importing():
    code = "import time; t = time.perf_counter(); import tictactoe; print(time.perf_counter() - t)"
    return lambda: float(subprocess.check_output([sys.executable, "-c", code]))


def solving(ttt, board, nodes):
    def run():
        with contextlib.suppress(ttt.LimitReached):
            ttt.solve(board, nodes=nodes)

    return timed(run, per=nodes)


def proving(ttt, board):
    folder = tempfile.TemporaryDirectory()
    return timed(lambda: ttt.proofs.prove(board, Path(folder.name) / "it.proof"))


def grading(ttt, **options):
    cases = ttt.suites.generate(ttt.Board(), 500, seed=1)
    return timed(lambda: ttt.suites.grade_solver(lambda _: 0, cases, **options), per=len(cases))


def matches(ttt, games):
    players = [lambda board: board.legal_moves()[0]] * 2
    return timed(
        lambda: ttt.arena.match(*players, board=ttt.Board(), games=games, seed=1), per=games
    )


def command(*words):
    line = [sys.executable, "-m", "tictactoe", *words]
    return timed(lambda: subprocess.check_output(line))


def work():
    """By label: what makes the trial, and how many rounds it gets."""
    import batches

    import tictactoe as ttt
    from tictactoe import Board, arena, env, mcts, proofs, records, suites, variants  # noqa: F401

    opening, pente = "h8 h7 j9 g10", variants.Pente.from_moves("j10 k11")
    game, renju = Board.from_moves(opening, 15), Board.from_moves(opening, 15, rule="renju")
    return {
        "import tictactoe": (importing, 30),
        "push + is_over, 3×3": (lambda: pushes(ttt, 3, 5000), 60),
        "push + is_over, 20×20": (lambda: pushes(ttt, 20, 200), 60),
        "legal_moves(), empty 20×20": (lambda: timed(Board(20).legal_moves, 5000), 60),
        "playouts, 3×3, a move": (lambda: playouts(ttt, Board(), 200_000), 30),
        "playouts, 15×15, a move": (lambda: playouts(ttt, Board(15), 10_000), 30),
        "playouts, 20×20, a move": (lambda: playouts(ttt, Board(20), 8000), 30),
        "playouts, Pente, a move": (lambda: playouts(ttt, variants.Pente(), 3000), 30),
        "solve(Board())": (lambda: timed(lambda: ttt.solve(Board()), 200), 40),
        "solve_moves(Board(4))": (lambda: timed(lambda: ttt.solve_moves(Board(4)), 200), 40),
        "batch, 3×3, a move": (lambda: batches.batch_trial(3), 30),
        "batch, 15×15, a move": (lambda: batches.batch_trial(15, steps=100), 30),
        "ten times the batch, 3×3": (lambda: batches.batch_trial(3, 40_960, 20), 20),
        "ten times the batch, 15×15": (lambda: batches.batch_trial(15, 40_960, 20), 20),
        "environment step, 3×3": (lambda: batches.environment_trial(env.env(), False), 30),
        "all of 4×4 with values": (lambda: timed(lambda: suites.training_arrays(Board(4))), 3),
        "a .psq of 50 moves": (lambda: reading(ttt, "game.psq", 1), 30),
        "a game of SGF": (lambda: reading(ttt, "games.sgf", 50), 15),
        "engine, 15×15, a node": (lambda: searching(ttt, Board.from_moves(opening, 15)), 80),
        "engine, 20×20, a node": (lambda: searching(ttt, Board.from_moves(opening, 20)), 80),
        "engine, Pente, a node": (lambda: searching(ttt, pente), 80),
        "engine, renju, a node": (lambda: searching(ttt, renju), 40),
        "playouts, renju, a move": (lambda: playouts(ttt, renju, 2000), 30),
        "Board(15)": (lambda: timed(lambda: Board(15), 20_000), 60),
        "copy(), 15×15": (lambda: timed(game.copy, 20_000), 60),
        "observe(), 15×15": (lambda: timed(game.observe, 10_000), 60),
        "to_png(), 15×15": (lambda: timed(game.to_png, 5), 30),
        "perft, 3×3": (lambda: timed(lambda: ttt.perft(Board())), 40),
        "perft, 15×15": (lambda: timed(lambda: ttt.perft(game, 4)), 20),
        "mcts, 3×3": (lambda: timed(lambda: mcts.search(Board(), simulations=20_000, seed=1)), 30),
        "mcts, 15×15": (lambda: timed(lambda: mcts.search(game, simulations=5000, seed=1)), 30),
        "best_move, 3×3": (lambda: timed(lambda: ttt.best_move(Board(), seed=1), 20), 40),
        "terni lapilli": (lambda: timed(lambda: ttt.solve_moves(variants.TerniLapilli()), 5), 30),
        "grade_solver, a case": (lambda: grading(ttt), 30),
        "grade_solver with a limit": (lambda: grading(ttt, time_limit=10), 30),
        "a match of quick players": (lambda: matches(ttt, 200), 30),
        "generate, 7×7, medium": (
            lambda: timed(lambda: suites.generate(Board(7), 6, seed=1, difficulty="medium")),
            8,
        ),
        "prove, 4×4": (lambda: proving(ttt, Board(4)), 60),
        "prove, 7×7": (lambda: proving(ttt, Board(7)), 10),
        "the command solve 3": (lambda: command("solve", "3"), 20),
        "solve, 15×15, a node": (lambda: solving(ttt, Board(15), 200_000), 10),
        "solve, renju 6×6, a node": (lambda: solving(ttt, Board(6, rule="renju"), 200_000), 20),
        "solve, 9×9, a node": (lambda: solving(ttt, Board(9), 100_000), 10),
        "solve, 7×7": (lambda: timed(lambda: ttt.solve(Board(7))), 15),
        "solve, 7×8": (lambda: timed(lambda: ttt.solve(Board(7, 8))), 2),
    }


def serve():
    """Run a trial for each label that comes in, and print its seconds."""
    labels, trials = work(), {}
    for line in sys.stdin:
        label = line.strip()
        if label not in trials:
            trials[label] = labels[label][0]()
        print(trials[label](), flush=True)


def asking(worker, label):
    def trial():
        print(label, file=worker.stdin, flush=True)
        return float(worker.stdout.readline())

    return trial


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="an interpreter that has the other build installed")
    parser.add_argument("only", nargs="*", help="only the work whose label has one of these words")
    args = parser.parse_args()
    command = ["-X", "utf8", "-c", "import beside_build; beside_build.serve()"]
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    folder = Path(__file__).parent
    with (
        subprocess.Popen([sys.executable, *command], cwd=folder, **options) as ours,
        subprocess.Popen([Path(args.python).absolute(), *command], cwd=folder, **options) as theirs,
    ):
        for label, (_, rounds) in work().items():
            if not args.only or any(word in label for word in args.only):
                this, other = best_of(asking(ours, label), asking(theirs, label), rounds=rounds)
                times = f"{show(this):>9} {show(other):>9}"
                print(f"{label:<28} {times}  {this / other:.3f}", flush=True)


if __name__ == "__main__":
    main()
