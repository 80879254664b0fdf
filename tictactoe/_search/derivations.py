"""How each lemma at the top of a long proof was derived, for its certificate.

Many derivations may rest on one, so each is equal only to itself.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, eq=False, slots=True)
class Imported:
    """By a job. The steps of its report derive the report's lemmas, in order."""

    report: int
    place: int


@dataclass(frozen=True, eq=False, slots=True)
class Move:
    after: Derivation
    cell: int


@dataclass(frozen=True, eq=False, slots=True)
class Replies:
    usual: Derivation
    answers: list[tuple[Derivation, list[int]]]


@dataclass(frozen=True, eq=False, slots=True)
class Mirror:
    original: Derivation
    symmetry: int  # Its place in `Board.symmetry_maps`.


Derivation = Imported | Move | Replies | Mirror
