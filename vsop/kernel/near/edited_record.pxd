cimport cython
from vsop.kernel.near.choices cimport Choices, Lists
from vsop.kernel.store.buffers cimport Floats, Ints

@cython.final
cdef class EditedRecord:
    cdef Choices choices
    cdef Ints edits
    cdef Py_ssize_t length
    cdef Ints current
    cdef Ints holds
    cdef Ints settled
    cdef Ints barred_for
    cdef Ints invited_for
    cdef int serial
    cdef int adds
    cdef int deletions
    cdef int spare_words
    cdef Floats with_record
    cdef double record_variance
    cdef double worst_add
    cdef double worst_deletion
    cdef int begin(self, object record, int adds, int deletions) except -1
    cdef int stamp(self, Lists lists, int key, Ints stamps) noexcept
    cdef bint may_move(self, int slot, int old, int new) noexcept
    cdef int move(self, int slot, int old, int new) except -1
    cdef int take_back(self, int slot, int old, int new) noexcept
    cdef int clashing_slot(self) noexcept
    cdef bint has_stranded_word(self) noexcept
    cdef int measure_record(self) noexcept
    cdef double shift(self) noexcept
    cdef double least_error(self, int moves) noexcept
    cdef double variance(self) noexcept
