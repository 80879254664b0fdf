# The turns and mirror images of a board, numbered as in `Board.symmetries`. 0 is the identity.
from .geometry cimport Cell, Geometry
from .position cimport NOBODY, Position, Side, owner

cdef enum:
    MAX_SYMMETRIES = 8


cdef inline Cell source_cell(const Geometry* geometry, int symmetry, Cell cell) noexcept nogil:
    """The cell whose stone a symmetry brings to `cell`."""
    cdef int row = cell // geometry.cols, col = cell % geometry.cols
    if symmetry >= 4:
        row, col = col, row
    if symmetry in (1, 3, 5, 7):
        row = geometry.rows - 1 - row
    if symmetry in (1, 2, 4, 7):
        col = geometry.cols - 1 - col
    return row * geometry.cols + col


cdef inline int symmetries_of(const Position* pos) noexcept nogil:
    """Bit i is set if symmetry i, other than the identity, maps the stones onto themselves."""
    cdef const Geometry* geometry = pos.geometry
    cdef int symmetry, found = 0
    cdef Cell cell
    cdef Side side
    for symmetry in range(1, geometry.symmetries):
        for cell in range(geometry.cells):
            side = owner(pos, geometry.bit_of[cell])
            if side != NOBODY and side != owner(
                pos, geometry.bit_of[source_cell(geometry, symmetry, cell)]
            ):
                break
        else:
            found |= 1 << symmetry
    return found
