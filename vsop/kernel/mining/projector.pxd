cimport cython
from vsop.kernel.mining.crew cimport Worker
from vsop.kernel.mining.draft cimport Wanted
from vsop.kernel.mining.pairs cimport Pairs
from vsop.kernel.mining.projection cimport Projection
from vsop.kernel.store.buffers cimport Ints, Longs

@cython.final
cdef class Projector:
    cdef Worker worker
    cdef Wanted kind
    cdef long long least
    cdef int item
    cdef int floor
    cdef Pairs sources
    cdef Py_ssize_t first_holder
    cdef int touched
    cdef double scanned_per_cell
    cdef Longs supports
    cdef Ints seen
    cdef Longs codes
    cdef Pairs groups
    cdef Pairs spare
    cdef int begin(self, Projection above, int item, Projection here) except -1 nogil
    cdef int count(self, Projection above, Projection here, bint scans) except -1 nogil
    cdef int choose_items(self, Projection above, int seen, Projection here) except -1 nogil
    cdef int number_items(self, Projection above, Projection here) except -1 nogil
    cdef int drop_harmless(self, Projection above, Projection here) except -1 nogil
    cdef int copy_rows(self, Projection above, Projection here) except -1 nogil
    cdef int mask_rows(self, Projection above, Projection here, Pairs masks) except -1 nogil
    cdef void clear_codes(self, Projection here) noexcept nogil
