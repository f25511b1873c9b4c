cimport cython
from vsop.kernel.store.buffers cimport Floats

cdef class Heap:
    cdef Floats cells
    cdef Py_ssize_t width
    cdef Py_ssize_t size

    cdef double cell(self, Py_ssize_t row, Py_ssize_t column) noexcept
    cdef int push(self) except -1
    cdef void replace_least(self) noexcept
    cdef void pop(self) noexcept
