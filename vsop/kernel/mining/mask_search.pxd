cimport cython
from vsop.kernel.mining.crew cimport Worker
from vsop.kernel.mining.draft cimport Draft
from vsop.kernel.mining.memo cimport Memo
from vsop.kernel.mining.pairs cimport Pairs
from vsop.kernel.store.buffers cimport Ints, Longs

@cython.final
cdef class Masks:
    cdef Pairs rows
    cdef Py_ssize_t count
    cdef long long support
    cdef long long pattern
    cdef long long free
    cdef long long perfect
    cdef long long passed
    cdef int room
    cdef Longs known
    cdef Py_ssize_t known_count
    cdef Masks below

@cython.final
cdef class MaskSearch:
    cdef Worker worker
    cdef Draft draft
    cdef Memo memo
    cdef Masks top
    cdef Pairs spare
    cdef Ints symbols
    cdef long long layout
    cdef long long watched
    cdef bint watches
    cdef bint keeps_known
    cdef int least_remembered
    cdef int most_unsorted
    cdef void sort(self, Masks masks) noexcept nogil
    cdef int start(self, bint shared) except -1 nogil
    cdef int extend(self, Masks masks, long long tail) except -1 nogil
    cdef int branch(self, Masks masks, bint shared) except -1 nogil
    cdef int finish(self, Masks masks) except -1 nogil
    cdef int follow(self, Masks masks, long long item) except -1 nogil
    cdef int deepen(self, Masks masks) except -1 nogil
