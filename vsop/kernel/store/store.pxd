cimport cython
from vsop.kernel.store.buffers cimport CacheEntries, CacheEntry, Ints, Node, Nodes

cdef enum:
    ZERO = 0
    ONE = 1
    LEAF = 0
    BIG = -1

cpdef int new_tag(int count=*) except -1
cdef long long small_weight(Node leaf) noexcept
cdef object leaf_weight(Node leaf, object bigs)

@cython.final
cdef class Store:
    cdef Node* nodes
    cdef Nodes node_buffer
    cdef int* heirs
    cdef Ints heir_buffer
    cdef int* buckets
    cdef Ints bucket_buffer
    cdef unsigned int bucket_mask
    cdef readonly int used
    cdef readonly int capacity
    cdef CacheEntry* cache
    cdef CacheEntries cache_buffer
    cdef unsigned int cache_mask
    cdef bint cache_used
    cdef int last_tag
    cdef int* level
    cdef int* group
    cdef Ints levels
    cdef Ints groups
    cdef int top_level
    cdef int bottom_level
    cdef readonly bint grouped
    cdef readonly bint weighted
    cdef list bigs
    cdef dict big_leaves
    cdef long long big_bytes
    cdef Ints marks
    cdef public object max_memory
    cdef public object max_nodes
    cdef size_t stack_floor
    cdef int countdown
    cdef public int poll_interval
    cdef int short_chain
    cdef long long steps
    cdef long long all_steps
    cdef public bint cancelled
    cdef public object on_poll
    cdef long long leaves_left
    cdef object watcher

    cdef int node(self, int symbol, int low, int high) except -1
    cdef int intern(self, int symbol, int low, int high) except -1
    cdef int count_leaf(self, int leaf) except -1
    cdef int small_leaf(self, long long weight) except -1
    cpdef int leaf(self, object weight) except -1
    cpdef object weight(self, int f)
    cdef int cached(self, int tag, int first, int second) except -2
    cdef int remember(self, int tag, int first, int second, int result) noexcept
    cdef int fresh_tag(self) except -1
    cdef int step(self) except -1
    cdef int listen(self) except -1
    cdef int poll(self) except -1
    cdef int begin(self, size_t stack_bytes) except -1
    cdef int move_to(self, int capacity, bint interruptible) except -1
    cdef int rechain(self, int before) except -1
    cdef int resize_cache(self, int size) except -1
    cpdef int forget(self) except -1
