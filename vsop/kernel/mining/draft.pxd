cimport cython
from vsop.kernel.mining.crew cimport Worker
from vsop.kernel.mining.pairs cimport Pairs
from vsop.kernel.store.buffers cimport Nodes

cdef enum:
    PERFECT = -1

cpdef enum Wanted:
    ALL = 0
    CLOSED = 1
    MAXIMAL = 2

@cython.final
cdef class Draft:
    cdef Worker worker
    cdef Wanted kind
    cdef bint weighted
    cdef long long least
    cdef long long enough
    cdef Nodes nodes
    cdef int used
    cdef int root
    cdef Nodes recent
    cdef Pairs branches
    cdef Py_ssize_t pending
    cdef int leaf(self, long long support) except -1 nogil
    cdef int node(self, int symbol, int low, int high) except -1 nogil
    cdef int add_branch(self, int symbol, int patterns) except -1 nogil
    cdef int join(self, Py_ssize_t first, int patterns) except -1 nogil
    cdef int grow(self) except -1 nogil
