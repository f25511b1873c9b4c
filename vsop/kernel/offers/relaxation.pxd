cimport cython
from vsop.kernel.mining.top_rows cimport Shortlist
from vsop.kernel.store.buffers cimport Floats, Ints

@cython.final
cdef class Relaxation:
    cdef Floats prices
    cdef Floats scores
    cdef Ints by_price
    cdef Ints contenders
    cdef Shortlist best
    cdef int least
    cdef int most
    cdef double floor
    cdef double rate
    cdef double gains
    cdef double entry

    cdef int solve(self, object scores, double budget) except -1
    cdef double gain(self, int item) noexcept
    cdef int _find_contenders(self) except -1
    cdef double _choose(self, double rate) except? -1
