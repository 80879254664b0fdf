"""One position as NumPy arrays, written through the buffer protocol."""

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int8_t, uint8_t
from libc.string cimport memset

from ._kernel.base.bitboard cimport MAX_WORDS, Bitboard, Word, clear_bits, word_from
from ._kernel.base.spread cimport spread_bits
from ._kernel.game.geometry cimport MAX_CELLS, Geometry
from ._kernel.game.moves cimport has_slides, legal_bits, list_moves, move_numbers

from . import _checks as checks

ctypedef void (*Writer)(const Position* pos, uint8_t* out) noexcept

# NumPy is imported on first use, so that a program with no need of it starts sooner.
cdef object ndarray = None, new_array = None, INT8 = None, BOOL = None


cdef int load_numpy() except -1:
    global ndarray, new_array, INT8, BOOL
    import numpy
    found = numpy.dtype("int8"), numpy.dtype("bool"), numpy.empty, numpy.ndarray
    with cython.critical_section(numpy):
        if ndarray is None:  # It is set last, and tells other threads that the rest are there.
            INT8, BOOL, new_array, ndarray = found
    return 0


cdef inline void pack_cells(const Geometry* geometry, const Bitboard* bits, Bitboard* out) noexcept:
    """Squeeze out the spare bits, so that bit i of `out` is cell i."""
    cdef Word row_bits, whole_row = (<Word>1 << geometry.cols) - 1
    cdef int row, cell
    clear_bits(out)
    for row in range(geometry.rows):
        row_bits = word_from(bits.words, MAX_WORDS, row * geometry.stride) & whole_row
        cell = row * geometry.cols
        out.words[cell >> 6] |= row_bits << (cell & 63)
        if (cell & 63) + geometry.cols > 64:
            out.words[(cell >> 6) + 1] = row_bits >> (64 - (cell & 63))


cdef void write_observation(const Position* pos, uint8_t* out) noexcept:
    cdef Bitboard planes[2]
    pack_cells(pos.geometry, &pos.stones[pos.side], &planes[0])
    pack_cells(pos.geometry, &pos.stones[pos.side ^ 1], &planes[1])
    spread_bits(<const Word*>planes, MAX_WORDS, 2, pos.geometry.cells, out)


cdef void write_grid(const Position* pos, uint8_t* out) noexcept:
    cdef uint8_t planes[2 * MAX_CELLS]
    cdef int cell, cells = pos.geometry.cells
    write_observation(pos, planes)
    for cell in range(cells):
        (<int8_t*>out)[cell] = (planes[cell] - planes[cells + cell]) * (1 - 2 * pos.side)


cdef void write_cell_mask(const Position* pos, uint8_t* out) noexcept:
    cdef Bitboard packed, legal = legal_bits(pos)
    pack_cells(pos.geometry, &legal, &packed)
    spread_bits(packed.words, MAX_WORDS, 1, pos.geometry.cells, out)


cdef void write_move_mask(const Position* pos, uint8_t* out) noexcept:
    cdef short moves[MAX_CELLS]
    cdef int i
    memset(out, 0, move_numbers(pos.rules))
    for i in range(list_moves(pos, moves)):
        out[moves[i]] = 1


cdef bint write_into(array, tuple shape, Writer write, const Position* pos) except -1:
    """Fill an array of bytes in place. False if it is not one writable block of that shape."""
    cdef Py_buffer view
    cdef int axis
    try:
        PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
    except (ValueError, BufferError):
        return False
    cdef bint fits = view.ndim == len(shape) and view.itemsize == 1
    for axis in range(view.ndim if fits else 0):
        fits &= view.shape[axis] == <Py_ssize_t>shape[axis]
    if fits:
        write(pos, <uint8_t*>view.buf)
    PyBuffer_Release(&view)
    return fits


cdef fill(out, tuple shape, dtype, Writer write, const Position* pos):
    if type(out) is ndarray and out.dtype is dtype and write_into(out, shape, write, pos):
        return out
    made = new_array(shape, dtype)
    write_into(made, shape, write, pos)
    if out is None:
        return made
    checks.out_array(out, shape, dtype)[...] = made  # It is unusual, or else wrong.
    return out


cdef grid_array(Position pos):
    if ndarray is None:
        load_numpy()
    return fill(None, (pos.geometry.rows, pos.geometry.cols), INT8, write_grid, &pos)


cdef planes_array(Position pos, out):
    if ndarray is None:
        load_numpy()
    return fill(out, (2, pos.geometry.rows, pos.geometry.cols), INT8, write_observation, &pos)


cdef mask_array(Position pos, out):
    if ndarray is None:
        load_numpy()
    cdef Writer write = write_move_mask if has_slides(pos.rules) else write_cell_mask
    return fill(out, (move_numbers(pos.rules),), BOOL, write, &pos)
