cimport cython
from vsop.kernel.store.buffers cimport Ints, Longs
from vsop.kernel.store.diagram cimport Diagram
from vsop.kernel.store.store cimport Store

@cython.final
cdef class RecordTable:
    cdef Store store
    cdef Ints items
    cdef int whole
    cdef int longest
    cdef Ints cells
    cdef Ints starts
    cdef Longs weights
    cdef Ints holders
    cdef Ints holder_starts
    cdef Longs sums
    cdef Ints met
    cdef Ints chosen
    cdef Ints recoded
    cdef Ints slots
    cdef RecordTable narrower
    cdef long long scanned_per_row
    cdef int read(self, Diagram diagram, object scales) except -1
    cdef int arrange(self, object symbols) except -1
    cdef int index(self) except -1
    cdef long long total(self, int code) noexcept
    cdef Py_ssize_t count(self, int code) except -1
    cdef RecordTable narrowed(self, int code)
    cdef int merge(self, int start, int end, long long weight) except -1
    cdef bytes rows_with(self, Ints codes)

cpdef double listed_cells(Diagram diagram) except -1
