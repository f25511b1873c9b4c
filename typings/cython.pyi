# The part of Cython's pure Python mode that the kernel uses, as mypy should see it.
import builtins
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias, TypeVar

_T = TypeVar("_T")

compiled: bool

char: TypeAlias = builtins.int
uchar: TypeAlias = builtins.int
short: TypeAlias = builtins.int
int: TypeAlias = builtins.int
uint: TypeAlias = builtins.int
longlong: TypeAlias = builtins.int
ulonglong: TypeAlias = builtins.int
size_t: TypeAlias = builtins.int
Py_ssize_t: TypeAlias = builtins.int
double: TypeAlias = builtins.float
bint: TypeAlias = bool
void: TypeAlias = None
p_uchar: TypeAlias = Any
p_const_uchar: TypeAlias = Any
p_int: TypeAlias = Any
p_longlong: TypeAlias = Any
p_ulonglong: TypeAlias = Any
p_double: TypeAlias = Any

def cclass(definition: _T) -> _T: ...
def cfunc(definition: _T) -> _T: ...
def ccall(definition: _T) -> _T: ...
def final(definition: _T) -> _T: ...
def no_gc(definition: _T) -> _T: ...
def inline(definition: _T) -> _T: ...
def exceptval(value: object = ..., *, check: bool = ...) -> Callable[[_T], _T]: ...
def cast(kind: type[_T], value: object) -> _T: ...
def declare(kind: type[_T], value: object = ..., *, visibility: str = ...) -> _T: ...

class _Gil:
    def __call__(self, definition: _T) -> _T: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *details: object) -> None: ...

nogil: _Gil
gil: _Gil

class pointer(Protocol[_T]):  # noqa: N801
    def __getitem__(self, index: builtins.int, /) -> _T: ...
    def __setitem__(self, index: builtins.int, value: _T, /) -> None: ...
