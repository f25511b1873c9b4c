"""The part of evaluation that turns tokens into the names of symbols, and declares new ones."""

from abc import ABC, abstractmethod
from enum import Enum, auto

from vsop.algebra.names import integer_text, quote, unquote
from vsop.algebra.value import Value
from vsop.errors import SLIP, VsopError, nearest
from vsop.language.run.scope import Scope
from vsop.language.run.typos import (
    brings_new_names,
    meant_register,
    misspelt,
    stray_words,
    unknown_item,
)
from vsop.language.syntax.tree import Statement, Tree
from vsop.limits import MAX_SYMBOLS

NAME_TYPES = ("NAMES", "QUOTED", "indexed")


class NewName(Enum):
    """What becomes of a name that is no symbol yet."""

    DECLARED = auto()  # as where a value is being built
    CHECKED = auto()  # refused if it is nearly a known one, as where a value is being asked about
    IN_RECORD = auto()  # the same, but 'age=22' stands for its range
    REFUSED = auto()


class Namer(Scope, ABC):
    """Reads names.

    Attributes:
        new_names: The symbols that expressions have declared on the spot.
        typed: The symbols that scripts have brought in since data was loaded.
        counters: The registers of the `for` loops that are running.
        words_checked: The statement has been looked over for stray words.
    """

    new_name = NewName.DECLARED
    new_names: list[str]
    typed: set[str]
    counters: tuple[str, ...] = ()
    words_checked = False
    _naming: Statement | None = None  # the last that was found to bring mostly new names

    @abstractmethod
    def value(self, node: Tree) -> Value:
        """The value of an expression."""

    @abstractmethod
    def integer(self, node: Tree) -> int:
        """The value of an expression that must be a constant."""

    def spelt(self, node: Tree) -> list[str]:
        """The names that a run, a quoted name, an indexed name or a number in braces spells."""
        text = self.texts[node.first]
        if node.type == "indexed":
            return [text + "_".join([integer_text(self.integer(i)) for i in node.children[2::2]])]
        if node.type == "QUOTED":
            if not text.isascii() and any("\udc80" <= letter <= "\udcff" for letter in text):
                from vsop.language.syntax.slips import not_utf8

                raise not_utf8(self.statement.place(node))
            return [unquote(text)]
        names = text.split()
        if len(names) > MAX_SYMBOLS:
            raise VsopError(f"this is past the limit of {MAX_SYMBOLS:,} symbols")
        return names

    def names(self, node: Tree) -> list[str]:
        """Like `spelt`, declaring the names that are new."""
        names = self.spelt(node)
        known = self.universe.numbers
        for place, name in enumerate(names):
            if name not in known:
                try:
                    names[place] = self.new_symbol(name, node)
                except VsopError as error:
                    error.place = error.place or self.statement.place(node)
                    raise
        return names

    def new_symbol(self, name: str, node: Tree) -> str:
        """Declares a name of this token, and gives the symbol that it stands for."""
        workspace, kind = self.workspace, node.type
        refused = self.new_name is NewName.REFUSED
        count, bare = len(self.universe), kind in ("NAMES", "SUM")
        if bare and not (self.words_checked or refused):
            self.check_words()
        item = workspace.record_item(name) if "=" in name else name
        if self.universe.numbers.get(item, count + 1) <= count:  # as for 'age=22' and 'Job=Cook'
            if self.new_name is NewName.CHECKED:
                raise unknown_item(name, quote(item), bare=False)
            if self.new_name is not NewName.IN_RECORD:
                self.note(f"{quote(name)} stands for {quote(item)}")
            return item
        if refused:
            raise workspace.unknown_item(name)
        if kind == "NAMES":
            self._check_case(name, node)
        if bare or (kind == "QUOTED" and quote(name) != name):
            self._check_spelling(item, count - len(self.new_names), bare=bare)
        workspace.declare(item, bare=bare)
        self.new_names.append(item)
        self.remember_typed([item])
        return item

    def remember_typed(self, names: list[str]) -> None:
        """New symbols that are no loaded items, and so may have near namesakes."""
        if self.workspace.data is not None:
            self.typed.update(names)

    def check_words(self) -> None:
        """Refuses the first name of the statement that reads like a keyword or a function."""
        self.words_checked = True
        if self.own is None and (error := next(stray_words(self), None)):
            self.slip(error)

    def _check_case(self, name: str, node: Tree) -> None:
        """Refuses `i` for `I`."""
        register = name[0].upper() + name[1:]
        numeric = self.new_name is NewName.CHECKED or register in (self.own or ())
        counting = register in self.counters or (numeric and self.holds_number(register))
        if meant_register(self, name, node, counting=counting):
            self.slip(unknown_item(name, register, bare=True))

    def _check_spelling(self, name: str, older: int, *, bare: bool) -> None:
        """Looks among the `older` first symbols: one statement may bring in `left` and `lift`."""
        asked_about = self.new_name is not NewName.DECLARED
        if self.workspace.data is None and not asked_about:
            return
        meant = misspelt(name, self.universe) or self._in_some_column(name, asked_about)
        if not meant or self.universe.numbers[meant] > older:
            return
        spelt = self.universe.spell(meant)
        if not asked_about and meant in self.typed:
            return
        if not asked_about and (self._naming is self.statement or brings_new_names(self, older)):
            self._naming = self.statement
            self.note(f"{quote(name)} is a new symbol, and not the item {spelt}")
        else:
            self.slip(unknown_item(name, spelt, bare=bare))

    def _in_some_column(self, name: str, asked_about: bool) -> str | None:
        """`job=cook` for `cook`. A name such as `agee=22` must have a column that exists."""
        columns = self.workspace.columns()
        column, sign, _ = name.partition("=")
        stray = sign and self.universe.group(name) is None
        if stray and (near := nearest(column, columns, 0 if asked_about else SLIP)):
            hint = f'did you mean "{near}"? If not, declare it first: symbol {quote(name)}'
            raise VsopError(f'there is no column "{column}"', hint)
        items = (f"{column}={name}" for column in columns if asked_about)
        return next((item for item in items if item in self.universe), None)

    def value_where(self, new_name: NewName, node: Tree) -> Value:
        """The value of an expression, with this rule for new names unless a stricter one holds."""
        outer = self.new_name
        self.new_name = new_name if new_name.value > outer.value else outer
        try:
            return self.value(node)
        finally:
            self.new_name = outer

    def known_value(self, node: Tree) -> Value:
        """The value of an expression in which an unknown name is an error."""
        return self.value_where(NewName.REFUSED, node)

    def mentioned(self, node: Tree) -> list[str]:
        """The symbols of an expression, all declared already: as written, where it only lists them.

        Listing is not evaluating: the product of two symbols of one exclusive group is zero.
        """
        outer, self.new_name = self.new_name, NewName.REFUSED
        try:
            if node.type in NAME_TYPES:
                return self.names(node)
            if node.type == "item_set":
                return self.items(node)
            signs = {self.text(sign) for sign in node.children[1::2]}
            if node.type == "product" or (node.type == "sum" and signs <= {"+", "|"}):
                parts = node.children if node.type == "product" else node.children[::2]
                return [name for part in parts for name in self.mentioned(part)]
            if node.type == "bracketed":
                return self.mentioned(node.children[1])
            if node.type == "INTEGER":
                hint = f"an item that is named by a number goes in braces: {{{self.text(node)}}}"
                raise VsopError("a number is no item", hint, self.statement.place(node))
            return list(self.value(node).support())
        finally:
            self.new_name = outer

    def items(self, braces: Tree) -> list[str]:
        """The names in one pair of braces."""
        names: list[str] = []
        for part in braces.children:
            if part.type == "BRACE_CLOSE":
                break
            if part.type in (*NAME_TYPES, "INTEGER"):
                if part.type == "NAMES" and len(words := self.spelt(part)) > 1:
                    hint = f"write {', '.join(words)}; or '{' '.join(words)}' for one item"
                    raise VsopError("items in braces need commas", hint, self.statement.place(part))
                names += self.names(part)
        return names
