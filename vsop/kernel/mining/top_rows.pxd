cimport cython
from vsop.kernel.store.buffers cimport Floats
from vsop.kernel.store.store cimport Store

@cython.final
cdef class Shortlist:
    cdef Floats cells
    cdef Py_ssize_t width
    cdef Py_ssize_t room
    cdef Py_ssize_t size

    cdef double cell(self, Py_ssize_t row, Py_ssize_t column) noexcept
    cdef int admit(self) except -1
    cdef int sort(self, Store store) except -1
    cdef void sink(self, Py_ssize_t last) noexcept
    cdef bint is_less(self, Py_ssize_t row, Py_ssize_t other) noexcept
    cdef void move(self, Py_ssize_t row, Py_ssize_t place) noexcept
