cimport cython
from vsop.kernel.mining.crew cimport Worker
from vsop.kernel.mining.pairs cimport Pairs
from vsop.kernel.store.buffers cimport Longs

cdef enum:
    UNKNOWN = -1

@cython.final
cdef class Memo:
    cdef Worker worker
    cdef Py_ssize_t most
    cdef Pairs entries
    cdef Longs places
    cdef long long forgotten
    cdef Py_ssize_t used
    cdef Py_ssize_t look_up(self, Pairs rows, Py_ssize_t count, long long first, long long second) except -1 nogil
    cdef int recall(self, long long ticket) noexcept nogil
    cdef void remember(self, long long ticket, int patterns) noexcept nogil
