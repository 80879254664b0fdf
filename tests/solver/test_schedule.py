"""How a proof's work is shared between its questions and its provers."""

import itertools

import pytest

from tictactoe._search import schedule


def test_rounds_double_up_to_a_limit():
    rounds = list(itertools.accumulate(range(40), lambda n, _: schedule.next_round(n), initial=512))
    assert rounds[:3] == [512, 1024, 2048] and rounds[-2:] == [schedule.LONGEST_ROUND] * 2


def test_the_favoured_question_gets_most():
    assert [schedule.question_nodes(800, favoured) for favoured in (True, False)] == [800, 100]


@pytest.mark.parametrize(
    ("nodes", "width", "threats", "exact"),
    [
        (8000, 24, 0, 8000),  # Crowded.
        (8000, 25, 500, 8000),
        (1000, 64, 0, 1000),  # Too short a round to be worth help.
        (8000, 64, 500, 8000),
        (8000, 65, 8000, 101),  # Open: an exact node takes ten times as long, and gets an eighth.
    ],
)
def test_the_provers_shares(nodes, width, threats, exact):
    assert schedule.threat_nodes(nodes, width, lead=0) == threats
    assert schedule.exact_nodes(nodes, width, lines=240, is_alone=False) == exact
    assert schedule.threats_come_first(width) == (threats == nodes)


def test_the_exact_search_takes_over_from_a_threat_search_that_has_given_up():
    assert schedule.exact_nodes(8000, 400, lines=240, is_alone=True) == 801


def test_the_exact_search_is_never_starved():
    """It alone can prove a draw, so it must get work in every round."""
    for width, lines in [(1, 1), (64, 200), (65, 20), (400, 2176)]:
        for favoured in (True, False):
            nodes = schedule.question_nodes(schedule.FIRST_ROUND, favoured)
            assert schedule.exact_nodes(nodes, width, lines, is_alone=False) > 0


def test_a_lead_gives_the_threat_search_an_equal_part_of_a_narrow_board():
    parts = [
        schedule.threat_nodes(1000, width, lead)
        for width, lead in [(40, 9000), (40, 400), (9, 9000)]
    ]
    assert parts == [500, 200, 0]
