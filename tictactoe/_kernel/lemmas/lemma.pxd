# The Python objects that own lemmas. claim.pxd says what a lemma is.
cimport cython

from ..base.bitboard cimport Bit, Bitboard
from ..game.rules cimport Rules
from .cache cimport Cache
from .claim cimport Claim
from .steps cimport StepLog
from .windows cimport Windows


@cython.final
cdef class Lemma:
    cdef const Windows* windows
    cdef Claim claim

    cdef Lemma copy(self)
    cdef Bit bit_of(self, int cell) except -1
    cdef Bitboard bits_of(self, cells) except *
    cdef list cells_of(self, Bitboard bits)


@cython.final
cdef class LemmaCache:
    cdef Cache cache
    cdef size_t size
    cdef readonly StepLog log
    cdef bint is_busy


# These need the GIL. A board's windows live as long as the process.
cdef Lemma lemma_from(const Windows* windows, const Claim* claim)
cdef const Windows* windows_for(const Rules* rules) except NULL
