"""Splits lines into statements of tokens."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from vsop.errors import VsopError, suggestion
from vsop.language.registry import METHODS
from vsop.language.syntax.context import Context
from vsop.language.syntax.cursor import CLOSERS
from vsop.language.syntax.parser import parse
from vsop.language.syntax.tree import Line, Statement, Token

if TYPE_CHECKING:
    from vsop.language.syntax.plain_lines import Additions

# Up to these, preparing the short cut for plain lines would take longer than it saves.
SHORT_SCRIPT = 50  # lines
SHORT_LINE = 2000  # characters

_LITERAL = (
    *("COMMENT", "SEPARATOR", "STRING", "RANGE", "COMPARISON"),
    *("NUMBER", "OPEN", "CLOSE", "REGISTER", "WORD"),
)
_PLAIN = frozenset({"INTEGER", "SIGN", "MULTIPLY", "STRING", "QUOTED", "COMMA"})
_NO_COMMENT = r"""(?:[^"'#]+|"[^"]*"|'[^']*')*+"""


@cache
def _short_cut() -> Callable[..., list[Statement] | None]:
    from vsop.language.syntax.plain_lines import plain_statements

    return plain_statements


def _joined(first: str, lines: Iterator[str]) -> tuple[str, tuple[int, ...]]:
    """A line and those that continue it, as the text and the joints of one `Line`."""
    pieces = [first]
    while pieces[-1].endswith("\\") and re.fullmatch(_NO_COMMENT, pieces[-1]):
        pieces[-1] = pieces[-1][:-1] + " "
        pieces.append(next(lines, "").rstrip("\r\n"))
    return "".join(pieces), tuple(end - 1 for end in accumulate(map(len, pieces[:-1])))


def complete_inputs(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """The lines that the prompt would take as one input, each with the number of the first."""
    lexer = Lexer("")
    pending: list[str] = []
    number = 0
    for number, line in enumerate(lines, 1):
        pending.append(line)
        list(lexer.feed(line))
        if not lexer.unfinished:
            yield number + 1 - len(pending), pending
            pending = []
    if pending:
        yield number + 1 - len(pending), pending


class Lexer(Context):
    """Reads one script.

    Args:
        source: The script's name, for errors.
        declared: The keywords that a `symbol` statement has declared so far, and the functions.
        first_line: The number of its first line.
    """

    def __init__(self, source: str, declared: Container[str] = (), first_line: int = 1) -> None:
        super().__init__(source, declared)
        self._source = source
        self._number = first_line - 1
        self._joined = False

    @property
    def unfinished(self) -> bool:
        """Whether the lines so far end in a bracket, in a block or with a backslash."""
        return bool(self._joined or self._brackets or self._blocks)

    def statements(self, lines: Iterable[str], symbols: Container[str] = ()) -> Iterator[Statement]:
        """Each statement, parsed, as soon as it is complete.

        Late in a script, a run of lines that add terms of known `symbols` to one register comes
        as one statement.
        """
        lines = iter(lines)
        held = None
        for text in lines:
            text = text.rstrip("\r\n")
            if held is None and self._number >= SHORT_SCRIPT:
                from vsop.language.syntax.plain_lines import Additions

                held = Additions()
            if held is not None:
                if not self.tokens and held.take(text):
                    continue
                if held.lines:
                    yield from self._release(held, symbols)
            # What a word means may depend on the next line.
            yield from self._read(*_joined(text, lines)) if text[-1:] == "\\" else self._read(text)
        if held is not None and held.lines:
            yield from self._release(held, symbols)
        if self._brackets:
            raise self._unclosed()
        if self._blocks:
            block = self._blocks[-1]
            hint = f"a block is written {block.text} ... do ... end"
            if ("ELSE", "IF") in pairwise(token.kind for token in self.tokens):
                hint = "else if opens another block, which needs its own end: write elif"
            raise next(self._doubts(self.tokens), None) or VsopError(
                f"this {block.text} has no end", hint, block.place()
            )
        if self.tokens:
            yield self._parse(self.tokens)

    def _release(self, held: Additions, symbols: Container[str]) -> Iterator[Statement]:
        lines = held.lines
        if statement := held.release(self._source, self._number + 1, symbols):
            self._number += len(lines)
            yield statement
        else:
            for text in lines:
                yield from self._read(text)

    def _read(self, text: str, joints: tuple[int, ...] = ()) -> Iterable[Statement]:
        if (self._number >= SHORT_SCRIPT or len(text) > SHORT_LINE) and not self.tokens:
            statements = _short_cut()(
                self._source, self._number + 1, text, joints, self._is_function
            )
            if statements is not None:
                self._number += 1 + len(joints)
                return statements
        return map(self._parse, self.feed(text, joints))

    def _doubts(self, tokens: list[Token]) -> Iterator[VsopError]:
        from vsop.language.syntax.doubts import doubt

        doubtful, self._doubtful = self._doubtful, []
        return filter(None, (doubt(tokens, place, head) for place, head in doubtful))

    def _parse(self, tokens: list[Token]) -> Statement:
        return parse(tokens, list(self._doubts(tokens)) if self._doubtful else ())

    def feed(self, text: str, joints: tuple[int, ...] = ()) -> Iterator[list[Token]]:
        """Reads one more line, and yields the statements that end on it."""
        text = text.rstrip("\r\n")
        line = self._line = Line(self._source, self._number + 1, text, joints)
        self._number += 1 + len(joints)
        self._position = 0
        self._joined = False
        while True:
            literal = self.literal_due
            token = self._next(*_LITERAL) if literal else self._next()
            kind = token[0]
            if kind == "EOL" or kind == "SEPARATOR":
                if statement := self._separate(token):
                    yield statement
                if kind == "EOL":
                    return
            elif kind == "JOIN":
                self._joined = True
                return
            elif kind == "BAD":
                from vsop.language.syntax.slips import character_error

                raise character_error(line, token.column, literal)
            elif kind == "COMMENT":
                continue
            elif literal:
                self._literal(token)
            elif kind == "NAMES":
                self._names(token)
            elif kind in _PLAIN:
                self.tokens.append(token)
            elif kind == "REGISTER":
                self._register(token)
            else:
                self._punctuation(token)

    def _separate(self, token: Token) -> list[Token] | None:
        if self._brackets:
            if token.kind == "SEPARATOR":
                raise self._unclosed()
            return None
        statement = None
        if len(self.tokens) == self._start + 1 and self.tokens[-1].text == "?":
            self.tokens[-1] = self.tokens[-1]._replace(kind="COMMAND", text="help")
        if self._blocks:
            self._add(token, "SEPARATOR")
        else:
            statement, self.tokens = self.tokens, []
        self._start_statement()
        return statement

    def _literal(self, token: Token) -> None:
        """A token where a number, a text or a word is due."""
        due, self._amount_due = self._amount_due, False
        if token.kind == "REGISTER" and self._ahead(r"\["):
            self._add(token, "AMOUNT_REGISTER")
            self._open(self._next("BRACKET_OPEN"), "BRACKET_OPEN")
        elif token.kind == "REGISTER" and self._ahead(r"(?!\.\.)[^\s;#\")]") and not due:
            self._position = token.column
            self._take("WORD")
        elif token.kind == "REGISTER":
            self._add(token, "AMOUNT_REGISTER")
        elif token.kind == "OPEN":
            self._open(token, "AMOUNT_OPEN")
        elif token.kind == "WORD" and self._takes_measure(token):
            self._position = token.column
            self._measure()
        elif token.kind != "WORD" or due or not self._inner_keyword(token):
            self.tokens.append(token)

    def _takes_measure(self, token: Token) -> bool:
        """Whether a word is a measure with a value, such as `sum(W)`, and a choice here."""
        call = self._ahead(r"\w+(?=[ \t]*\()", token.column)
        choices = self.expects.choices if self.expects else ()
        return bool(call and any(choice.startswith(call[0] + "(") for choice in choices))

    def _refuse_power(self, sign: Token) -> None:
        """`2^N` and `x^2`: a number from 2 up touches the sign."""
        last = self.tokens[-1] if self._last() == "INTEGER" else sign
        base = last.text if last.column + len(last.text) == sign.column else ""
        if base not in ("", "0", "1") or self._ahead(r"[2-9]|1[0-9]"):
            from vsop.language.syntax.slips import power_error

            raise power_error(sign.place())

    def _punctuation(self, token: Token) -> None:
        kind = token.kind
        if kind == "ASSIGN":
            if self._in_bracket_of_earlier_line():
                raise self._unclosed()
        elif token.text in CLOSERS:
            self._open(token, kind)
            return
        elif kind.endswith("CLOSE"):
            if self._brackets and self._brackets.pop().kind == "MEASURE_OPEN":
                self._measure_end = len(self.tokens)
        elif kind == "METHOD":
            if token.text[1:] not in METHODS:
                hint = suggestion(token.text, [f".{name}" for name in METHODS])
                raise VsopError(f"there is no method {token.text}", hint, token.place())
            self._detach_last_name()
            kind = "METHOD_CALL" if METHODS[token.text[1:]].parameter else kind
        elif kind == "POWER":
            self._detach_last_name()
        elif token.text == "^":
            self._refuse_power(token)
        elif kind == "QUESTION" and not self._head():
            self._add(token, "PRINT")
            self._take("SWITCH")
            return
        elif kind in ("EQUALITY", "ORDERING"):
            self._amount_due = 0 <= self._measure_end == len(self.tokens) - 1
        self._add(token, kind)
