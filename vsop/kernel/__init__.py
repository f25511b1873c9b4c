"""Node store and operations on node ids: typed Python, compiled by Cython."""
