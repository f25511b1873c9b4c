cimport cython
from vsop.kernel.store.buffers cimport Ints
from vsop.kernel.store.store cimport Store

cdef int first_above(Ints rising, int number) noexcept

@cython.final
cdef class Reach:
    cdef readonly int adds
    cdef readonly int deletions
    cdef readonly object least
    cdef long long least_small
    cdef Ints marks
    cdef list allowed
    cdef bint guarded
    cdef readonly long long steps
    cdef public long long most_steps
    cdef bint is_heavy(self, Store store, int leaf) except -1
    cdef bint is_kept(self, int symbol) noexcept
    cdef bint is_barred(self, int symbol) noexcept
    cdef bint is_held(self, int symbol) noexcept
    cdef int hold(self, object record, bint held) except -1
