cimport cython
from vsop.kernel.mining.crew cimport Worker
from vsop.kernel.mining.pairs cimport Pairs
from vsop.kernel.store.buffers cimport Ints, Longs

cdef enum:
    END = -1

@cython.final
cdef class Projection:
    cdef Pairs items
    cdef int item_count
    cdef int first_free
    cdef Ints symbols
    cdef Ints perfect
    cdef int perfect_count
    cdef long long support
    cdef int room
    cdef Pairs rows
    cdef Ints origins
    cdef int row_count
    cdef Ints cells
    cdef Py_ssize_t cell_count
    cdef Ints holders
    cdef Longs holders_start
    cdef Projection below
    cdef int find_holders(self, Worker worker) except -1 nogil
