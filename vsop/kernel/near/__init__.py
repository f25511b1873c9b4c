"""The terms within a few edits of a record."""
