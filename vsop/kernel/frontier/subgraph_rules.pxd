cdef class SubgraphRule:
    cdef readonly object required
    cdef readonly bint accepts_at_end
    cdef int slots
    cdef int a
    cdef int b
    cdef int a_left
    cdef int b_left
    cdef bint all_met
    cdef int decide(self, unsigned char* cells, bint take) noexcept

cdef class Matching(SubgraphRule):
    cdef bint perfect
    cdef int decide(self, unsigned char* cells, bint take) noexcept

cdef class Route(SubgraphRule):
    cdef object ends
    cdef bint closed
    cdef bint hamiltonian
    cdef int decide(self, unsigned char* cells, bint take) noexcept

cdef class Joining(SubgraphRule):
    cdef bint acyclic
    cdef int decide(self, unsigned char* cells, bint take) noexcept
