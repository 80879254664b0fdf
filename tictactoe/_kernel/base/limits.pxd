# The clock, the node budget and the stop flag. This is the only place that retakes the GIL.
#
# A call such as `solve` has one `Limits`. The call is cut into slices, in each of which one search
# runs for a set number of nodes, on one thread or several. Each thread takes nodes from the shared
# budget in batches, through a meter of its own, and so looks at the clock only once a batch.
cimport cython
from cpython.object cimport PyObject
from cpython.pystate cimport PyThreadState
from libc.stdint cimport int64_t

cdef struct Budget:
    double started
    double deadline      # This and `max_nodes` come sooner while a share is kept back.
    double last_deadline
    double next_poll     # When to look for Ctrl-C and the stop event again.
    int64_t max_nodes
    int64_t nodes        # Handed out to meters. It is exact once they are all closed.
    int64_t halted       # Whether the whole call must end.
    int64_t slice_end    # The node count at which the current slice ends.
    int64_t slice_over   # Whether the current slice must end early.
    PyObject* owner      # The Limits object; borrowed.

cdef struct Meter:
    Budget* budget
    int64_t credit       # The nodes that are left of the current batch.
    int64_t batch
    bint is_main         # Whether this is the caller's thread, which alone may run Python code.
    PyThreadState* thread_state
    bint stopped         # Whether a limit was reached, so that the search must unwind.


@cython.final
cdef class Limits:
    cdef Budget budget
    cdef object stop, progress
    cdef object error  # What Ctrl-C or `progress` raised, kept until the search has unwound.
    cdef double next_progress

    cdef void open_meter(self, Meter* meter, int batch, bint is_main) noexcept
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
