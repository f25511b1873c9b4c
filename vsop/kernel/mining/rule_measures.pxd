cimport cython
from vsop.kernel.store.buffers cimport Floats

ctypedef fused Amount:
    double
    object

@cython.final
cdef class RuleMeasures:
    cdef list counts
    cdef Floats amounts
    cdef double total
    cdef bint exact
    cdef double rounded(self, int kind, int both, int left, int right) except? -2
    cdef object fraction(self, int kind, int both, int left, int right)
    cdef double confidence(self, int both, int left) except? -2
    cdef bint is_surer(self, int both, int left, int other_both, int other_left) except -1
