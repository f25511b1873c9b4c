cimport cython
from vsop.kernel.store.buffers cimport Ints, Node, Nodes
from vsop.kernel.store.store cimport Store

@cython.final
cdef class Levels:
    cdef Store store
    cdef Nodes nodes
    cdef Ints parents
    cdef Ints first
    cdef Ints width
    cdef Ints order
    cdef Ints level
    cdef Ints table
    cdef unsigned int mask
    cdef list roots
    cdef int free
    cdef int size
    cdef long long room
    cdef long long work
    cdef int swap(self, int level) except -1
    cdef int link(self, int f) noexcept
    cdef int slot(self, int low, int high) noexcept
    cdef int node(self, int symbol, int low, int high) except -1
    cdef list stored(self)
