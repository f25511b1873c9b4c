"""The switches of `print`, and `Import`, which reads what `/export` writes."""

from collections.abc import Iterable

from vsop.algebra.plain_format import count_text
from vsop.algebra.value import Value
from vsop.errors import VsopError
from vsop.language.registry import FUNCTIONS, SWITCHES, Entry
from vsop.workspace.workspace import Workspace

_WEIGHTED = "symbol a b c\nprint /{} 30 a b - 2 a c - 2 b + 1"
_PRICED = "symbol a(2) b(3) c(1.5)\nprint /{} a b + 2 a c + b"
_RELATED = "symbol a b c d\nprint /{} a b c + b c + b d + c d"
_FACTORED = "symbol a b c d\nprint /{} (a + 1)(b + c d)"


def switch(name: str, example: str, summary: str, parameter: str = "") -> None:
    """Declares the switch of one of the formats in `vsop.interop.printing`."""

    def run(value: Value) -> Iterable[str]:
        from vsop.interop.printing import FORMATS

        return FORMATS[name](value)

    Entry(SWITCHES, name, parameter, summary, example.format(name))(run)


Entry(SWITCHES, "count", "", "The number of terms.", "print /count (a + b)(c + 1)")(count_text)
switch("hex", _WEIGHTED, "All terms, with weights in hexadecimal.")
switch("bit", _WEIGHTED, "The terms of each digit of the weights in base -2.")
switch("case", _WEIGHTED, "The terms of each weight.")
switch("map", _WEIGHTED, "A Karnaugh map over the top six declared symbols.")
switch("rmap", _WEIGHTED, "A Karnaugh map over the symbols in use, at most six.")
switch("density", _WEIGHTED, "The share of all sets of declared symbols that are terms.")
switch("size", _WEIGHTED, "The nodes of the value's diagram, and all live nodes.")
switch("value", _PRICED, "The number that results when each symbol stands for its cost.")
switch("maxcost", _PRICED, "The greatest sum of costs within one term.")
switch("mincost", _PRICED, "The least sum of costs within one term.")
switch("maxcover", _PRICED, "The term of greatest cost; on a tie, the last in print order.")
switch("mincover", _PRICED, "The term of least cost; on a tie, the last in print order.")
switch("symmetry", _RELATED, "Pairs of symbols whose exchange leaves the set of terms as it is.")
switch("imply", _RELATED, "p->q where every term with p has q.")
switch("imply0", _RELATED, "The same as /imply.")
switch("coimply", _RELATED, "p->q where q can replace p in every term that has p and not q.")
switch("coimply0", _RELATED, "The same as /coimply.")
switch("coimply2", _RELATED, "The pairs of /coimply that are not pairs of /imply.")
switch("decomp", _FACTORED, "The terms as a tree of products and sums over disjoint symbols.")
switch("decompd", _FACTORED, "The tree of /decomp as Graphviz text.")
switch("export", _FACTORED, "The diagram as text that Import reads.", '"FILE"')
switch("exports", _FACTORED, "The same as /export, below a line of all symbols.", '"FILE"')


@Entry(
    FUNCTIONS,
    "Import",
    '"FILE"',
    "The value in a file that print /export wrote. Its level 1 is the bottom symbol.",
    'symbol a b\nprint /export "f.zdd" 3 a b - b\nImport("f.zdd")',
)
def import_file(workspace: Workspace, *literals: str | int) -> Value:
    """Reads an export file."""
    from vsop.data.files import read_bytes
    from vsop.interop.exports import from_export

    if len(literals) != 1 or not isinstance(literals[0], str):
        raise VsopError("Import takes one file name", 'write Import("FILE")')
    path = workspace.find(literals[0])
    return from_export(workspace.universe, read_bytes(path).decode("utf-8-sig", "replace"), path)
