"""How balanced the engine's offers in Swap2 are, and what its choice of a side is worth.

Each position is played out once by the engine against itself. A choice scores what its side got in
that game, so a random choice would score 50%.
"""

import argparse
import random
import statistics

from tictactoe import Board, Engine, O, X
from tictactoe._search.random_moves import random_nearby_move
from tictactoe._swap2.search import fair_score
from tictactoe.arena import Bot, match

DEEPER = 4  # Times the nodes of a decision.
EVEN_SCORE = 150


def offered(empty, seed, nodes):
    return Board.from_moves(Bot(nodes=nodes, seed=seed).swap2(empty), empty.rows, rule=empty.rule)


def at_random(empty, seed, nodes):
    board, rng = empty.copy(), random.Random(seed)
    board.push(rng.choice(board.legal_moves()))
    for _ in range(2):
        board.push(random_nearby_move(board, rng))
    return board


def measure(boards, args):
    even, of_x, of_choice = [], [], []
    for seed, board in enumerate(boards):
        score = fair_score(board, Engine(seed=seed).search(board, nodes=DEEPER * args.nodes))
        even.append(abs(score) <= EVEN_SCORE)
        bot = Bot(nodes=args.game_nodes)
        of_x.append(match(bot, bot, board=board, games=1, seed=seed).score)
        points = {X: of_x[-1], O: 1 - of_x[-1]}
        of_choice.append(points[Bot(nodes=args.nodes, seed=seed).swap2(board)])
    distinct = len({board.key(symmetric=True) for board in boards})
    shares = (statistics.fmean(each) for each in (even, of_x, of_choice))
    return "{} distinct, {:.0%} even, X scores {:.0%}, the choice {:.0%}".format(distinct, *shares)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", default=["freestyle", "exact", "renju"])
    parser.add_argument("--size", type=int, default=15)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--nodes", type=int, default=50_000, help="for a decision")
    parser.add_argument("--game-nodes", type=int, default=3_000, help="for a move")
    args = parser.parse_args()
    for rule in args.rules:
        empty = Board(args.size, rule=rule)
        for make in (offered, at_random):
            boards = [make(empty, seed, args.nodes) for seed in range(args.count)]
            print(f"{rule}, {make.__name__}: {measure(boards, args)}", flush=True)


if __name__ == "__main__":
    main()
