"""How each lemma at the top of a long proof was derived, so that its certificate can be written."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

LOGGED = -1  # In place of a job's number, for a lemma that the tree has derived itself.


class Derivation(NamedTuple):
    """Says where a lemma's derivation is: in the result of a job, or in the tree's log of steps."""

    job: int  # The number of that result in the journal, or LOGGED.
    place: int  # Among the job's lemmas, or in the log.
    mirrors: tuple[int, ...] = ()  # Applied to that lemma in turn: indexes of `symmetry_maps`.


class Move(NamedTuple):
    """The hero takes `cell`, and then follows the lemma `after`."""

    after: Derivation
    cell: int


class Replies(NamedTuple):
    """Each answer is a lemma for the foe's moves that it lists. `usual` answers all the others."""

    usual: Derivation
    answers: list[tuple[Derivation, list[int]]]


Step = Move | Replies
Log = Callable[[Step], Derivation]


def no_log(_step: Step) -> Derivation:
    """The log of a search that writes no certificate."""
    return Derivation(LOGGED, 0)
