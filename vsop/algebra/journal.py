"""Undoes the changes of a statement that fails."""

from collections.abc import Callable
from operator import setitem
from typing import Any


class Journal:
    """`with journal:` is a transaction. Transactions nest, and outside one nothing is recorded."""

    def __init__(self) -> None:
        self._undo: list[tuple[Any, ...]] = []  # a function and its arguments
        self._starts: list[int] = []

    def record(self, undo: Callable[..., object], *arguments: object) -> None:
        """Says how to take back a change that is about to be made."""
        if self._starts:
            self._undo.append((undo, *arguments))

    def put(self, mapping: dict[Any, Any], key: object, value: object) -> None:
        """Sets an entry of a dictionary, until the transaction fails."""
        if self._starts:
            had = key in mapping
            self._undo.append(
                (setitem, mapping, key, mapping[key]) if had else (mapping.pop, key, None)
            )
        mapping[key] = value

    def __enter__(self) -> None:
        self._starts.append(len(self._undo))

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        start = self._starts.pop()
        if failure is not None:
            steps = self._undo[start:]
            for undo, *arguments in reversed(steps):
                undo(*arguments)
            del self._undo[start:]
        elif not self._starts:
            self._undo.clear()
