from vsop.kernel.store.buffers cimport Buffer

cdef enum:
    MASK_BITS = 62
    BIT_MODULUS = 67

cdef struct Pair:
    long long key
    long long value

cdef class Pairs(Buffer):
    cdef Pair* data
    cdef int point_at(self, object memory) except -1

cdef int bit_count(long long mask) noexcept nogil
cdef long long highest_bit(long long mask) noexcept nogil
cdef void sort_pairs(
    Pairs pairs, Pairs spare, Py_ssize_t start, Py_ssize_t end, long long bits
) noexcept nogil
