"""A record with the moves that the search is trying on it, and the rules that those must keep."""

from __future__ import annotations

from collections.abc import Sequence

import cython

if cython.compiled:
    from cython.cimports.libc.math import sqrt
else:
    from math import sqrt

    from vsop.kernel.near.choices import Choices, Lists
    from vsop.kernel.store.buffers import Floats, Ints


class EditedRecord:
    """One record after another. Moves are taken back in the opposite order.

    Attributes:
        edits: First `length` that make the record from nothing, then those of the moves.
        current: By slot, its item.
        settled: By slot, whether it has moved already or never may.
        barred_for: By edit, the last record in which it would clash with what cannot move.
        invited_for: By word, the last record with a word that keeps it company.
        adds: The additions that are left; likewise `deletions`, and `spare_words` to delete.
        with_record: By item, the covariance of its weight with the record's score.
        worst_add: The lowest covariance of any addition with that score; likewise `worst_deletion`.
    """

    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.edits = Ints()
        self.current = Ints(choices.count)
        self.holds = Ints(choices.count)
        self.settled = Ints(choices.count)
        self.barred_for = Ints(2 * choices.count)
        self.invited_for = Ints(choices.count)
        self.with_record = Floats(choices.count)
        self.serial = self.length = 0

    def begin(self, record: Sequence[int], adds: cython.int, deletions: cython.int) -> int:
        """Puts the last record away, and takes up another."""
        choices: Choices = self.choices
        item: cython.int
        slot: cython.int
        at: cython.Py_ssize_t
        for at in range(self.edits.size):
            item = self.edits.data[at] // 2
            slot = choices.slots.data[item]
            self.with_record.data[item] = 0
            self.holds.data[item] = self.current.data[slot] = self.settled.data[slot] = 0
        self.edits.size = 0
        self.serial += 1
        words: cython.int = 0
        for item in record:
            if not 0 < item < choices.count:
                raise IndexError("a record holds an item that the choices lack")
            slot = choices.slots.data[item]
            has_rival: cython.bint = self.current.data[slot] != 0
            is_stuck: cython.bint = (
                choices.options.starts.data[slot] == choices.options.starts.data[slot + 1]
            )
            if has_rival or is_stuck or choices.is_kept(item):
                self.settled.data[slot] = 1
                self.stamp(choices.clashes, 2 * item, self.barred_for)
            if choices.is_word(item):
                words += 1
                self.stamp(choices.company, item, self.invited_for)
            self.current.data[slot] = item
            self.holds.data[item] = 1
            self.edits.push(2 * item)
        self.length = self.edits.size
        self.adds = adds
        self.spare_words = words // 2
        self.deletions = min(deletions, self.length - words + self.spare_words)
        return self.measure_record()

    def measure_record(self) -> int:
        """Finds the variance of the record's score, and how each weight varies with that score."""
        choices: Choices = self.choices
        with_record: cython.p_double = self.with_record.data
        other: cython.int
        at: cython.Py_ssize_t
        for other in range(choices.covarying):
            with_record[other] = choices.covariance(0, other)
        for at in range(self.length):
            item: cython.int = self.edits.data[at] // 2
            if item >= choices.covarying:
                with_record[item] = choices.covariance(item, item)
                continue
            for other in range(choices.covarying):
                with_record[other] += choices.covariances.data[item * choices.covarying + other]
        self.record_variance = with_record[0]
        self.worst_add = self.worst_deletion = 0
        for at in range(self.length):
            item = self.edits.data[at] // 2
            self.record_variance += with_record[item]
            self.worst_deletion = min(self.worst_deletion, -with_record[item])
        for other in range(1, choices.covarying):
            self.worst_add = min(self.worst_add, with_record[other])
        return 0

    def stamp(self, lists: Lists, key: cython.int, stamps: Ints) -> int:
        """Marks the members of one list for this record."""
        at: cython.int
        for at in range(lists.starts.data[key], lists.starts.data[key + 1]):
            stamps.data[lists.members.data[at]] = self.serial
        return 0

    def may_move(self, slot: cython.int, old: cython.int, new: cython.int) -> bool:
        """Whether a slot that is not settled may go from its item to one of its options."""
        choices: Choices = self.choices
        if new == old or (new and not self.adds) or (old and not self.deletions):
            return False
        if choices.is_word(old) and not self.spare_words:
            return False
        if choices.is_word(new) and self.invited_for.data[new] != self.serial:
            return False
        return self.barred_for.data[2 * new] != self.serial and choices.may_step(slot, old, new)

    def move(self, slot: cython.int, old: cython.int, new: cython.int) -> int:
        """Makes a move."""
        if old:
            self.edits.push(2 * old + 1)
            self.holds.data[old] = 0
            self.deletions -= 1
            self.spare_words -= self.choices.is_word(old)
        if new:
            self.edits.push(2 * new)
            self.holds.data[new] = 1
            self.adds -= 1
        self.settled.data[slot] = 1
        self.current.data[slot] = new
        return 0

    def take_back(self, slot: cython.int, old: cython.int, new: cython.int) -> int:
        """Undoes the last move."""
        if old:
            self.edits.size -= 1
            self.holds.data[old] = 1
            self.deletions += 1
            self.spare_words += self.choices.is_word(old)
        if new:
            self.edits.size -= 1
            self.holds.data[new] = 0
            self.adds += 1
        self.settled.data[slot] = 0
        self.current.data[slot] = old
        return 0

    def clashing_slot(self) -> int:
        """A slot whose content cannot exist beside what the moves have made, or 0 if none."""
        clashes: Lists = self.choices.clashes
        index: cython.Py_ssize_t
        at: cython.int
        for index in range(self.length, self.edits.size):
            edit: cython.int = self.edits.data[index]
            for at in range(clashes.starts.data[edit], clashes.starts.data[edit + 1]):
                item: cython.int = clashes.members.data[at] // 2
                must_be_held: cython.int = clashes.members.data[at] & 1
                if self.holds.data[item] != must_be_held:
                    return cython.cast(cython.int, self.choices.slots.data[item])
        return 0

    def has_stranded_word(self) -> bool:
        """Whether a word was added, and all the record's words that keep it company deleted."""
        index: cython.Py_ssize_t
        at: cython.Py_ssize_t
        for index in range(self.length, self.edits.size):
            added: cython.int = self.edits.data[index] // 2
            if self.holds.data[added] and self.choices.is_word(added):
                for at in range(self.length):
                    word: cython.int = self.edits.data[at] // 2
                    if self.holds.data[word] and self.choices.company.has(word, added):
                        break
                else:
                    return True
        return False

    def shift(self) -> float:
        """The covariance of the moves' gain with the record's score."""
        total: cython.double = 0
        at: cython.Py_ssize_t
        for at in range(self.length, self.edits.size):
            total += _sign(self.edits.data[at]) * self.with_record.data[self.edits.data[at] // 2]
        return total

    def variance(self) -> float:
        """Of the draft's score, which is the record's plus a gain: Var R + 2 Cov(R, G) + Var G."""
        total: cython.double = self.record_variance + 2 * self.shift()
        index: cython.Py_ssize_t
        at: cython.Py_ssize_t
        for index in range(self.length, self.edits.size):
            for at in range(self.length, self.edits.size):
                first: cython.int = self.edits.data[index]
                second: cython.int = self.edits.data[at]
                covariance: cython.double = self.choices.covariance(first // 2, second // 2)
                total += _sign(first) * _sign(second) * covariance
        return total

    def least_error(self, moves: cython.int) -> float:
        """At most the standard error of the draft after up to so many more moves.

        By Cauchy and Schwarz, SE(R + G) is at least Cov(R, R + G) / SE(R), a sum over the edits.
        """
        covariance: cython.double = self.record_variance + self.shift()
        covariance += min(moves, self.adds) * self.worst_add
        covariance += min(moves, self.deletions) * self.worst_deletion
        return covariance / sqrt(self.record_variance) if covariance > 0 else 0.0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _sign(edit: cython.int) -> cython.int:
    return -1 if edit & 1 else 1
