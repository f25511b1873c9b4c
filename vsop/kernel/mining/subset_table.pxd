cimport cython
from vsop.kernel.store.buffers cimport Ints, Longs
from vsop.kernel.store.store cimport Store

@cython.final
cdef class SubsetTable:
    cdef Store store
    cdef long long least
    cdef int rule
    cdef bint weighted
    cdef int items
    cdef Ints symbols
    cdef Ints bits
    cdef Longs supports
    cdef int clear(self, long long* cells, long long start, int items) except -1
    cdef int mine(self, int room) except -1
    cdef int extend(self, int subset, int below, int room) except -1
