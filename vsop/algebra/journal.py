"""Undoes the changes of a statement that fails."""

from collections.abc import Callable
from operator import setitem
from typing import Any

from vsop.errors import VsopError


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

    @property
    def depth(self) -> int:
        """How many transactions are open."""
        return len(self._starts)

    def unwind(self, depth: int) -> None:
        """Takes back all but the outermost `depth` transactions. Ctrl-C cannot cut this short."""
        while len(self._starts) > depth:
            try:
                while count := len(self._undo) - self._starts[-1]:
                    undo, *arguments = self._undo[-1]
                    try:  # noqa: SIM105 - only going back to an order needs room, and any order is right
                        undo(*arguments)
                    except VsopError:
                        pass
                    del self._undo[self._starts[-1] + count - 1 :]
                self._starts.pop()
            except KeyboardInterrupt:
                continue  # every step may be taken twice

    def __enter__(self) -> None:
        self._starts.append(len(self._undo))

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is not None:
            self.unwind(len(self._starts) - 1)
            return
        self._starts.pop()
        if not self._starts:
            self._undo.clear()
