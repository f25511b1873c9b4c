"""Next-basket models side by side, as a table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING

import hrm
from vsop.errors import VsopError
from vsop.results.table import Chart, Table
from vsop.workspace.models import Progress, required, using_hrm

if TYPE_CHECKING:
    from hrm import History, Result
    from hrm.protocol import Task
    from hrm.settings import Loss, ModelName

_TESTED = {"next": "The", "new": "New items in the", "complete": "The other half of the"}


def evaluate(
    history: History | None,
    models: ModelName | Iterable[ModelName] | None = None,
    *,
    cut: float | date | str | None = None,
    task: Task = "next",
    at: int | Sequence[int] = 5,
    groups: bool = False,
    min_users: int = 1,
    min_items: int = 1,
    dim: int | Sequence[int] = (),
    negatives: int | Sequence[int] = (),
    loss: Loss | None = None,
    dropout: float | None = None,
    l2: float | None = None,
    rate: float | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    device: str = "cpu",
    progress: Progress | None = None,
) -> Table:
    """Trains models without each user's last basket, and tests them on it.

    The options are those of `hrm.evaluate`, and the columns are the fields of `hrm.Result`.
    `cut` may also be a date as text, such as `2011-11-01`.
    """
    history = required(history)
    with using_hrm():
        results = hrm.evaluate(
            history,
            models,
            cut=_moment(cut) if isinstance(cut, str) else cut,
            task=task,
            at=at,
            groups=groups,
            min_users=min_users,
            min_items=min_items,
            loss=loss,
            dim=dim,
            negatives=negatives,
            dropout=dropout,
            l2=l2,
            rate=rate,
            epochs=epochs,
            seed=seed,
            device=device,
            progress=progress,
        )
    swept = [name for name in ("dim", "negatives") if _is_swept(results, name)]
    which, since = ("last", "") if cut is None else ("first", f" from {cut} on")
    tested = f"{_TESTED[task]} {which} baskets of {results[0].users:,} users{since}"
    title = f"{tested}, with 95% confidence intervals:"
    table = Table(hrm.Result._fields, map(tuple, results), display=_display(results, swept, title))
    cutoffs = ", ".join(map(str, dict.fromkeys(result.k for result in results)))
    table.title = f"{tested}, at k = {cutoffs}"
    labels = ("model", "group", "k", *swept[1:])
    table.chart = Chart(labels, ("f1", "hit", "ndcg"), along=swept[0] if swept else None)
    return table


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.strip())
    except ValueError:
        hint = 'write it as "2011-11-01" or "2011-11-01 18:30"; a number goes without quotes'
        raise VsopError(f'cut "{text}" is not a date', hint) from None


def _is_swept(results: list[Result], setting: str) -> bool:
    pairs = {(result.model, getattr(result, setting)) for result in results}
    return len(pairs) > len({result.model for result in results})


def _display(results: list[Result], swept: list[str], title: str) -> Table:
    """Narrow enough for a terminal: three decimals, and the intervals that matter most."""
    labels = ("model", *swept, "group", "k")
    rows = [
        (
            *(getattr(result, label) for label in labels),
            _interval(result.f1, result.f1_ci),
            f"{result.hit:.3f}",
            _interval(result.ndcg, result.ndcg_ci),
            f"{result.precision:.3f}",
            f"{result.recall:.3f}",
            f"{result.seconds:.1f}",
            f"{result.repeat_hits:.2f}+{result.new_hits:.2f}",
            None
            if result.model == "personal"
            else _interval(result.f1_gain, result.f1_gain_ci, "+"),
        )
        for result in results
    ]
    measures = ("f1", "hit", "ndcg", "precision", "recall", "seconds", "repeat+new", "f1_gain")
    return Table((*labels, *measures), rows, title=title)


def _interval(mean: float, margin: float | None, sign: str = "") -> str:
    return f"{mean:{sign}.3f}" + ("" if margin is None else f"±{margin:.3f}".replace("±0", "±"))
