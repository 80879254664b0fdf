"""The network that orders the exact search's moves. move_order.pxd describes it.

Its loops are plain ones over 16-bit integers, which the compiler turns into vector instructions. So
every instruction set gives the same numbers.
"""

cimport cython
from libc.string cimport memcpy

from ..base.lanes cimport WIDEST_VECTORS

from ..base.weights_file import WeightsFormat


cdef extern from *:
    """
    #include "lanes.h"
    TTT_VECTORISED(ttt_rate_by_vectors, ttt_rate)
    """
    void rate_by_vectors "ttt_rate_by_vectors"(Rating* rating, int widest) noexcept nogil


cdef enum:
    SUM_SHIFT = 2   # A sum over a line's gaps, or a cell's lines, is divided by 4.
    MEAN_SHIFT = 6  # The "mean" of all cells is their sum divided by 64.

FORMAT = WeightsFormat(
    b"TTTORDER", 2, (<int>CHANNELS, <int>ROUNDS, <int>KINDS), sizeof(OrderWeights) // 2, 0
)


cdef inline void copy(int16_t* out, const int16_t* vector) noexcept nogil:
    memcpy(out, vector, sizeof(Vector))


cdef inline void add(int16_t* out, const int16_t* vector) noexcept nogil:
    cdef Vector total
    cdef Py_ssize_t i
    for i in range(CHANNELS):
        total[i] = out[i] + vector[i]
    copy(out, total)


cdef inline void rectify(int16_t* vector, int shift) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(CHANNELS):
        vector[i] = max(vector[i], <int16_t>0) >> shift


cdef inline void add_product(
    int16_t* out, const int16_t* vector, const int16_t* matrix
) noexcept nogil:
    """Each term is rounded, as x86 and ARM do in one instruction."""
    cdef Vector total
    cdef Py_ssize_t i, j
    copy(total, out)
    for i in range(CHANNELS):
        for j in range(CHANNELS):
            total[j] += <int16_t>(((<int>vector[i] * matrix[i * CHANNELS + j] >> 14) + 1) >> 1)
    copy(out, total)


cdef inline int dot(const int16_t* vector, const int16_t* weights) noexcept nogil:
    cdef unsigned int total = 0
    cdef Py_ssize_t i
    for i in range(CHANNELS):
        total += <int>vector[i] * weights[i]
    return <int>total


cdef inline void add_mean_product(
    int16_t* out, const Vector* cells, int count, const int16_t* matrix
) noexcept nogil:
    cdef Vector mean
    cdef Py_ssize_t cell, i
    for i in range(CHANNELS):
        mean[i] = 0
    for cell in range(count):
        for i in range(CHANNELS):
            mean[i] += <int16_t>(cells[cell][i] + (1 << MEAN_SHIFT - 1)) >> MEAN_SHIFT
    add_product(out, mean, matrix)


cdef inline void run_round(const Rating* rating, const Round* layer, Vector* cells) noexcept nogil:
    cdef Vector[MAX_RATED_CELLS] sent, received
    cdef Vector common, vector
    cdef const uint8_t* gaps = rating.gaps
    cdef Py_ssize_t cell, line, i
    for cell in range(rating.cells):
        for i in range(CHANNELS):
            sent[cell][i] = received[cell][i] = 0
        add_product(sent[cell], cells[cell], layer.to_line[0])
    for line in range(rating.lines):
        copy(vector, layer.kinds[rating.kinds[line]])
        for i in range(rating.sizes[line]):
            add(vector, sent[gaps[i]])
        rectify(vector, SUM_SHIFT)
        for i in range(rating.sizes[line]):
            add(received[gaps[i]], vector)
        gaps += rating.sizes[line]
    copy(common, layer.bias)
    add_mean_product(common, cells, rating.cells, layer.whole[0])
    for cell in range(rating.cells):
        copy(vector, common)
        add_product(vector, received[cell], layer.from_lines[0])
        add_product(vector, cells[cell], layer.own[0])
        rectify(vector, 0)
        add(cells[cell], vector)


cdef void rate "ttt_rate"(void* question) noexcept nogil:
    cdef Rating* rating = <Rating*>question
    cdef const OrderWeights* weights = rating.weights
    cdef const uint8_t* gaps = rating.gaps
    cdef Vector[MAX_RATED_CELLS] cells
    cdef Py_ssize_t cell, line, i
    cdef Vector pooled
    for cell in range(rating.cells):
        copy(cells[cell], weights.biases[rating.mover])
    for line in range(rating.lines):
        for i in range(rating.sizes[line]):
            add(cells[gaps[i]], weights.kinds[rating.kinds[line]])
        gaps += rating.sizes[line]
    for cell in range(rating.cells):
        rectify(cells[cell], 0)
    for i in range(ROUNDS):
        run_round(rating, &weights.rounds[i], cells)
    for cell in range(rating.cells):
        rating.ratings[cell] = dot(cells[cell], weights.ratings[rating.mover])
    copy(pooled, weights.pool_bias)
    add_mean_product(pooled, cells, rating.cells, weights.pool[0])
    rectify(pooled, 0)
    rating.log_cost, rating.win_odds = dot(pooled, weights.log_cost), dot(pooled, weights.win_odds)


cdef void rate_cells(Rating* rating, int widest) noexcept nogil:
    rate_by_vectors(rating, widest)


@cython.final
cdef class MoveOrder:
    """The network in a weights file. `widest` limits the instructions, as in TTT_VECTORISED."""

    def __cinit__(self, bytes data not None, int widest=WIDEST_VECTORS):
        cdef bytes numbers = FORMAT.unpack(data)
        memcpy(&self.weights, <const char*>numbers, sizeof(OrderWeights))
        self.widest = widest
