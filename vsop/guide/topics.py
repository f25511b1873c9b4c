"""What `help` and the reference describe: the registry, and what the grammar spells out."""

from typing import NamedTuple

from vsop.language.registry import (
    COMMANDS,
    FUNCTIONS,
    MEASURES,
    METHODS,
    SWITCHES,
    SYMBOL_SWITCHES,
    Command,
    Entry,
)


class Topic(NamedTuple):
    """One thing that users can type.

    Attributes:
        names: What `help` finds it by; the first is its own name.
        parts: Its operand, clauses and switches, each with what it means.
    """

    names: tuple[str, ...]
    usage: str
    summary: str
    example: str
    parts: tuple[tuple[str, str], ...] = ()


def _topic(names: str, usage: str, summary: str, example: str) -> Topic:
    return Topic(tuple(names.split()), usage, summary, example)


_FORMS = [
    _topic(
        "values term terms weight weights",
        "2 a b + c",
        "A term is a set of symbols, and a value gives each term a whole-number weight. "
        "1 is the empty term, and 0 has no terms. A bare expression shows its first 40 terms.",
        "a b + c + b a",
    ),
    _topic(
        "names quotes symbols items",
        "milk, 'whole milk'",
        "A symbol starts with a lower-case letter, or is any text in single quotes. "
        "A new one is declared on the spot. abc is one symbol; the product is a b c.",
        "'whole milk' (bread + 'it''s')",
    ),
    _topic(
        "sets {} { } braces",
        "{a, c}, {{a, b}: 2, {c}}",
        "One term by its items, or a family with optional weights. {} is 0, and {{}} is 1.",
        "{{a, b}: 2, {c}, {}}\n{50, 9}",
    ),
    _topic(
        "indexes [] [ ]",
        "x[I, J], R[I, J]",
        "A symbol with computed numbers in its name; a register for each list of numbers or terms.",
        "I = 3\nR[I] = x[I] + x[I, I + 2]\nR[3]",
    ),
    _topic(
        "settings --set ${} $",
        '"${Name}"',
        "In any text, what vsop FILE --set Name=TEXT gave. $${Name} is just ${Name}.",
        "",
    ),
    _topic("_", "_", "The last result that was shown.", "a + b\n_ c"),
]
_PAIR = "F = 3 a + 2 b + c\nG = a + 2 b + d\n"
_OPERATORS = [
    _topic("** power", "F ** K", "The product of K copies of F.", "2 ** 10\n(a + b) ** 3"),
    _topic(
        "* product",
        "F G, F * G",
        "Product: the union of each pair of terms, with the weights multiplied. a a is a. "
        "Written side by side, it binds tighter than * / %.",
        "(a + b)(a + 2 c)",
    ),
    _topic(
        "/ quotient division",
        "F / G",
        "Quotient: what goes with every term of G in F, with the symbols of G taken out.",
        "(a c + b c + a d) / a\n(a c + b c + a d) / (a + b)",
    ),
    _topic("% remainder", "F % G", "Remainder: F - (F / G) G.", "(a c + b c + a d) % (a + b)"),
    _topic(
        "@ meet",
        "F @ G",
        "Meet: the intersection of each pair of terms, with the weights multiplied.",
        "(a b + b c) @ (a c + b)",
    ),
    _topic(
        "& intersection",
        "F & G",
        "The terms that are in both, at weight 1. Binds like @.",
        _PAIR + "F & G",
    ),
    _topic("+ sum", "F + G", "Adds the weights, term by term.", _PAIR + "F + G"),
    _topic("- difference", "F - G, -F", "Subtracts the weights, term by term.", _PAIR + "F - G"),
    _topic(
        "| union",
        "F | G",
        "The terms that are in either, at weight 1. Binds like +.",
        _PAIR + "F | G",
    ),
    _topic(
        "^ xor",
        "F ^ G",
        "The terms that are in just one, at weight 1. Binds like +.",
        _PAIR + "F ^ G",
    ),
    _topic(
        "< <= > >= comparisons",
        "F < G, <=, >, >=",
        "The terms of F or G whose two weights compare so, at weight 1. "
        "To compare weights with a number, use where.",
        _PAIR + "F > G",
    ),
    _topic(
        "== !=",
        "F == G, F != G",
        "The terms of F or G whose two weights are equal, or differ, at weight 1. "
        "In if and assert, whole values are compared.",
        _PAIR + "F == G",
    ),
    _topic(
        "?: ? : choice",
        "C ? F : G",
        "Term by term: the weight in F where C has the term, and otherwise that in G.",
        _PAIR + "F > G ? F : G",
    ),
    _topic(
        "where size cost",
        "F where weight >= 2 and size < 3",
        "Keeps the terms whose measures pass, with their weights. All six comparisons work.",
        "F = 3 a b c + 2 a b + c\nF where weight >= 2 and size < 3",
    ),
    _topic(
        "and or not conditions",
        "A and not (B or C)",
        "Join the conditions of if, while and assert, and work out no more of them than needed.",
        'F = 0\nif not F or F.MaxVal / F.Count > 2 do print "empty or heavy" end',
    ),
]
_STATEMENTS = [
    _topic(
        "= registers assignment",
        "R = F",
        "Stores a value, or that of a command. A register starts with a capital letter.",
        "F = a + b\nF F",
    ),
    _topic(
        "print",
        'print [/switch] F, print "text", F, ...',
        "Shows all terms of a value; or texts and values on one line. A leading ? means the same. "
        "For the other formats, see help switches.",
        'F = (a + b) c\nprint F\nprint "terms:", F.Count',
    ),
    _topic(
        "symbol groups costs",
        "symbol p q(3) [r s]",
        "Declares symbols, from the top down. A cost goes in round brackets, and is otherwise "
        "0.5. No product has two symbols of one [exclusive group]. Alone, lists the symbols.",
        "symbol big(3) [red blue]\n(big + red)(red + blue)\nsymbol /v",
    )._replace(parts=tuple((f"/{name}", text) for name, text in SYMBOL_SWITCHES.items())),
    _topic(
        "for in do end .. loops",
        "for I in 1..8 do ... end, for T in F do ... end",
        "Runs statements for each whole number of a range, or for each term at weight 1.",
        "F = 0\nfor I in 1..2 do F = F + I x[I] end\nfor T in F do print T end",
    ),
    _topic(
        "while break continue",
        "while C do ... end",
        "Repeats while C is not 0. break leaves any loop, and continue starts its next round.",
        "N = 1\nwhile N < 100 do N = 2 N end\nN",
    ),
    _topic(
        "def return function",
        "def Name(F, K) do ... return X end",
        "Defines a function, called as Name(G, 2). It may read any register, but those that it "
        "sets are its own.",
        "def Fact(N) do\n  if N == 0 do return 1 end\n  return N Fact(N - 1)\nend\nFact(20)",
    ),
    _topic(
        "if elif else",
        "if C do ... elif C do ... else ... end",
        "Runs statements if C is not 0. Comparisons here are of whole values.",
        'if a + b == b + a do print "equal" else print "different" end',
    ),
    _topic(
        "assert",
        "assert F == G",
        "An error unless the condition holds. Comparisons here are of whole values.",
        'assert (a + b)(a + b) == a + 2 a b + b\nprint "it holds"',
    ),
    _topic(
        "time",
        "time STATEMENT",
        "Runs a statement, and notes how long it took.",
        "time (a b c d).Subsets.Count",
    ),
    _topic(
        "autoexport",
        'autoexport "FILE" R',
        "Writes each later value of a register to a file, which Import reads.",
        'autoexport "f.zdd" F\nF = a b + 2 c\nImport("f.zdd")',
    ),
    _topic(
        "comments",
        "# comment, ; and \\",
        "A line end or ; ends a statement, # starts a comment, and \\ joins the next line. "
        "An open bracket or block goes on by itself.",
        "F = a + b; F F  # two statements",
    ),
]


def _command_topic(command: Command) -> Topic:
    clauses = [*([command.operand] if command.operand else []), *command.clauses.values()]
    parts = [(f"/{name}", summary) for name, summary in command.switches.items()]
    parts += [(f"{c.word} {c.kind.placeholder}".strip(), c.summary) for c in clauses]
    return Topic((command.name,), command.usage(), command.summary, command.example, tuple(parts))


def _with_measures(topic: Topic) -> Topic:
    measures = [
        (m.name + (m.parameter and f"({m.parameter})"), m.summary) for m in MEASURES.values()
    ]
    return topic._replace(parts=tuple(measures)) if topic.names[0] == "where" else topic


def sections() -> dict[str, list[Topic]]:
    """All topics, by the name of their section. Operators go from the tightest to the loosest."""
    return {
        "commands": [_command_topic(command) for command in COMMANDS.values()],
        "statements": _STATEMENTS,
        "forms": _FORMS,
        "operators": [_with_measures(topic) for topic in _OPERATORS],
        "methods": [
            Topic((f".{name}",), f"F.{name}{m.parameter and f'({m.parameter})'}", *_told(m))
            for name, m in sorted(METHODS.items())
        ],
        "functions": [
            Topic((name,), f"{name}({f.parameter})", *_told(f)) for name, f in FUNCTIONS.items()
        ],
        "switches": [
            Topic((f"/{name}",), f"print /{name}{s.parameter and f' [{s.parameter}]'} F", *_told(s))
            for name, s in sorted(SWITCHES.items())
        ],
    }


def _told(entry: Entry) -> tuple[str, str]:
    return entry.summary, entry.example
