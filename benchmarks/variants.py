"""Pente's playouts, and its engine against itself blind to captures."""

import argparse
import random

from timing import compare, timed

from tictactoe import Board, Engine, best_move, playouts, records
from tictactoe.arena import Bot, match
from tictactoe.variants import Pente


def playout_trial(board):
    plies = playouts(board, 20_000, seed=1).plies
    return timed(lambda: playouts(board, 20_000, seed=1), per=plies)


def blind(board):
    """The engine on the same stones, as plain five in a row."""
    return best_move(Board.from_array(board.to_numpy(), 5, board.turn))


def openings(count):
    rng, near = (
        random.Random(1),
        [(9 + r, 9 + c) for r in range(-3, 4) for c in range(-3, 4) if r or c],
    )
    return [["j10", *rng.sample(near, 3)] for _ in range(count)]


def after(board, move):
    board = board.copy()
    board.push(move)
    return board


def near_stones(board):
    """A move that shares no line of five with a stone has no part in so short a win."""
    stones = [divmod(cell, 19) for cell in range(361) if board[cell] is not None]
    return [
        move
        for move in board.legal_moves()
        if any(max(abs(move // 19 - row), abs(move % 19 - col)) <= 4 for row, col in stones)
    ]


def wins_within(board, plies):
    """Plain search on the board's own methods, against every reply."""
    if board.winning_moves():
        return True
    return plies >= 3 and any(is_lost(after(board, move), plies - 1) for move in near_stones(board))


def is_lost(board, plies):
    threats = board.winning_moves(board.turn.opponent)
    if board.winning_moves() or (plies == 2 and not threats):
        return False
    replies = dict.fromkeys([*threats, *board.legal_moves()])
    return all(wins_within(after(board, reply), plies - 1) for reply in replies)


def check_endings(paths):
    forced = proven = 0
    for record in (record for path in paths for record in records.read(path)):
        for plies in (3, 5) if record.board.winner else ():
            board = Pente.from_moves(record.board.moves[:-plies])
            result = Engine(seed=1).search(board, time=0.1)
            if wins_within(board, plies):
                forced, proven = forced + 1, proven + (result.value == 1)
    print(
        f"endings: plain search finds {forced} forced wins, and the engine proves {proven} of them"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("endings", nargs="*", help="files of Pente games whose ends are searched")
    args = parser.parse_args()
    compare("Pente playouts, a move", playout_trial(Pente()), "19×19", playout_trial(Board(19)))
    if args.games:
        starts = openings((args.games + 1) // 2)
        result = match(Bot(), blind, board=Pente(), games=args.games, seed=1, openings=starts)
        print(f"against it blind: {result}, {result.score:.0%}, {len(result.forfeits)} forfeits")
    if args.endings:
        check_endings(args.endings)


if __name__ == "__main__":
    main()
