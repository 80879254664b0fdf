"""Times every public call and command beside a floor, and prints the worst ratio first.

A floor is a peer, the plainest code that does the job, or our own cheapest call of that kind. Each
row of `call_table` has a statement and its floor, which run on the inputs that are made here.
"""

import argparse
import contextlib
import os
import pickle
import random
import re
import subprocess
import sys
import tempfile
import timeit
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import call_table
import numpy as np
import pyspiel
from easyAI import AI_Player, Negamax, TranspositionTable
from easyAI.games import TicTacToe
from open_spiel.python.algorithms.minimax import alpha_beta_search
from pettingzoo.classic import tictactoe_v3
from timing import best_of, show

import tictactoe as ttt
from tictactoe import (
    Board,
    analysis,
    engine,
    env,
    gomocup,
    mcts,
    proofs,
    puzzles,
    records,
    suites,
)
from tictactoe.variants import Pente, TerniLapilli

TRIAL_SECONDS = 0.01
SLOW_SECONDS = 0.1  # A statement that takes longer gets fewer rounds.
ECHO = "import sys\nfor line in sys.stdin: print(0, flush=True)"  # A solver that does no work.
DRAW = random.Random(0)


def at_random(board):
    return DRAW.choice(board.legal_moves())


def at_level_4(board):
    return ttt.best_move(board, level=4, seed=DRAW.getrandbits(32))


def play_out(start, player=at_random):
    board = start.copy()
    while not board.is_over:
        board.push(player(board))
    return board


def push_all(board, moves):
    for move in moves:
        board.push(move)
        board.is_over  # noqa: B018


def apply_all(state, moves):
    for move in moves:
        state.apply_action(move)
        state.is_terminal()


def step_all(game, moves):
    game.reset()
    for move in moves:
        game.last()
        game.step(move)


def ask_all(program, count):
    for _ in range(count):
        program.stdin.write("3 .../.../... X\n")
        program.stdout.readline()


def count_with_a_dict(board, seen):
    key = board.key(symmetric=True)
    if key not in seen:
        after = (count_with_a_dict(board._after(move), seen) for move in board.legal_moves())
        seen[key] = sum(after) or 1
    return seen[key]


def even(planes, masks):
    return masks, np.zeros(len(masks))


def python(*words):
    subprocess.run([sys.executable, *words], input=b"", capture_output=True, check=True)


def command(line):
    python("-m", "tictactoe", *line.split())


def fresh(name):
    Path(name).unlink(missing_ok=True)
    return name


class Tabled(TicTacToe):
    def ttentry(self):
        return tuple(self.board), self.current_player


def easy_ai():
    search = Negamax(9, tt=TranspositionTable())
    search(Tabled([AI_Player(search), AI_Player(search)]))


def unfinished(start, plies, player):
    """A game of so many plies, in which nobody can win at once."""
    while True:
        board = start.copy()
        while len(board.moves) < plies and not board.is_over:
            board.push(player(board))
        if not (board.is_over or board.winning_moves(ttt.X) or board.winning_moves(ttt.O)):
            return board


def inputs_of(start, plies):
    """The names that a row for one game may use."""
    board = unfinished(start, plies, at_random)
    quiet = unfinished(start, min(plies, 10), at_level_4)
    shape = {} if type(start) is not Board else {"rows": start.rows, "rule": start.rule}
    names = {
        "start": start,
        "Game": type(start),
        "shape": shape,
        "board": board,
        "quiet": quiet,
        "moves": board.moves,
        "named": " ".join(map(board.name, board.moves)),
        "move": board.legal_moves()[-1],
        "name": board.name(board.legal_moves()[-1]),
        "text": board.to_string(),
        "diagram": str(board),
        "array": board.to_numpy(),
        "stored": pickle.dumps(board),
        "game": play_out(start, at_level_4),
    }
    if shape:
        batch = names["batch"] = ttt.Batch(1024, **shape, seed=1)
        for _ in range(300):
            batch.step(batch.random_moves())
            batch.reset(batch.is_over)
        names["plain"] = Board.from_moves(board.moves, start.rows)
    return names


def peer_of(side):
    game = pyspiel.load_game(*["tic_tac_toe"] if side == 3 else ["gomoku", {"size": side}])
    board, state = unfinished(Board(side), 4 if side == 3 else 90, at_random), None
    apply_all(state := game.new_initial_state(), board.moves)
    return {"side": side, "peer": game, "state": state, "board": board, "moves": board.moves}


def shared_inputs(stack):
    """The names that a row of long work may use. Its files lie in the working folder."""
    cases = suites.generate(Board(4), 100, seed=DRAW.getrandbits(32))
    suites.write(cases, "suite.tsv")
    games = [play_out(Board(15)) for _ in range(100)]
    for name, count in [("games.txt", 100), ("games.sgf", 100), ("game.psq", 1)]:
        records.write(games[:count], name)
    proofs.prove(Board(7), "7.proof")
    echo, pipes = [sys.executable, "-c", ECHO], dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    renju, freestyle = (inputs_of(Board(15, rule=rule), 2) for rule in ("renju", "freestyle"))
    return {
        "cases": cases,
        "games": games,
        "small": Board.from_moves("b2"),
        "by_key": {Board.from_moves("b2").key(): 0},
        "won": Board.from_moves("h8 a1 i8 a3 i9 a5 j9 c1", 15),
        "renju_batch": renju["batch"],
        "free_batch": freestyle["batch"],
        "program": stack.enter_context(suites.Program(echo)),
        "pipe": stack.enter_context(subprocess.Popen(echo, text=True, bufsize=1, **pipes)),
        "brain": stack.enter_context(gomocup.Brain([sys.executable, "-m", "tictactoe.gomocup"])),
        # These close first, since a forked worker holds the pipes above open.
        "threads": stack.enter_context(ThreadPoolExecutor(2)),
        "processes": stack.enter_context(ProcessPoolExecutor(2)),
        "our_env": env.env(),
        "their_env": tictactoe_v3.env(),
        "solo": env.gym_env(opponent=at_random),
    }


def rows(stack):
    """Yield a title, a statement, its floor, and their names."""
    games = {"3×3": (Board(), 2), "terni": (TerniLapilli(), 4), "Pente": (Pente(), 60)}
    games |= {f"19×19 {rule}": (Board(19, rule=rule), 60) for rule in ttt._checks.RULES}
    for title, game in games.items():
        names = inputs_of(*game)
        table = call_table.EVERY_GAME + call_table.BOARDS * bool(names["shape"])
        yield from ((title, *row, names) for row in table)
    for side in (3, 20):
        names = peer_of(side)
        yield from ((f"{side}×{side}", *row, names) for row in call_table.BESIDE_OPENSPIEL)
    names = shared_inputs(stack)
    yield from (("", *row, names) for row in call_table.OTHERS + call_table.COMMANDS)


def measure(statements, names):
    """The statements alone are timed, since a call round a quick one would cost as much again."""
    timers = [timeit.Timer(each, globals=globals() | names) for each in statements]
    once = [min(timer.repeat(2, 1)) for timer in timers]
    counts = [max(1, int(TRIAL_SECONDS / seconds)) for seconds in once]
    trials = [lambda t=t, n=n: t.timeit(n) / n for t, n in zip(timers, counts, strict=True)]
    return best_of(*trials, rounds=1 if max(once) > SLOW_SECONDS else 5)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the rows that match it")
    parser.add_argument("--seed", type=int, default=1, help="of the inputs")
    args, results = parser.parse_args(), []
    DRAW.seed(args.seed)
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        stack.callback(os.chdir, os.getcwd())
        os.chdir(folder)
        for title, ours, floor, names in rows(stack):
            if re.search(args.pattern, f"{title} {ours}"):
                print(f"{title} {ours}"[:78].ljust(78), end="\r", file=sys.stderr)
                mine, least = measure([ours, floor], names)
                line = f"{title} {ours}: {show(mine)}  |  {floor}: {show(least)}"
                results.append((mine / least, line.lstrip()))
    for ratio, line in sorted(results, reverse=True):
        print(f"{ratio:8.3g}×  {line}")


__all__ = ["alpha_beta_search", "analysis", "engine", "mcts", "puzzles"]  # For the statements.

if __name__ == "__main__":
    main()
