"""Colours input by the kinds of its tokens."""

from collections.abc import Callable, Container

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from vsop.language.syntax.words import keywords
from vsop.shell import typed
from vsop.shell.calculator import Calculator

# The terminal's own colours, so that they suit light and dark backgrounds.
STYLE = Style.from_dict(
    {
        "prompt": "ansigreen bold",
        "prompt-continuation": "ansigreen",
        "keyword": "ansimagenta bold",
        "clause": "ansimagenta",
        "register": "ansiblue bold",
        "method": "ansiblue",
        "number": "ansicyan",
        "string": "ansiyellow",
        "quoted": "ansigreen",
        "comment": "ansibrightblack italic",
        "auto-suggestion": "ansibrightblack",
    }
)
_CLASSES = {
    kind: name
    for name, kinds in {
        "keyword": "COMMAND ALSO",
        "clause": "CLAUSE SWITCH MEASURE",
        "register": "REGISTER AMOUNT_REGISTER",
        "method": "METHOD METHOD_CALL FUNCTION CALL",
        "number": "INTEGER NUMBER",
        "string": "STRING WORD",
        "quoted": "QUOTED",
    }.items()
    for kind in kinds.split()
}
_TAILS = {"#": "class:comment", '"': "class:string", "'": "class:quoted"}


def highlighted(text: str, declared: Container[str] = ()) -> list[StyleAndTextTuples]:
    """The styled pieces of each line."""
    lines = text.split("\n")
    pieces: list[StyleAndTextTuples] = [[] for _ in lines]
    ends = [0] * len(lines)
    for token in typed.read(text[: typed.LONGEST_ANALYSED], declared).tokens:
        if name := "keyword" if token.kind.lower() in keywords() else _CLASSES.get(token.kind):
            row = token.line.number - 1
            line, end = lines[row], token.column + len(token.text)
            pieces[row].append(("", line[ends[row] : token.column]))
            pieces[row].append((f"class:{name}", line[token.column : end]))
            ends[row] = end
    for line, row_pieces, end in zip(lines, pieces, ends, strict=True):
        tail = typed.open_tail(line[end:])
        row_pieces += [("", line[end : len(line) - len(tail)]), (_TAILS.get(tail[:1], ""), tail)]
    return pieces


class Highlighter(Lexer):
    """`highlighted`, for prompt_toolkit."""

    def __init__(self, calculator: Calculator) -> None:
        self._calculator = calculator

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        """The styled pieces of a line, by its number."""
        lines = highlighted(document.text, self._calculator.declared)
        return lambda row: lines[row] if row < len(lines) else []
