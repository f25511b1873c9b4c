cimport cython
from vsop.kernel.mining.crew cimport Worker
from vsop.kernel.mining.projection cimport Projection
from vsop.kernel.store.buffers cimport Longs

@cython.final
cdef class Columns:
    cdef Worker worker
    cdef Longs words
    cdef int fill(self, Projection here) except -1 nogil
    cdef int is_covered(self, Projection here, int item, long long slack) except -1 nogil
    cdef bint lacks_more(self, Projection here, int item, int other, long long slack) noexcept nogil
