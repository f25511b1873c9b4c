"""The grammar of the language, installed as `vsop.grammar`."""
