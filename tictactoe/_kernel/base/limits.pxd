# The clock, the node budget and the stop flag. This is the only place that retakes the GIL.
cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int64_t

cdef struct Budget:
    # One for each call, shared by its threads.
    double started
    double deadline
    double next_poll     # When to look for Ctrl-C and the stop event again.
    int64_t max_nodes
    int64_t nodes        # Handed out to meters; exact once they are all closed.
    int64_t halted       # A limit of the whole call was reached.
    int64_t slice_end  # The node count at which the current slice ends.
    int64_t slice_over
    PyObject* owner      # The Limits object; borrowed.

cdef struct Meter:
    # One for each thread of one slice of search.
    Budget* budget
    int64_t credit       # Nodes that may be searched before the limits are read again.
    int64_t batch
    bint polls           # True on the calling thread alone.
    bint stopped


@cython.final
cdef class Limits:
    cdef Budget budget
    cdef object stop, progress, error
    cdef double next_progress

    cdef void open_meter(self, Meter* meter, int batch, bint polls) noexcept
    cdef int close_meter(self, Meter* meter) except -1
    cdef void poll(self) noexcept


cdef bint refill(Meter* meter) noexcept nogil
cdef bint out_of_time(Meter* meter) noexcept nogil


cdef inline bint spend_node(Meter* meter) noexcept nogil:
    """Count one node. False means that the search must unwind without storing anything."""
    if meter.credit == 0 and not refill(meter):
        return False
    meter.credit -= 1
    return True
