from vsop.kernel.mining.fisher cimport FisherTest
from vsop.kernel.mining.record_table cimport RecordTable
from vsop.kernel.mining.set_tree cimport SetTree
from vsop.kernel.store.buffers cimport Ints
from vsop.kernel.store.diagram cimport Diagram
from vsop.kernel.store.store cimport Store

cdef class ClassTable:
    cdef RecordTable table
    cdef FisherTest fisher
    cdef readonly list symbols
    cdef readonly list supports
    cdef readonly long long wanted
    cdef readonly long long others

cdef class Levelwise:
    cdef Store store
    cdef ClassTable classes
    cdef FisherTest fisher
    cdef SetTree tree
    cdef Ints wanted
    cdef Ints others
    cdef Ints fertile
    cdef long long least_wanted
    cdef long long least_total
    cdef long long work_left
    cdef long long most_nodes
    cdef int size
    cdef int max_size
    cdef int run(self, int max_size) except -1
    cdef bint has_hope(self, long long wanted, long long others) noexcept
    cdef bint descend(self, int node, int depth, RecordTable table, int code) except -1
    cdef bint extend(self, int node, RecordTable table, int code) except -1
    cdef bint visit(self, int parent, int item, long long wanted, long long others) except -1
