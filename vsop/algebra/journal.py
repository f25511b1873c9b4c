"""Undoes the changes of a statement that fails."""

from collections.abc import Callable


class Journal:
    """`with journal:` is a transaction. Transactions nest, and outside one nothing is recorded."""

    def __init__(self) -> None:
        self._undo: list[Callable[[], object]] = []
        self._starts: list[int] = []

    def record(self, undo: Callable[[], object]) -> None:
        """Says how to take back a change that is about to be made."""
        if self._starts:
            self._undo.append(undo)

    def put(self, mapping: dict, key: object, value: object) -> None:  # type: ignore[type-arg]
        """Sets an entry of a dictionary, until the transaction fails."""
        if key in mapping:
            old = mapping[key]
            self.record(lambda: mapping.__setitem__(key, old))
        else:
            self.record(lambda: mapping.pop(key, None))
        mapping[key] = value

    def __enter__(self) -> None:
        self._starts.append(len(self._undo))

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        start = self._starts.pop()
        if failure is not None:
            steps = self._undo[start:]
            for undo in reversed(steps):
                undo()
            del self._undo[start:]
        elif not self._starts:
            self._undo.clear()
