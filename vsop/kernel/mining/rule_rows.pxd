cimport cython
from vsop.kernel.mining.rule_measures cimport RuleMeasures
from vsop.kernel.mining.set_tree cimport SetTree
from vsop.kernel.store.buffers cimport Ints
from vsop.kernel.store.store cimport Store

cdef extern from "Python.h":
    void PyObject_GC_UnTrack(object cells)

@cython.final
cdef class RuleRows:
    cdef Store store
    cdef Py_ssize_t count
    cdef Ints both
    cdef Ints left
    cdef Ints right
