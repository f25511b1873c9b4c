"""The parser, the evaluator and the table of commands."""
