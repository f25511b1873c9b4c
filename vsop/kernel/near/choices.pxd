cimport cython
from vsop.kernel.store.buffers cimport Floats, Ints

@cython.final
cdef class Lists:
    cdef Ints starts
    cdef Ints members
    cdef bint has(self, int key, int member) noexcept

@cython.final
cdef class Choices:
    cdef int count
    cdef Ints slots
    cdef Ints marks
    cdef Ints places
    cdef Ints least_steps
    cdef Ints most_steps
    cdef Ints open_slots
    cdef Floats weights
    cdef Floats prices
    cdef Floats efforts
    cdef Floats variances
    cdef Floats covariances
    cdef int covarying
    cdef double edit_burden
    cdef double effort_burden
    cdef Lists options
    cdef Lists clashes
    cdef Lists company
    cdef bint is_kept(self, int item) noexcept
    cdef bint is_word(self, int item) noexcept
    cdef bint may_step(self, int slot, int old, int new) noexcept
    cdef double gain(self, int old, int new) noexcept
    cdef double cost(self, int slot, int old, int new) noexcept
    cdef bint helps(self, int slot, int old, int new) noexcept
    cdef double burden(self, int slot, int old, int new) noexcept
    cdef double covariance(self, int first, int second) noexcept
