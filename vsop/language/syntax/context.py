"""Decides from what stands around a word whether it is a keyword. The data never has a say."""

import re
from collections.abc import Callable, Container

from vsop.algebra.names import RESERVED
from vsop.errors import VsopError
from vsop.language.registry import COMMANDS, FUNCTIONS, MEASURES, Command, Kind
from vsop.language.syntax import words
from vsop.language.syntax.cursor import Cursor
from vsop.language.syntax.tree import Token
from vsop.limits import MAX_NESTING

CONDITIONS = ("IF", "ELIF", "WHILE", "ASSERT")  # the heads of statements that test one

_BEFORE_DO = ("FOR", "WHILE", "IF", "ELIF", "DEF")
_MISPLACED = {
    "def": ("a def cannot be inside another", "is an end missing above?"),
    "return": ("return is outside any def", "to end a script, write exit"),
    "break": ("break is outside any loop", "as a name, write 'break'"),
    "continue": ("continue is outside any loop", "as a name, write 'continue'"),
}
_MEASURED = r"[ \t]+(\w+)[ \t]*(?:[<>]|[=!]=|(\())"
_ROW_KEY = r'[ \t]*[0-9A-Z"(]'
_OPERATOR = r"[ \t]*[-+*/%@&|^<>=!?.\[]"
_STATEMENT_END = r"[ \t]*(?:$|[;#]|(?:do|end|else|elif)\b)"


class Context(Cursor):
    """The part of the lexer that reads words.

    Attributes:
        command: The command being read, if any, and `expects`, what its last word takes.
        classic: Whether VSOP could have run all the statements before this one.
    """

    def __init__(self, source: str, declared: Container[str]) -> None:
        super().__init__(source)
        self._declared = declared
        self.classic: Callable[[], bool] = lambda: True
        self._keywords = words.keywords()
        self._blocks: list[Token] = []
        self._functions: set[str] = set()
        self._own_registers: set[str] | None = None  # of the function being defined
        self._doubtful: list[tuple[int, str]] = []  # places in `tokens`, with the statement's head
        self._start_statement()

    def _start_statement(self) -> None:
        self._start = len(self.tokens)
        self.command: Command | None = None
        self.expects: Kind | None = None
        self._amount_due = False
        self._measure_end = -1  # the place in `tokens` where the last measure ends

    @property
    def literal_due(self) -> bool:
        """Whether a number, a text or a word comes next, and no expression."""
        return self._amount_due or bool(
            self.expects and self.expects.literal and not self._brackets
        )

    def _is_function(self, name: str) -> bool:
        return name in self._functions or name in self._declared

    def _register(self, token: Token) -> None:
        """Takes a capitalised word: a register, or the name of a function."""
        name, own = token.text, self._own_registers
        kind = "REGISTER"
        if name in ("Else", "ELSE") and self._blocks and not (self._head() or self._ahead(" *=")):
            # As a register in a branch that is not taken, it would never be missed.
            raise VsopError("keywords are in lower case", "write else", token.place())
        if name in FUNCTIONS:
            kind = "FUNCTION"
        elif self._last() == "DEF":
            kind = "CALL"
            self._functions.add(name)
        elif own is not None and (self._head() == "DEF" or self._last() == "FOR"):
            own.add(name)
        elif self._ahead(r"[ \t]*\(") and name not in (own or ()) and self._last() != "SYMBOL":
            # A function may call one that is defined after it.
            later = own is not None and self._ahead(r"\(")
            kind = "CALL" if later or self._is_function(name) else kind
        elif own is not None and not self._head() and self._ahead(r"[ \t]*=(?!=)"):
            own.add(name)
        self._add(token, kind)

    def _names(self, run: Token) -> None:
        """Takes the names of a run, up to and with the first that is a keyword here."""
        if self._keywords.isdisjoint(run.text.split()):
            self.tokens.append(run)
            return
        start = 0
        for found in re.finditer(r"\w+", run.text):
            if found[0] not in self._keywords:
                continue
            self._add_names(run, start, found.start())
            token = Token("NAMES", found[0], run.line, run.column + found.start())
            start = found.end()
            self._position = run.column + start
            if self._statement_word(token) or self._command(token) or self._inner_keyword(token):
                return
            if token.text in RESERVED:
                raise self._reserved(token)
            if token.text not in self._declared:
                self._doubt()
            self.tokens.append(token)
        self._add_names(run, start, len(run.text))
        self._position = run.column + len(run.text)

    def _doubt(self) -> None:
        """Has the next token looked at again, once the statement is whole."""
        head = "COMMAND" if self.command else self._head()
        if head != "SYMBOL":
            self._doubtful.append((len(self.tokens), "(" * bool(self._brackets) + head))

    def _reserved(self, token: Token) -> VsopError:
        if self._in_bracket_of_earlier_line():
            return self._unclosed()
        hint = f"start a new statement with it, or quote it as a name: '{token.text}'"
        if self._head() in _BEFORE_DO:
            hint = f"a block is written {self._head().lower().removeprefix('el')} ... do ... end"
        return VsopError(f"{token.text} is a reserved word", hint, token.place())

    def _statement_word(self, token: Token) -> bool:
        word = token.text
        if word not in words.STATEMENT_WORDS or self._head():
            return False
        if word == "time" and self.tokens and self.tokens[-1].kind == "TIME":
            raise VsopError("time is given twice", "as a name, write 'time'", token.place())
        if not self.allows(word.upper()):
            raise VsopError(*_MISPLACED[word], token.place())
        self._add(token, word.upper())
        if word in ("print", "symbol"):
            self._take("SWITCH")
        elif word == "time":
            self._start_statement()
        elif word in words.OPENING_WORDS:
            if len(self._blocks) >= MAX_NESTING:
                raise VsopError(f"blocks nest deeper than {MAX_NESTING:,}", "", token.place())
            self._blocks.append(token)
            if word == "def":
                self._own_registers = set()
        return True

    def allows(self, kind: str) -> bool:
        """Whether a keyword that the grammar allows here also suits what it stands in."""
        if kind in ("DEF", "RETURN"):
            return (self._own_registers is None) == (kind == "DEF")
        if kind in ("BREAK", "CONTINUE"):
            return next((b.text for b in reversed(self._blocks) if b.text != "if"), "def") != "def"
        if kind in ("AND", "OR", "NOT"):
            return self._head() in (*CONDITIONS, "RETURN") and self.command is None
        return True

    def _command(self, token: Token) -> bool:
        """Takes a command's name: first in a statement, or after `R =`, `in` or `return`."""
        as_value = self._last() in ("ASSIGN", "IN", "RETURN")
        if self._head() and not as_value:
            return False
        name, end = token.text, self._position
        while (more := self._ahead(r"[ \t]+([a-z]\w*)", end)) and words.forms(f"{name} {more[1]}"):
            name, end = f"{name} {more[1]}", more.end()
        command = COMMANDS.get(name)
        if command is None:
            forms = words.forms(name)
            if forms and (not as_value or self._ahead(r'[ \t]*\w*[ \t]*"')):
                raise VsopError(f"{name} must say what", "write " + ", ".join(forms), token.place())
            return False
        if as_value:
            alone = command.operand is not None and self._ahead(_STATEMENT_END, end)
            symbol = token.text in self._declared or alone or self._ahead(_OPERATOR, end)
            if symbol or not command.has_value:
                return False
        text = self._line.text[token.column : end]
        self.tokens.append(Token("COMMAND", text, token.line, token.column))
        self._position = end
        self.command, self.expects = command, command.operand.kind if command.operand else None
        while command.switches and self._take("SWITCH"):
            pass
        if name == "source":
            self._take("STRING") or self._take("WORD")
        return True

    def _inner_keyword(self, token: Token) -> bool:
        """Takes a word of an expression, a clause or a block."""
        if self._expression_word(token):
            return True
        return not self._brackets and (self._clause_word(token) or self._block_word(token))

    def _expression_word(self, token: Token) -> bool:
        word = token.text
        also = word == "and" and self._measure_end >= 0
        if (word == "where" or also) and (found := self._ahead(_MEASURED)):
            measure = MEASURES.get(found[1])
            if measure and bool(measure.parameter) == bool(found[2]):
                self._add(token, "ALSO" if also else "WHERE")
                self._measure()
                return True
        if word in words.LOGIC_WORDS and self.allows(word.upper()):
            self._add(token, word.upper())
            return True
        if word == "row" and self._reads_rows() and self._ahead(_ROW_KEY):
            self._add(token, "ROW")
            self._amount_due = True
            return True
        return False

    def _measure(self) -> None:
        """Takes a measure's word, and the opening bracket of its value if it has one."""
        self._add(self._next("NAMES"), "MEASURE")
        self._measure_end = len(self.tokens) - 1
        if MEASURES[self.tokens[-1].text].parameter:
            self._open(self._next("OPEN"), "MEASURE_OPEN")

    def _reads_rows(self) -> bool:
        """Whether `row 2` is a record here, and not the product that it is in VSOP's statements."""
        if self.command is not None:
            return not self.literal_due
        if self._head() == "SYMBOL" or "row" in self._declared:
            return False
        in_vsop = self._head() == "PRINT" or (
            self._head() == "REGISTER"
            and any(t.kind == "ASSIGN" for t in self.tokens[self._start :])
        )
        return bool(self._blocks) or not (in_vsop and self.classic())

    def _clause_word(self, token: Token) -> bool:
        if self.command is None or token.text not in self.command.clauses:
            return False
        kind = self.expects
        choice_due = self._last() == "CLAUSE" or (kind and kind.placeholder.endswith("..."))
        if kind and choice_due and token.text in kind.choices:
            return False  # as in `by lift`, where lift is a clause too
        self._add(token, "CLAUSE")
        self.expects = self.command.clauses[token.text].kind
        return True

    def _block_word(self, token: Token) -> bool:
        word = token.text
        if word == "in" and self._head() == "FOR" and len(self.tokens) == self._start + 2:
            self._add(token, "IN")
            return True
        if word not in words.BLOCK_WORDS or not self._blocks:
            return False
        if word == "do" and self._head() not in _BEFORE_DO:
            return False
        self._add(token, word.upper())
        if word == "end" and self._blocks.pop().text == "def":
            self._own_registers = None
        self._start_statement()
        self._start -= word == "elif"  # which heads its condition
        return True
