"""Matches with a known truth, for the tests and for tests/long/match_statistics.py.

A model takes a true score, and returns a function that draws the scores of one pair of games.
"""

import itertools

from tictactoe import Board
from tictactoe.arena import MatchResult, TournamentResult
from tictactoe.arena._results import Scoresheet
from tictactoe.records import Record


def true_score(elo):
    return 1 / (1 + 10 ** (-elo / 400))


def independent(score):
    return lambda rng: (float(rng.random() < score), float(rng.random() < score))


def drawish(score):
    """Nine tenths of the draws that this score allows."""
    draw = 0.9 * 2 * min(score, 1 - score)
    chances = [score - draw / 2, draw, 1 - score - draw / 2]
    return lambda rng: tuple(rng.choices([1, 0.5, 0], chances, k=2))


def lopsided(score):
    """Most openings are won by one colour, whoever has it."""
    level = 0.8 * 2 * min(score, 1 - score)
    rest = independent((score - level / 2) / (1 - level))
    return lambda rng: rng.choice([(1, 0), (0, 1)]) if rng.random() < level else rest(rng)


def tied(score):
    """Whoever understands the opening wins both games."""
    return lambda rng: (float(rng.random() < score),) * 2


MODELS = [independent, drawish, lopsided, tied]


def simulated_match(model, elo, pairs, rng):
    draw = model(true_score(elo))
    return MatchResult(tuple(score for _ in range(pairs) for score in draw(rng)), (), ())


def repeated_match(model, elo, openings, pairs, rng):
    """Players who never vary go round and round their openings."""
    once = simulated_match(model, elo, openings, rng).scores
    records = [Record(Board.from_moves([game // 2], 6)) for game in range(len(once))]
    games = [game % len(once) for game in range(2 * pairs)]
    return MatchResult(tuple(once[g] for g in games), tuple(records[g] for g in games), ())


def coverage(results, elo):
    intervals = [result.elo_interval for result in results]
    return sum(low <= elo <= high for low, high in intervals) / len(intervals)


def sequential_test(test, model, elo, rng):
    """The verdict, and how many games it took."""
    draw, sheet, verdict = model(true_score(elo)), Scoresheet(), None
    while verdict is None:
        for score in draw(rng):
            sheet.add_score(score)
        verdict = test.verdict(sheet.result())
    return verdict, len(sheet.scores)


def rating_coverage(model, elos, pairs, runs, rng, anchor=None):
    """The share of the intervals that hold the true rating. An anchor's own is left out."""
    field = {str(number): elo for number, elo in enumerate(elos)}
    hits = []
    for _ in range(runs):
        matches = {
            (a, b): simulated_match(model, field[a] - field[b], pairs, rng)
            for a, b in itertools.combinations(field, 2)
        }
        result = TournamentResult(tuple(field), matches, anchor)
        intervals, zero = result.intervals, result._fit.reference @ elos
        intervals.pop(anchor, None)
        hits += [low <= field[name] - zero <= high for name, (low, high) in intervals.items()]
    return sum(hits) / len(hits)
