from vsop.kernel.mining.pairs cimport Pairs
from vsop.kernel.store.heap cimport Heap
from vsop.kernel.store.store cimport Store

cdef Pairs falling_order(Store store, Heap rows)
