"""The limits of one call. limits.pxd explains slices and meters."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.pystate cimport PyThreadState_Get
from libc.math cimport INFINITY

from .platform cimport atomic_add, atomic_read, atomic_write, clock_seconds

cdef extern from "Python.h" nogil:
    void PyEval_RestoreThread(PyThreadState* state)
    PyThreadState* PyEval_SaveThread()

# Polls are this far apart because retaking the GIL beside a busy thread costs about 5 ms.
cdef double POLL_SECONDS = 0.04
cdef double PROGRESS_SECONDS = 0.09
cdef int64_t UNLIMITED = 1LL << 61
# An exception that another thread has set for this one is raised only when bytecode runs.
cdef object raise_pending_exception = eval("lambda: None", {})


cdef bint out_of_time(Meter* meter) noexcept nogil:
    """Whether the clock, `stop`, Ctrl-C or another thread has ended the slice."""
    cdef Budget* budget = meter.budget
    cdef double now = clock_seconds()
    if meter.is_main and now >= budget.next_poll:
        # A search in a daemon thread may outlast the interpreter, and `with gil` alone would then
        # crash. Python knows to stop a thread that asks for the GIL in this way.
        PyEval_RestoreThread(meter.thread_state)
        with gil:
            (<Limits>budget.owner).poll()
        PyEval_SaveThread()
    if now >= budget.last_deadline:
        atomic_write(&budget.halted, True)
    if now >= budget.deadline or atomic_read(&budget.halted) or atomic_read(&budget.slice_over):
        meter.stopped = True
    return meter.stopped


cdef bint refill(Meter* meter) noexcept nogil:
    """Take the next batch of nodes, or what is left of the slice. False if that is nothing."""
    cdef Budget* budget = meter.budget
    cdef int64_t excess
    if meter.stopped or out_of_time(meter):
        return False
    excess = atomic_add(&budget.nodes, meter.batch) - budget.slice_end
    excess = max(0, min(excess, meter.batch))
    if excess:
        atomic_add(&budget.nodes, -excess)
    meter.credit = meter.batch - excess
    meter.stopped = meter.credit == 0
    return not meter.stopped


@cython.final
cdef class Limits:
    """The clock starts when this is made. `progress` gets the nodes and the seconds so far."""

    def __cinit__(self, time=None, nodes=None, stop=None, progress=None):
        cdef Budget* budget = &self.budget
        budget.started = clock_seconds()
        budget.deadline = INFINITY if time is None else budget.started + <double>time
        budget.last_deadline = budget.deadline
        budget.max_nodes = UNLIMITED if nodes is None else min(nodes, UNLIMITED)
        budget.slice_end = budget.max_nodes
        budget.next_poll = budget.started + POLL_SECONDS
        budget.halted = stop is not None and bool(stop.is_set())
        budget.owner = <PyObject*>self
        self.stop = stop
        self.progress = progress
        self.next_progress = budget.started + PROGRESS_SECONDS

    @property
    def nodes(self):
        return atomic_read(&self.budget.nodes)

    @property
    def seconds(self):
        return clock_seconds() - self.budget.started

    @property
    def reached(self):
        """Whether the whole call must end, or the part of it that `keep_back` allows."""
        cdef Budget* budget = &self.budget
        return (
            atomic_read(&budget.halted) != 0
            or atomic_read(&budget.nodes) >= budget.max_nodes
            or clock_seconds() >= budget.deadline
        )

    @property
    def is_cut_off(self):
        """Whether the clock or `stop` has ended the call. Unlike the nodes, that is final."""
        return atomic_read(&self.budget.halted) != 0 or clock_seconds() >= self.budget.last_deadline

    @property
    def is_slice_over(self):
        return atomic_read(&self.budget.slice_over) != 0

    @property
    def nodes_left(self):
        return max(0, self.budget.max_nodes - atomic_read(&self.budget.nodes))

    @property
    def seconds_left(self):
        return self.budget.deadline - clock_seconds()

    def keep_back(self, double share):
        """Bring the limits nearer by a share of what is left. Return what `release` takes."""
        cdef Budget* budget = &self.budget
        before = budget.deadline, budget.max_nodes
        if budget.deadline < INFINITY:
            budget.deadline -= share * max(budget.deadline - clock_seconds(), 0)
        if budget.max_nodes < UNLIMITED:
            budget.max_nodes -= <int64_t>(share * max(budget.max_nodes - budget.nodes, 0))
        return before

    def release(self, before):
        self.budget.deadline, self.budget.max_nodes = before

    def begin_slice(self, nodes=None):
        """Allow the next search `nodes` nodes, or all that are left."""
        cdef Budget* budget = &self.budget
        budget.slice_end = budget.max_nodes
        if nodes is not None:
            budget.slice_end = min(budget.max_nodes, budget.nodes + nodes)
        budget.slice_over = False

    def end_slice(self):
        """Make the other threads leave their searches."""
        atomic_write(&self.budget.slice_over, True)

    def add_nodes(self, int64_t nodes):
        """Count work that was done elsewhere, and look at Ctrl-C, `stop` and `progress`."""
        atomic_add(&self.budget.nodes, nodes)
        self.poll()
        self._raise_error()

    def _raise_error(self):
        error, self.error = self.error, None
        if error is not None:
            try:
                raise error
            finally:
                error = None  # The traceback holds this frame, so the name would make a cycle.

    cdef void open_meter(self, Meter* meter, int batch, bint is_main) noexcept:
        meter[0] = Meter(&self.budget, 0, batch, is_main, PyThreadState_Get(), False)

    cdef int close_meter(self, Meter* meter) except -1:
        """Hand back unspent nodes, and raise what Ctrl-C or `progress` raised."""
        atomic_add(&self.budget.nodes, -meter.credit)
        meter.credit = 0
        if meter.is_main and self.error is not None:
            self._raise_error()
        return 0

    cdef void poll(self) noexcept:
        """Run what needs Python: signal handlers, pending exceptions, `stop` and `progress`."""
        cdef double now = clock_seconds()
        try:
            PyErr_CheckSignals()
            raise_pending_exception()
            if self.stop is not None and self.stop.is_set():
                atomic_write(&self.budget.halted, True)
            if self.progress is not None and now >= self.next_progress:
                self.next_progress = max(now, self.next_progress + PROGRESS_SECONDS)
                self.progress(self.nodes, now - self.budget.started)
        except BaseException as error:
            self.error = error
            atomic_write(&self.budget.halted, True)
        self.budget.next_poll = clock_seconds() + POLL_SECONDS
