"""Moves from Python, and random playouts, beside OpenSpiel."""

import argparse
import random
import subprocess
import time

import pyspiel
from open_spiel.python.algorithms.mcts import RandomRolloutEvaluator
from timing import compare, timed

from tictactoe import Board, playouts


def random_games(side, count):
    rng, games = random.Random(1), []
    for _ in range(count):
        board = Board(side)
        while not board.is_over:
            board.push(rng.choice(board.legal_moves()))
        games.append(board.moves)
    return games


def pushes(side, game, count):
    games = random_games(side, count)
    plies = sum(map(len, games))

    def ours():
        boards, started = [Board(side) for _ in games], time.perf_counter()
        for board, moves in zip(boards, games, strict=True):
            for move in moves:
                board.push(move)
                board.is_over  # noqa: B018
        return (time.perf_counter() - started) / plies

    def theirs():
        states, started = [game.new_initial_state() for _ in games], time.perf_counter()
        for state, moves in zip(states, games, strict=True):
            for move in moves:
                state.apply_action(move)
                state.is_terminal()
        return (time.perf_counter() - started) / plies

    compare(f"push + is_over, {side}×{side}", ours, "OpenSpiel", theirs, rounds=15)


def rollouts(side, game, games):
    theirs, start = RandomRolloutEvaluator(games), game.new_initial_state()
    compare(
        f"playouts, {side}×{side}, a game",
        timed(lambda: playouts(Board(side), 100 * games, seed=1), per=100 * games),
        "OpenSpiel",
        timed(lambda: theirs.evaluate(start), per=games),
    )


def playouts_beside(yardstick, side, games):
    board = Board(side)
    plies = playouts(board, games, seed=1).plies
    command = [yardstick, "playouts", str(side), str(board.k), str(games)]
    compare(
        f"playouts, {side}×{side}, a move",
        timed(lambda: playouts(board, games, seed=1), per=plies),
        "yardstick",
        lambda: float(subprocess.check_output(command)) * 1e-9,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yardstick", help="run as `playouts SIZE K COUNT`; prints ns a move")
    yardstick = parser.parse_args().yardstick
    gomoku = pyspiel.load_game("gomoku", {"size": 20})
    pushes(3, pyspiel.load_game("tic_tac_toe"), 5000)
    pushes(20, gomoku, 200)
    ours, theirs = Board(20).legal_moves, gomoku.new_initial_state().legal_actions
    compare("legal_moves(), empty 20×20", timed(ours, 5000), "OpenSpiel", timed(theirs, 5000))
    rollouts(3, pyspiel.load_game("tic_tac_toe"), 1000)
    rollouts(20, gomoku, 50)
    for side, games in [(3, 1_000_000), (15, 60_000), (20, 40_000)] if yardstick else []:
        playouts_beside(yardstick, side, games)


if __name__ == "__main__":
    main()
