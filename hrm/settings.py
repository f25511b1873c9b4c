"""What a user may choose about training, and the range of each choice."""

from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Literal, TypedDict, get_args

from hrm.errors import HrmError

type Loss = Literal["negative", "softmax"]
type ModelName = Literal[
    "repeat",
    "avgavg",
    "maxavg",
    "avgmax",
    "maxmax",
    "copyitem",
    "copyuser",
    "top",
    "mc",
    "nmf",
    "fpmc",
    "personal",
    "tifu",
]

_WHOLE_RANGES = {
    "dim": (1, 4096),
    "negatives": (1, 100_000),
    "epochs": (1, 100_000),
    "seed": (0, 2**63 - 1),
}


class SomeSettings(TypedDict, total=False):
    """Some of the `Settings`, as a model's class takes them."""

    loss: Loss
    dim: int
    negatives: int
    dropout: float
    l2: float
    rate: float
    epochs: int
    seed: int


@dataclass(frozen=True)
class Settings:
    """A model's training choices. Each model has its own defaults, and takes only some of these.

    Attributes:
        loss: `negative` is the paper's negative sampling; `softmax` is sampled softmax.
        dim: The length of a user's or an item's vector.
        negatives: Under `negative`, the paper's k. Under `softmax`, the items drawn per batch.
        dropout: The share of the hybrid vector's units dropped at each step.
        l2: The L2 penalty on vectors, applied as AdamW's weight decay.
        rate: The first learning rate, which falls linearly to zero.
        epochs: Passes over the history.
        seed: Fixes every random choice.
    """

    loss: Loss = "softmax"
    dim: int = 50
    negatives: int = 256
    dropout: float = 0.0
    l2: float = 0.0
    rate: float = 0.01
    epochs: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        if self.loss not in get_args(Loss.__value__):
            raise HrmError(f"there is no loss {self.loss!r}", "choose negative or softmax")
        for name, (least, most) in _WHOLE_RANGES.items():
            value = getattr(self, name)
            if not (isinstance(value, Integral) and least <= int(value) <= most):
                raise HrmError(f"{name} must be a whole number from {least} to {most:,}")
            object.__setattr__(self, name, int(value))
        for name, limit in (("dropout", 1), ("l2", 10**6), ("rate", 10**6)):
            value = getattr(self, name)
            if not (isinstance(value, Real) and not value < 0 and value < limit):
                raise HrmError(f"{name} must be at least 0 and below {limit:,}")
            object.__setattr__(self, name, float(value))
        if self.rate == 0:
            raise HrmError("rate must be above 0")
        if self.rate * self.l2 >= 1:
            raise HrmError(
                f"l2 {self.l2:g} at rate {self.rate:g} would wipe the vectors at every step",
                "keep rate times l2 well below 1",
            )

    def pick(self, names: frozenset[str]) -> dict[str, Any]:
        """The named settings as plain values."""
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name in names}


ALL_SETTINGS = frozenset(field.name for field in fields(Settings))
