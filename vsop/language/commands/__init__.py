"""Declarations of commands, methods, functions and print switches.

Importing a module here enters its declarations in `vsop.language.registry`. All are imported at
start-up, so each imports what does the work only when it runs.
"""

from vsop.language.commands import (
    data,
    drawing,
    explaining,
    families,
    methods,
    mining,
    next_basket,
    printing,
    recommendation,
    scripts,
    search,
    workspace,
)

__all__ = [
    "data",
    "drawing",
    "explaining",
    "families",
    "methods",
    "mining",
    "next_basket",
    "printing",
    "recommendation",
    "scripts",
    "search",
    "workspace",
]
