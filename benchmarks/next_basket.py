"""Training and prediction against plain PyTorch, side by side on one core.

    python benchmarks/next_basket.py tafeng_merged.json

The targets: an epoch of `maxmax` 8 times as fast as a loop with one hybrid vector per item, and
`predict all` within twice the time of the dense score product and top-k alone.
"""

import argparse
import io
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from harness import heading, row
from torch import nn
from torch.nn.functional import dropout, logsigmoid

import hrm
import vsop
from hrm.ragged import take_rows
from vsop.workspace.output import QuietOutput

DIM, NEGATIVES, BATCH, TOP = 50, 25, 1024, 5


class Comparison(NamedTuple):
    """Seconds on each side."""

    ours: float
    reference: float


def fastest(work: Callable[[], object], repeats: int) -> float:
    """The least time of some runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def plain_epoch(history: hrm.History) -> Callable[[], None]:
    """MaxMax as the paper writes it: each purchase has its own hybrid vector and negatives."""
    users, items = nn.Embedding(len(history.users), DIM), nn.Embedding(len(history.items), DIM)
    for table in (users, items):
        nn.init.normal_(table.weight, std=0.05)
    optimiser = torch.optim.AdamW([users.weight, items.weight], fused=True)
    purchases, starts = torch.from_numpy(history.purchases), history.basket_starts
    examples, _ = take_rows(starts, history.followed_baskets + 1)

    def epoch() -> None:
        for batch in np.array_split(np.random.permutation(examples), len(examples) // BATCH + 1):
            before = history.purchase_baskets[batch] - 1
            last, offsets = take_rows(starts, before)
            basket = nn.functional.embedding_bag(
                purchases[last], items.weight, torch.from_numpy(offsets[:-1]), mode="max"
            )
            user = users(torch.from_numpy(history.basket_users[before]))
            hybrid = dropout(torch.maximum(user, basket), 0.5)
            negatives = purchases[torch.randint(len(purchases), (len(batch), NEGATIVES))]
            candidates = items(torch.cat([purchases[batch, None], negatives], 1))
            scores = (candidates * hybrid[:, None]).sum(2)
            loss = -(logsigmoid(scores[:, 0]) + logsigmoid(-scores[:, 1:]).sum(1)).mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()

    return epoch


def compare_epoch(path: Path, repeats: int = 3) -> Comparison:
    """One epoch of `maxmax`, with its set-up, against one of the plain loop."""
    torch.set_num_threads(1)
    history = vsop.load_orders(path).history
    model = hrm.create("maxmax", dim=DIM, negatives=NEGATIVES, epochs=1)
    return Comparison(
        fastest(lambda: model.fit(history), repeats), fastest(plain_epoch(history), repeats)
    )


def compare_predict_all(path: Path, model: str = "repeat", repeats: int = 3) -> Comparison:
    """The statement `P = predict all` against a product and top-k of the same sizes."""
    torch.set_num_threads(1)
    calculator = vsop.Calculator(output=QuietOutput(io.StringIO()))
    calculator.execute([f'train_hrm "{path.as_posix()}" model {model} epochs 1'])
    trained = calculator.workspace.model
    items = trained.weights["item_vectors"].detach()
    hybrids = torch.randn(len(trained.history.users), items.shape[1])
    return Comparison(
        fastest(lambda: calculator.execute([f"P = predict all top {TOP}"]), repeats),
        fastest(lambda: [(rows @ items.T).topk(TOP) for rows in hybrids.split(256)], repeats),
    )


def main() -> None:
    """Prints one row for each comparison."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("history", type=Path, help="JSON: {user: [[item, ...], ...]}")
    path = parser.parse_args().history
    heading("Work", "vsop, s", "Plain PyTorch, s", "Times faster", "Target")
    ours, plain = compare_epoch(path)
    row("An epoch of `maxmax`", ours, plain, plain / ours, 8)
    for model in ("repeat", "maxmax"):
        ours, dense = compare_predict_all(path, model)
        row(f"`predict all`, `{model}`", ours, dense, dense / ours, 0.5)


if __name__ == "__main__":
    main()
