cimport cython
from vsop.kernel.mining.crew cimport Worker
from vsop.kernel.mining.projection cimport Projection
from vsop.kernel.store.buffers cimport Longs

@cython.final
cdef class Columns:
    cdef Worker worker
    cdef Longs words
    cdef Py_ssize_t used
    cdef int push(self, Projection here) except -1 nogil
    cdef void pop(self, Projection here) noexcept nogil
    cdef int implies_any(self, Projection here, int item, int end) except -1 nogil
    cdef int extends(self, Projection here, int item, long long least) except -1 nogil
    cdef bint lacks_more(self, Projection here, int item, int other, long long slack) noexcept nogil
