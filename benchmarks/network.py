"""Evaluations a second of the engine's network, with each instruction set that runs here.

An evaluation is a move, a pass through the network, and taking the move back.
"""

import time

from tictactoe._probe import PatternProbe
from timing import best_of

from tictactoe import Board, Engine
from tictactoe._kernel.network.inference import INSTRUCTIONS, Network, Weights
from tictactoe._search import weights as shipped

WEIGHTS = shipped.read("freestyle.bin")


def quiet_positions(games):
    """From the engine's own games, each with the moves that a search would try first."""
    for seed in range(games):
        board, engine = Board.from_moves("h8 h7 j9", 15), Engine(level=7, seed=seed)
        while not board.is_over:
            if not board.winning_moves():
                yield board.copy(), engine._candidates(board)[:20]
            board.push(engine.search(board).move)


def trial(instructions, positions):
    network = Network(WEIGHTS, instructions)

    def seconds_each():
        seconds = 0
        for board, moves in positions:
            probe = PatternProbe(board._snapshot(), Weights(network, network))
            probe.network_scores_after(moves[:1])  # The first evaluation starts from nothing.
            started = time.perf_counter()
            probe.network_scores_after(moves[1:])
            seconds += time.perf_counter() - started
        return seconds / sum(len(moves[1:]) for _, moves in positions)

    return seconds_each


def main():
    positions = [each for each in quiet_positions(games=20) if len(each[1]) > 1]
    times = best_of(*(trial(each, positions) for each in INSTRUCTIONS), rounds=15)
    for instructions, seconds in zip(INSTRUCTIONS, times, strict=True):
        print(f"{instructions:<7} {1 / seconds:>10,.0f} a second, {times[-1] / seconds:.1f}× plain")


if __name__ == "__main__":
    main()
