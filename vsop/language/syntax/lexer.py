"""Splits lines into statements of tokens, and decides from context which words are keywords."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from functools import cache, partial
from itertools import accumulate
from typing import Any

from vsop.algebra.names import RESERVED
from vsop.errors import VsopError, suggestion
from vsop.language.registry import COMMANDS, FUNCTIONS, MEASURES, METHODS, Command, Kind
from vsop.language.syntax.parser import parse, tree_of
from vsop.language.syntax.scanner import PlainLines, scanner
from vsop.language.syntax.tree import Line, Statement, Token
from vsop.limits import MAX_NESTING

# Words that start a statement which the grammar spells out.
STATEMENT_WORDS = frozenset({"print", "symbol", "autoexport", "assert", "time", "for", "if"})
BLOCK_WORDS = frozenset({"do", "else", "end"})
GRAMMAR_WORDS = STATEMENT_WORDS | BLOCK_WORDS | {"in", "where", "and"}

_LITERAL = (
    *("COMMENT", "SEPARATOR", "STRING", "RANGE", "COMPARISON"),
    *("NUMBER", "OPEN", "CLOSE", "REGISTER", "WORD"),
)
_PLAIN = frozenset({"INTEGER", "SIGN", "MULTIPLY", "STRING", "QUOTED", "COMMA"})
_CLOSERS = {"(": ")", "{": "}", "[": "]"}
_CONDITION = r"[ \t]+(\w+)[ \t]*(?:[<>]|[=!]=|(\())"
_ROW_KEY = r'[ \t]*[0-9A-Z"(]'
_OPERATOR = r"[ \t]*[-+*/%@&|^<>=!?.\[]"
_STATEMENT_END = r"[ \t]*(?:$|[;#])"
_INDEX = r"\[[ \t]*[A-Z0-9(]"
_UNSIGNED = r"0[xX][0-9a-fA-F]+|0[bB][01]+|(?:[0-9]*\.)?[0-9]+(?:[eE][+-]?[0-9]+)?"
_COST = rf"[ \t]*((?:-[ \t]*)?(?:{_UNSIGNED}))(?=[ \t]*\))"
_NO_COMMENT = r"""(?:[^"'#]+|"[^"]*"|'[^']*')*+"""


@cache
def keywords() -> frozenset[str]:
    """Every word that is a keyword somewhere."""
    commands = [word for name in COMMANDS for word in name.split()[:1]]
    clauses = [word for command in COMMANDS.values() for word in command.clauses]
    return frozenset({*commands, *clauses, *GRAMMAR_WORDS, "all"})


def _forms(words: str) -> list[str]:
    """The commands whose names are these words, or start with them."""
    return [name for name in COMMANDS if f"{name} ".startswith(words + " ")]


@cache
def _plain_lines() -> PlainLines:
    return PlainLines(keywords(), FUNCTIONS)


def _tokens(source: str, number: int, text: str) -> list[Token]:
    lexer = Lexer(source)
    lexer._number = number - 1
    return next(lexer.feed(text))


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


class Lexer:
    """Reads one script.

    Args:
        source: The script's name, for errors.
        declared: The keywords that a `symbol` statement has declared so far.

    Attributes:
        tokens: Those of the unfinished statement, without comments.
        command: The command being read, if any, and `expects`, what its last word takes.
    """

    def __init__(self, source: str, declared: Container[str] = ()) -> None:
        self._source = source
        self._declared = declared
        self._keywords = keywords()
        self._number = 0
        self._line = Line(source, 0, "")
        self._position = 0
        self._joined = False
        self._brackets: list[Token] = []
        self._blocks: list[Token] = []
        self.tokens: list[Token] = []
        self._start_statement()

    def _start_statement(self) -> None:
        self._start = len(self.tokens)
        self.command: Command | None = None
        self.expects: Kind | None = None
        self._amount_due = False
        self._measure_end = -1  # the position in `tokens` of the last token of the last measure

    @property
    def unfinished(self) -> bool:
        """Whether the lines so far end in a bracket, in a block or with a backslash."""
        return bool(self._joined or self._brackets or self._blocks)

    def statements(self, lines: Iterable[str]) -> Iterator[Statement]:
        """Each statement, parsed, as soon as it is complete."""
        lines = iter(lines)
        for text in lines:
            text = text.rstrip("\r\n")
            if text[-1:] == "\\":  # what a word means may depend on the next line
                yield from map(parse, self.feed(*_joined(text, lines)))
                continue
            # Only a long script gains by the short cut.
            cut = _plain_lines().cut(text) if self._number > 50 and not self.tokens else None
            if cut and (tree := tree_of(cut[0])):
                self._number += 1
                yield Statement(tree, cut[1], partial(_tokens, self._source, self._number, text))
            else:
                yield from map(parse, self.feed(text))
        if self._brackets:
            raise self._unclosed()
        if self._blocks:
            block = self._blocks[-1]
            hint = f"a block is written {block.text} ... do ... end"
            raise VsopError(f"this {block.text} has no end", hint, block.place())
        if self.tokens:
            yield parse(self.tokens)

    def feed(self, text: str, joints: tuple[int, ...] = ()) -> Iterator[list[Token]]:
        """Reads one more line, and yields the statements that end on it."""
        text = text.rstrip("\r\n")
        line = self._line = Line(self._source, self._number + 1, text, joints)
        self._number += 1 + len(joints)
        self._position = 0
        self._joined = False
        while True:
            literal = self._amount_due or (
                self.expects is not None and self.expects.literal and not self._brackets
            )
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
            else:
                self._other(token)

    def _next(self, *kinds: str) -> Token:
        """Reads a token of one of these kinds; by default, of the usual ones."""
        match: Any = scanner(*kinds).match(self._line.text, self._position)
        column, self._position = match.span(match.lastgroup)
        return Token(match.lastgroup, match[match.lastgroup], self._line, column)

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

    def _unclosed(self) -> VsopError:
        bracket = self._brackets[-1]
        hint = f"add {_CLOSERS[bracket.text]}"
        return VsopError(f"this {bracket.text} is never closed", hint, bracket.place())

    def _add(self, token: Token, kind: str) -> None:
        self.tokens.append(token._replace(kind=kind))

    def _ahead(self, pattern: str, position: int | None = None) -> re.Match[str] | None:
        start = self._position if position is None else position
        return re.compile(pattern).match(self._line.text, start)

    def _take(self, kind: str) -> bool:
        """Reads a token of this kind if one comes next."""
        start = self._position
        token = self._next(kind)
        if token.kind == kind:
            self.tokens.append(token)
        else:
            self._position = start
        return token.kind == kind

    def _head(self) -> str:
        """The kind of the first token of the innermost statement."""
        return self.tokens[self._start].kind if len(self.tokens) > self._start else ""

    def _literal(self, token: Token) -> None:
        """A token where a number, a text or a word is due."""
        due, self._amount_due = self._amount_due, False
        if token.kind == "REGISTER" and self._ahead(r"(?!\.\.)[^\s;#\")]") and not due:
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

    def _measure(self) -> None:
        """Takes a measure's word, and the opening bracket of its value if it has one."""
        self._add(self._next("NAMES"), "MEASURE")
        self._measure_end = len(self.tokens) - 1
        if MEASURES[self.tokens[-1].text].parameter:
            self._open(self._next("OPEN"), "MEASURE_OPEN")

    def _other(self, token: Token) -> None:
        kind = token.kind
        if kind == "REGISTER":
            kind = "FUNCTION" if token.text in FUNCTIONS else kind
        elif kind == "ASSIGN":
            if self._brackets and self._brackets[-1].line is not token.line:
                raise self._unclosed()
        elif token.text in _CLOSERS:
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
        elif kind == "QUESTION" and not self._head():
            self._add(token, "PRINT")
            self._take("SWITCH")
            return
        elif kind in ("EQUALITY", "ORDERING") and self.tokens:
            self._amount_due = self._measure_end == len(self.tokens) - 1
        self.tokens.append(token if kind is token.kind else token._replace(kind=kind))

    def _open(self, token: Token, kind: str) -> None:
        if len(self._brackets) >= MAX_NESTING:
            raise VsopError(f"brackets nest deeper than {MAX_NESTING:,}", "", token.place())
        if self._head() == "SYMBOL" and all(
            bracket.kind == "GROUP_OPEN" for bracket in self._brackets
        ):
            attached = self._line.text[token.column - 1 : token.column].strip(" \t,")
            if kind == "OPEN":
                kind = "COST_OPEN"
            elif kind == "BRACKET_OPEN" and not (attached and self._ahead(_INDEX, token.column)):
                kind = "GROUP_OPEN"
        if kind in ("BRACKET_OPEN", "COST_OPEN"):
            self._detach_last_name()
        self._add(token, kind)
        self._brackets.append(self.tokens[-1])
        if kind == "COST_OPEN" and (cost := self._ahead(_COST)):
            self._position = cost.end()
            self.tokens.append(Token("NUMBER", "".join(cost[1].split()), token.line, cost.start(1)))

    def _detach_last_name(self) -> None:
        """A method, an index or a cost belongs to the last name of a run alone."""
        if self.tokens and self.tokens[-1].kind == "NAMES":
            run = self.tokens[-1]
            *others, last = run.text.rsplit(None, 1)
            if others:
                column = run.column + len(run.text) - len(last)
                self.tokens[-1:] = [
                    run._replace(text=others[0]),
                    Token("NAMES", last, run.line, column),
                ]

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
            if self._first_keyword(token) or self._inner_keyword(token):
                return
            if token.text in RESERVED:
                raise self._reserved(token)
            self.tokens.append(token)
        self._add_names(run, start, len(run.text))
        self._position = run.column + len(run.text)

    def _add_names(self, run: Token, start: int, end: int) -> None:
        if text := run.text[start:end].lstrip():
            self.tokens.append(
                Token("NAMES", text.rstrip(), run.line, run.column + end - len(text))
            )

    def _reserved(self, token: Token) -> VsopError:
        if self._brackets and self._brackets[-1].line is not token.line:
            return self._unclosed()
        hint = f"start a new statement with it, or quote it as a name: '{token.text}'"
        if self._head() in ("FOR", "IF"):
            hint = f"a block is written {self._head().lower()} ... do ... end"
        return VsopError(f"{token.text} is a reserved word", hint, token.place())

    def _first_keyword(self, token: Token) -> bool:
        """Takes a word that starts a statement, or a command after `R =`."""
        word = token.text
        assigned = len(self.tokens) == self._start + 2 and self.tokens[-1].kind == "ASSIGN"
        if self._head() and not assigned:
            return False
        if word in STATEMENT_WORDS and not assigned:
            if word == "time" and self.tokens and self.tokens[-1].kind == "TIME":
                raise VsopError("time is given twice", "as a name, write 'time'", token.place())
            self._add(token, word.upper())
            if word in ("print", "symbol"):
                self._take("SWITCH")
            elif word in ("for", "if"):
                if len(self._blocks) >= MAX_NESTING:
                    raise VsopError(f"blocks nest deeper than {MAX_NESTING:,}", "", token.place())
                self._blocks.append(token)
            elif word == "time":
                self._start_statement()
            return True
        name, end = word, self._position
        while (more := self._ahead(r"[ \t]+([a-z]\w*)", end)) and _forms(f"{name} {more[1]}"):
            name, end = f"{name} {more[1]}", more.end()
        command = COMMANDS.get(name)
        if command is None:
            forms = _forms(name)
            if forms and (not assigned or self._ahead(r'[ \t]*\w*[ \t]*"')):
                raise VsopError(f"{name} must say what", "write " + ", ".join(forms), token.place())
            return False
        if assigned:
            alone = command.operand is not None and self._ahead(_STATEMENT_END, end)
            if (
                not command.has_value
                or word in self._declared
                or alone
                or self._ahead(_OPERATOR, end)
            ):
                return False
        self.tokens.append(
            Token("COMMAND", self._line.text[token.column : end], token.line, token.column)
        )
        self._position = end
        self.command, self.expects = command, command.operand.kind if command.operand else None
        while command.switches and self._take("SWITCH"):
            pass
        if name == "source":
            self._take("STRING") or self._take("WORD")
        return True

    def _reads_rows(self) -> bool:
        """Whether `row 2` is a record here, and not the product that it is in VSOP's statements."""
        if self.command is not None:
            return not (self.expects and self.expects.literal)
        return self._head() in ("IF", "FOR", "ASSERT") and "row" not in self._declared

    def _inner_keyword(self, token: Token) -> bool:
        """Takes a clause word, a word of a block, or a word of a `where`."""
        word = token.text
        conditions = word == "and" and any(earlier.kind == "MEASURE" for earlier in self.tokens)
        if (word == "where" or conditions) and (found := self._ahead(_CONDITION)):
            measure = MEASURES.get(found[1])
            if measure and bool(measure.parameter) == bool(found[2]):
                self._add(token, word.upper())
                self._measure()
                return True
        if word == "row" and self._reads_rows() and self._ahead(_ROW_KEY):
            self._add(token, "ROW")
            self._amount_due = True
            return True
        if self._brackets:
            return False
        if self.command is not None and word in self.command.clauses:
            kind = self.expects
            more = self.tokens[-1].kind == "CLAUSE" or (kind and kind.placeholder.endswith("..."))
            if kind and more and word in kind.choices:
                return False  # as in `by lift`, where lift is a clause too
            self._add(token, "CLAUSE")
            self.expects = self.command.clauses[word].kind
            return True
        if word == "in" and self._head() == "FOR" and len(self.tokens) == self._start + 2:
            self._add(token, "IN")
            return True
        if word not in BLOCK_WORDS or not self._blocks:
            return False
        if word == "do" and self._head() not in ("FOR", "IF"):
            return False
        self._add(token, word.upper())
        if word == "end":
            self._blocks.pop()
        self._start_statement()
        return True
