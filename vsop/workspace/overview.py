"""What a workspace holds, in short."""

from vsop.algebra.plain_format import GAP, plain_pieces
from vsop.algebra.value import Universe, Value
from vsop.kernel.store.store import NODE_BYTES
from vsop.limits import default_memory
from vsop.results.table import Table
from vsop.workspace.workspace import Workspace

_GLIMPSE_TERMS, _GLIMPSE_WIDTH = 12, 40


def glimpse(value: Value, terms: int = _GLIMPSE_TERMS) -> str:
    """The start of a value, on one short line."""
    text = "".join(plain_pieces(value, limit=terms)).replace(GAP, " ").strip()
    return text if len(text) <= _GLIMPSE_WIDTH else _start(text) + " ..."


def _start(text: str) -> str:
    return text[: _GLIMPSE_WIDTH - 3].rsplit(" ", 1)[0]


def register_table(workspace: Workspace) -> Table:
    """Each register, with its size and the start of its value; then each function."""
    rows: list[tuple[object, ...]] = [
        (name, value.count(), value.node_count(), glimpse(value))
        for name, value in workspace.registers.items()
        if name != "_"
    ]
    rows += [
        (function.usage, None, None, "a function") for function in workspace.functions.values()
    ]
    notes = [] if rows else ["no register is set; set one with F = a b + c"]
    return Table(("register", "terms", "nodes", "value"), rows, notes=notes)


def _size(count: float) -> str:
    for unit in ("kB", "MB", "GB"):
        count /= 1024
        if count < 1024 or unit == "GB":
            break
    return f"{count:.1f} {unit}"


def _memory(universe: Universe) -> tuple[int, int]:
    store = universe.manager.store
    return store.used * NODE_BYTES, store.max_memory or default_memory()


def memory_text(universe: Universe) -> str:
    """The memory that the nodes count for, and the limit."""
    return " of ".join(map(_size, _memory(universe)))


def model_name(workspace: Workspace) -> str | None:
    """The name of the current model, if there is one."""
    return None if workspace.model is None else workspace.model.name


def statistics(workspace: Workspace) -> Table:
    """One row of totals, after a garbage collection."""
    universe, history = workspace.universe, workspace.history
    totals = {
        "symbols": len(universe),
        "groups": len(universe.groups),
        "registers": sum(name != "_" for name in workspace.registers),
        "nodes": universe.live_nodes(),
        **dict(zip(("memory", "memory_limit"), _memory(universe), strict=True)),
        "users": len(history.users) if history else None,
        "baskets": history.basket_count if history else None,
        "model": model_name(workspace),
    }
    shown = totals | {"memory": memory_text(universe), "memory_limit": None}
    lines = [
        (name, f"{total:,}" if isinstance(total, int) else total)
        for name, total in shown.items()
        if total is not None
    ]
    return Table(totals, [tuple(totals.values())], display=Table(("what", "now"), lines))
