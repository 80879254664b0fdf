"""Says which network a search is to use."""

cimport cython

from ..tactics.priors cimport Priors
from .line_net cimport LineNetwork


@cython.final
cdef class Weights:
    """The pattern network of some `Priors`, or a line network for X's turns and one for O's."""

    def __cinit__(self, source):
        cdef LineNetwork for_x, for_o
        if isinstance(source, Priors):
            self.network.patterns, self.owner = &(<Priors>source).net, source
            return
        for_x, for_o = self.owner = tuple(source)
        if for_x is None or for_o is None:
            raise TypeError("each side needs a line network")
        self.network.lines[0], self.network.lines[1] = &for_x.net, &for_o.net
