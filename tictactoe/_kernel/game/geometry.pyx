"""Builds each size's geometry once."""

cimport cython
from libc.stdlib cimport calloc

from ..base.bitboard cimport add_bit
from ..base.hashing cimport extended

cdef Geometry* built[MAX_SIDE][MAX_SIDE]
cdef object building = object()  # Without the GIL, a critical section on this guards `built`.
cdef Key stone_keys[2][MAX_BITS]


cdef void make_stone_keys() noexcept:
    cdef int side
    cdef Bit bit
    for side in range(2):
        for bit in range(MAX_BITS):
            stone_keys[side][bit] = extended(extended(Key(0, 0), side), bit)


make_stone_keys()


cdef void add_cell(Geometry* geometry, int row, int col) noexcept:
    cdef int rows = geometry.rows, cols = geometry.cols
    cdef Bit bit = row * geometry.stride + col
    cdef Crossing* crossing = &geometry.crossings[bit]
    add_bit(&geometry.board, bit)
    geometry.bit_of[row * cols + col] = bit
    geometry.cell_of[bit] = row * cols + col
    crossing.track[0] = row
    crossing.track[1] = rows + col
    crossing.track[2] = rows + cols + (row - col + cols - 1)
    crossing.track[3] = 2 * (rows + cols) - 1 + (row + col)
    crossing.place[0] = col
    crossing.place[1] = crossing.place[2] = crossing.place[3] = row


cdef const Geometry* geometry_for(int rows, int cols) except NULL:
    with cython.critical_section(building):
        if built[rows - 1][cols - 1] == NULL:
            built[rows - 1][cols - 1] = new_geometry(rows, cols)
        return built[rows - 1][cols - 1]


cdef Geometry* new_geometry(int rows, int cols) except NULL:
    cdef Geometry* geometry = <Geometry*>calloc(1, sizeof(Geometry))
    cdef int i
    if geometry == NULL:
        raise MemoryError
    geometry.rows, geometry.cols, geometry.cells = rows, cols, rows * cols
    geometry.stride = cols + 1
    geometry.words = (rows * geometry.stride + 63) // 64
    geometry.symmetries = 8 if rows == cols else 4
    geometry.steps[:] = [1, cols + 1, cols + 2, cols]
    for i in range(2):
        geometry.stone_keys[i] = stone_keys[i]
    for i in range(MAX_BITS):
        geometry.cell_of[i] = -1
    for i in range(geometry.cells):
        add_cell(geometry, i // cols, i % cols)
    return geometry
