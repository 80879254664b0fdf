"""The coverage of the arena's intervals and the error rates of its SPRT, by simulation.

Exits with 1 if a figure is further from its nominal value than chance and coarse counts explain.
"""

import argparse
import itertools
import random
import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import simulated
from simulated import MODELS

from tictactoe.arena import SPRT

FIELDS = [(0, 0), (0, 150), (0, 30, 60, 90), (0, 200, 400, 600, 800), (0, 50, 100, 150, -700)]
MIN_COVERAGE = 0.84  # Wilson's interval dips to this, where a single upset is unlikely.
MIN_MEAN_COVERAGE = 0.945
MAX_ERRORS = 0.07  # 5%, and three standard errors.


def report(title, coverages):
    worst = min(coverages, key=coverages.get)
    mean = statistics.fmean(coverages.values())
    print(f"{title}: mean {mean:.1%}, least {coverages[worst]:.1%} at {worst}", flush=True)
    return coverages[worst] >= MIN_COVERAGE and mean >= MIN_MEAN_COVERAGE


def matches(rng):
    for pairs in (5, 20, 100, 500):
        coverages = {}
        for model, elo in itertools.product(MODELS, (0, 10, 30, 100, 300, 600)):
            results = (simulated.simulated_match(model, elo, pairs, rng) for _ in range(2000))
            coverages[model.__name__, elo] = simulated.coverage(results, elo)
        yield report(f"matches of {2 * pairs} games", coverages)


def repeats(rng):
    coverages = {}
    for model, elo, openings, rounds in itertools.product(MODELS, (0, 100), (3, 30), (4 / 3, 5)):
        pairs = round(rounds * openings)
        results = (simulated.repeated_match(model, elo, openings, pairs, rng) for _ in range(1000))
        coverages[model.__name__, elo, openings, pairs] = simulated.coverage(results, elo)
    yield report("matches that repeat their games", coverages)


def tournaments(rng):
    for pairs in (2, 10, 50):
        coverages = {
            (model.__name__, elos, anchor): simulated.rating_coverage(
                model, elos, pairs, 600 // len(elos), rng, anchor
            )
            for model, elos, anchor in itertools.product(MODELS, FIELDS, (None, "0"))
        }
        yield report(f"tournaments of {2 * pairs} games a pair", coverages)


def sprt(rng):
    test = SPRT(0, 50)
    for model, (elo, wrong) in itertools.product(MODELS, [(test.elo0, "H1"), (test.elo1, "H0")]):
        runs = [simulated.sequential_test(test, model, elo, rng) for _ in range(1000)]
        rate = statistics.fmean(verdict == wrong for verdict, _ in runs)
        games = statistics.fmean(games for _, games in runs)
        print(f"{model.__name__}, {elo:g} Elo: {rate:.1%} wrong, {games:.0f} games", flush=True)
        yield rate <= MAX_ERRORS


def main():
    checks = {check.__name__: check for check in (matches, repeats, tournaments, sprt)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=checks)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    names = [args.only] if args.only else checks
    passed = [each for name in names for each in checks[name](random.Random(args.seed))]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
