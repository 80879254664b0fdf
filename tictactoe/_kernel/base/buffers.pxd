# The memory of an array that Python hands in. Typed memoryviews would add seconds to the build.
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer


cdef inline void* data_of(array, Py_ssize_t size) except? NULL:
    """The array must be writable, contiguous and `size` bytes long, and outlive the pointer."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_WRITABLE)
    cdef void* data = view.buf
    cdef Py_ssize_t length = view.len
    PyBuffer_Release(&view)
    if length != size:
        raise ValueError(f"expected an array of {size} bytes, not {length}")
    return data
