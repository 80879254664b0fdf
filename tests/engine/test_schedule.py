"""How one move's work is shared between the search and the provers."""

import pytest

from tictactoe._search import engine_schedule as schedule

WIN, LOSS = 29_993, -29_992


@pytest.mark.parametrize(
    ("score", "is_solvable", "nodes"),
    [
        (0, False, 3000),  # 4% of the search, less what they have had.
        (-3000, False, 3000),
        (601, False, 79_000),
        (0, True, 401_000),
        (1201, False, 299_000),
        (WIN, False, 301_000),
        (LOSS, True, 301_000),
        (LOSS, False, 25_000),
    ],
)
def test_the_provers_share(score, is_solvable, nodes):
    assert schedule.proof_nodes(score, is_solvable, searched=100_000, proved=1000) == nodes


def test_once_the_search_sees_a_win_their_work_at_least_doubles():
    assert schedule.proof_nodes(WIN, False, searched=1000, proved=50_000) == 52_000


def test_a_tree_of_jobs_needs_a_win_in_sight():
    assert [schedule.wants_tree(score) for score in (WIN, 3000, LOSS)] == [True, False, False]


def test_provers_that_are_ahead_or_nearly_so_wait():
    assert schedule.proof_nodes(0, False, searched=100_000, proved=50_000) == 0
    assert schedule.proof_nodes(0, False, searched=5000, proved=0) == 0


def test_only_a_clearly_bad_score_turns_the_provers_round():
    assert [schedule.favours_mover(score) for score in (WIN, 0, -600, -601)] == [1, 1, 1, 0]


def test_refining_may_double_the_work_only_where_it_can_succeed():
    assert [schedule.refining_nodes(True, spent) for spent in (10, 10**6)] == [30_000, 10**6]
    assert schedule.refining_nodes(False, 10**6) == 3000


@pytest.mark.parametrize(
    ("score", "untried", "tries"),
    [
        (0, [3, 5], [(3, 350)]),
        (700, [5], [(5, 1100)]),
        (700, [], []),
        (-600, [3, 5], []),
        (WIN, [5], [(5, 7100), (7, 7100)]),
    ],
)
def test_the_tries_for_a_short_win(score, untried, tries):
    assert schedule.short_win_tries(score, untried, last_depth=1000, spent=5000) == tries
