"""The account of one load: what was decided and why, and where each row and column went."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vsop.data.options import Options
from vsop.data.wording import counted, listed
from vsop.errors import VsopError


class Decision(NamedTuple):
    """One judgement, its evidence, and the clause that decides otherwise."""

    decision: str
    evidence: str
    override: str


class DoubtError(VsopError):
    """Two readings are plausible and differ. The hint gives the clause for each."""


@dataclass
class _LeftOut:
    reason: str
    detail: str
    override: str
    rows: int = 0

    def __str__(self) -> str:
        kept = f"; {self.override} keeps such rows" if self.override else ""
        return f"left out {counted(self.rows, 'row')} {self.reason}{self.detail}{kept}"


class Report:
    """Decisions, notes and the ledger.

    Attributes:
        files: The files that are read.
        rows_read: How many rows the cells have, with titles and headers.
        readings: What this load adds to `Schema.readings`.
    """

    def __init__(self, options: Options) -> None:
        self.options = options
        self.files: list[str] = []
        self.rows_read = 0
        self.readings: dict[str, str] = {}
        self._decisions: dict[str, Decision] = {}
        self._notes: list[str | _LeftOut] = []
        self._left_out: dict[str, _LeftOut] = {}
        self._uses: dict[int, str] = {}
        self._ledger: list[Decision] = []

    def settle(self, decision: str, evidence: str, override: str = "") -> None:
        """Enters what a clause or the format says, or what has to be decided even under `exact`."""
        self._decisions.setdefault(decision, Decision(decision, evidence, override))

    def guess(
        self, decision: str, evidence: str, override: str = "exact", *, aloud: bool = True
    ) -> bool:
        """Whether a guess may be acted on. If so it is entered, and with `aloud` also noted."""
        if self.options.exact:
            return False
        if aloud and decision not in self._decisions:
            self.note(f"{decision}, as {evidence}; {override} overrides")
        self.settle(decision, evidence, override)
        return True

    def doubt(self, question: str, clauses: str) -> None:
        """Stops the load, unless `exact` asks for the plain reading."""
        if not self.options.exact:
            raise DoubtError(question, clauses)

    def note(self, text: str) -> None:
        """Something that the reader should know without asking."""
        if text not in self._notes:
            self._notes.append(text)

    def leave_out(
        self, rows: int, reason: str, detail: str = "", override: str = "", *, aloud: bool = True
    ) -> None:
        """Enters rows that give no record. The first `detail` of a reason is kept."""
        if rows and reason not in self._left_out:
            self._left_out[reason] = _LeftOut(reason, detail, override)
            self._notes += [self._left_out[reason]] if aloud else []
        if rows:
            self._left_out[reason].rows += rows

    def use(self, position: int, use: str) -> None:
        """Enters what becomes of a column. Its first use stands."""
        self._uses.setdefault(position, use)

    def balance(self, rows_used: int, names: Sequence[str]) -> None:
        """Closes the ledger. Rows or columns that it cannot account for are a fault of ours."""
        gone = list(self._left_out.values())
        lost = self.rows_read - rows_used - sum(entry.rows for entry in gone)
        unplaced = [name for position, name in enumerate(names) if position not in self._uses]
        if lost or unplaced:
            raise AssertionError(f"the ledger lacks {lost} rows and the columns {unplaced}")
        self._ledger = [
            Decision(f"rows: {self.rows_read:,} read", "", ""),
            Decision(f"rows: {rows_used:,} used", "", ""),
            *(
                Decision(f"rows: {e.rows:,} left out", e.reason + e.detail, e.override)
                for e in gone
            ),
        ]
        by_use: dict[str, list[str]] = {}
        for position, name in enumerate(names):
            by_use.setdefault(self._uses[position], []).append(name)
        self._ledger += [Decision(f"columns: {len(names):,} read", "", "")] if names else []
        for use, own in by_use.items():
            self._ledger.append(Decision(f"columns: {len(own):,} {use}", listed(own), ""))

    @property
    def notes(self) -> list[str]:
        """The notes so far."""
        return list(map(str, self._notes))

    @property
    def entries(self) -> list[Decision]:
        """The decisions so far, and then the ledger once it is closed."""
        return [*self._decisions.values(), *self._ledger]
