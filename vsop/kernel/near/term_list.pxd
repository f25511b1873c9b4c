cimport cython
from vsop.kernel.store.buffers cimport Ints
from vsop.kernel.store.store cimport Store

cdef extern from "Python.h":
    void PyObject_GC_UnTrack(object cells)

@cython.final
cdef class Listing:
    cdef readonly int count
    cdef Ints symbols
    cdef Ints starts
    cdef Ints ranks
    cdef Ints order
    cdef Ints run_ends
    cdef list weights
    cdef int read(self, Store store, int f, object least, Py_ssize_t most_symbols) except -1
    cdef int sort(self, Store store) except -1
    cdef int size_at(self, int place) noexcept
    cpdef Ints ranked(self, Store store, Ints places, Ints edits)
