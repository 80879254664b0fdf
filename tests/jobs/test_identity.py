"""A checkpoint does not pass one player's answers off as another's."""

from dataclasses import dataclass
from functools import partial

import pytest

from tictactoe import Board, RecordError, suites


def choose(board, places):
    return board.legal_moves()[places[0]]


@dataclass(frozen=True, slots=True)
class Chooser:
    places: tuple

    def __call__(self, board):
        return choose(board, self.places)


@pytest.mark.parametrize("make", [Chooser, lambda places: partial(choose, places=places)])
def test_settings_in_slots_and_tuples_tell_players_apart(make, tmp_path):
    cases, path = suites.generate(Board(), 3, seed=1), tmp_path / "kept.jsonl"
    first = suites.grade(make((0,)), cases, checkpoint=path)
    assert suites.grade(make((0,)), cases, checkpoint=path).optimal == first.optimal
    with pytest.raises(RecordError, match="other work"):
        suites.grade(make((-1,)), cases, checkpoint=path)
