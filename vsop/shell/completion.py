"""Offers what the parser and the table of commands allow at the cursor."""

import heapq
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from prompt_toolkit import completion
from prompt_toolkit.completion import CompleteEvent, Completion
from prompt_toolkit.document import Document

from vsop.algebra.names import quote
from vsop.language.registry import COMMANDS, FUNCTIONS, MEASURES, METHODS, SWITCHES, SYMBOL_SWITCHES
from vsop.language.syntax.parser import expected_after
from vsop.language.syntax.tree import Token
from vsop.language.syntax.words import GRAMMAR_WORDS
from vsop.shell import typed
from vsop.shell.calculator import Calculator

MOST_OFFERED = 200

_WORD = re.compile(r"(?:(?<!\.)\.|/)?\w*$")
_UNQUOTED = re.compile(r'[^\s;#"]*$')
_LONGEST_WORD = 500


class Completer(completion.Completer):
    """Completes from the calculator's present workspace."""

    def __init__(self, calculator: Calculator) -> None:
        self._calculator = calculator

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> list[Completion]:
        """What may stand for the word before the cursor."""
        if len(document.text) > typed.LONGEST_ANALYSED:
            return []
        return list(_Cursor(self._calculator, document).completions())


def _matching(names: Iterable[str], start: str, *, inside: bool) -> list[str]:
    """The names that begin so, in any letter case; with `inside`, else those whose word does."""
    names, start = list(names), start.casefold()
    found = [name for name in names if name.casefold().startswith(start)]
    if inside and not found:
        word = re.compile(r"[\W_]" + re.escape(start))
        found = [name for name in names if word.search(name.casefold())]
    first = heapq.nsmallest(MOST_OFFERED, found, key=str.casefold)
    # With the last one too, what Tab fills in is common to all, and not just to those shown.
    return [*first[:-1], max(found, key=str.casefold)] if len(found) > len(first) else first


class _Cursor:
    """The word being typed, and the state of the lexer before it."""

    def __init__(self, calculator: Calculator, document: Document) -> None:
        self._workspace = calculator.workspace
        self._declared = calculator.declared
        self._following = document.current_char
        self._before = document.text_before_cursor
        line = document.current_line_before_cursor
        self._open = typed.open_tail(line)
        self._start_at(self._open or _ending(_WORD, line))
        if not self._open and (self._literal() or self._in_source()):
            self._start_at(_ending(_UNQUOTED, line))

    def _start_at(self, word: str) -> None:
        self._word = word
        self._earlier = self._before[: len(self._before) - len(word)]
        reading = typed.read_open(self._earlier, self._declared)
        self._lexer, self._failed = reading.lexer, reading.failed
        self._kinds = tuple(token.kind for token in self._lexer.tokens)

    def _literal(self) -> bool:
        kind = self._lexer.expects
        return kind is not None and kind.literal and self._lexer.literal_due

    def _in_source(self) -> bool:
        return self._lexer.command is COMMANDS["source"]

    def completions(self) -> Iterator[Completion]:
        """The offers, the likeliest kind first."""
        word = self._word
        if word.startswith("#"):
            return
        if self._failed or (self._kinds[-2:] == ("ASSIGN", "NAMES") and any(self._second_words())):
            yield from self._second_words()
        elif word.startswith('"'):
            yield from self._texts(word[1:])
        elif word.startswith("'"):
            yield from self._items(word[1:].replace("''", "'"), inside=True)
        elif word.startswith("/") and (switches := self._switches()):
            yield from self._offer({f"/{name}": text for name, text in switches.items()})
        elif self._literal():
            yield from self._literals()
        elif word.startswith("."):
            methods = {f".{m.name}{'(' * bool(m.parameter)}": m.summary for m in METHODS.values()}
            yield from self._offer(methods)
        else:
            if word.startswith("/"):
                self._start_at(word[1:])
            yield from self._words()

    def _offer(self, summaries: Mapping[str, str]) -> Iterator[Completion]:
        exact = [name for name in summaries if name.startswith(self._word)]
        for name in _matching(exact or summaries, self._word, inside=False):
            yield Completion(name, -len(self._word), display_meta=summaries[name])

    def _spelt(self, names: list[str], spell: Callable[[str], str]) -> Iterator[Completion]:
        for name in names:
            text = spell(name)
            if self._open and self._following == self._open[0]:
                text = text.removesuffix(self._following)
            yield Completion(text, -len(self._word))

    def _items(self, start: str, *, inside: bool) -> Iterator[Completion]:
        universe = self._workspace.universe
        names = _matching(universe.numbers, start, inside=inside)
        spell = (lambda name: quote(name, always=True)) if self._open else universe.spell
        return self._spelt(names, spell)

    def _texts(self, start: str, *, quoted: bool = True) -> Iterator[Completion]:
        from vsop.shell import quoted_texts

        def spell(text: str) -> str:
            if not quoted and _UNQUOTED.fullmatch(text):
                return text
            return f'"{text}' + '"' * (not quoted_texts.is_folder(text, self._lexer))

        known = quoted_texts.candidates(self._workspace, self._lexer, start)
        typable = (text for text in known if text.isprintable() and '"' not in text)
        return self._spelt(_matching(typable, start, inside=True), spell)

    def _switches(self) -> Mapping[str, str]:
        last = self._kinds[-1] if self._kinds else ""
        if last == "PRINT":
            return {name: switch.summary for name, switch in SWITCHES.items()}
        if last == "SYMBOL":
            return SYMBOL_SWITCHES
        command = self._lexer.command
        return command.switches if command and last in ("COMMAND", "SWITCH") else {}

    def _second_words(self) -> Iterator[Completion]:
        """What follows a word, such as `load`, that is no command alone."""
        words = self._earlier.replace(";", " ").replace("=", " ").split()
        names = [(name.rpartition(" "), command) for name, command in COMMANDS.items()]
        offers = {last: c.summary for (first, _, last), c in names if first == " ".join(words[-2:])}
        return self._offer(
            offers or {last: c.summary for (first, _, last), c in names if [first] == words[-1:]}
        )

    def _clauses(self) -> dict[str, str]:
        command = self._lexer.command
        given = {token.text for token in self._command_tokens() if token.kind == "CLAUSE"}
        clauses = command.clauses.values() if command else ()
        return {c.word: c.summary for c in clauses if c.repeats or c.word not in given}

    def _command_tokens(self) -> list[Token]:
        starts = [place for place, kind in enumerate(self._kinds) if kind == "COMMAND"]
        return self._lexer.tokens[starts[-1] :] if starts else []

    def _argument_due(self) -> bool:
        """Whether the command's last word still lacks what it must have."""
        command, kind, last = self._lexer.command, self._lexer.expects, self._kinds[-1:]
        if command is None or kind is None or not kind.placeholder:
            return False
        first = last in (("COMMAND",), ("SWITCH",))
        return last == ("CLAUSE",) or bool(first and command.operand and command.operand.required)

    def _literals(self) -> Iterator[Completion]:
        """Where a command takes numbers, texts or words."""
        kind = self._lexer.expects
        assert kind is not None
        if kind.placeholder == "TOPIC":
            from vsop.guide.help import topic_summaries

            given = [token.text for token in self._command_tokens()[1:]]
            yield from self._offer(topic_summaries(given))
        elif self._kinds[-1] in ("COMMAND", "CLAUSE") or kind.placeholder.endswith("..."):
            yield from self._offer({re.sub(r"\(.*", "(", choice): "" for choice in kind.choices})
        if self._argument_due():
            yield from self._texts(self._word, quoted=not self._in_source())
        else:
            yield from self._offer(self._clauses())

    def _words(self) -> Iterator[Completion]:
        """Keywords, registers and items, as far as the grammar allows them here."""
        tokens = self._lexer.tokens
        last = tokens[-1].text.split()[-1] if self._kinds[-1:] == ("NAMES",) else ""
        after_condition = "MEASURE" in self._kinds and (last == "and" or self._kinds[-1] == "ALSO")
        if after_condition or (last == "where" and last not in self._declared):
            yield from self._offer(
                {m.name + "(" * bool(m.parameter): m.summary for m in MEASURES.values()}
            )
            return
        # LALR tables allow a few kinds that fail at once, so each is tried.
        due = {kind for kind in expected_after(self._kinds) if expected_after((*self._kinds, kind))}
        spelt = {
            "and" if kind == "ALSO" else kind.lower() for kind in due if self._lexer.allows(kind)
        }
        words = dict.fromkeys(spelt & GRAMMAR_WORDS, "")
        if "CLAUSE" in due and not self._argument_due():
            words |= self._clauses()
        if self._lexer.expects is not None and self._argument_due():
            words |= dict.fromkeys(self._lexer.expects.choices, "")
        if "COMMAND" in due:
            assigned = self._kinds[-1:] in (("ASSIGN",), ("IN",), ("RETURN",))
            words |= {c.name: c.summary for c in COMMANDS.values() if c.has_value or not assigned}
        if "REGISTER" in due:
            stems = (name.partition("[") for name in self._workspace.registers)
            words |= {stem + bracket: "register" for stem, bracket, _ in stems}
            words |= {token.text: "register" for token in tokens if token.kind == "REGISTER"}
        if "CALL" in due and "REGISTER" in due:
            words |= {f"{token.text}(": "" for token in tokens if token.kind == "CALL"}
            words |= {f"{name}(": f.usage for name, f in self._workspace.functions.items()}
        if "FUNCTION" in due and self._word[:1].isupper():
            words |= {f"{name}(": function.summary for name, function in FUNCTIONS.items()}
        yield from self._offer(words)
        named = any(word.startswith(self._word) for word in words)
        if "QUOTED" in due and not (named and self._word[:1].isupper()):
            yield from self._items(self._word, inside=not named)


def _ending(pattern: re.Pattern[str], line: str) -> str:
    found = pattern.search(line[-_LONGEST_WORD:])
    return found[0] if found else ""
