"""Data files as plain records. The four layouts are `baskets`, `table`, `text` and `orders`.

A file of any format becomes a `Grid` of numbered cells (`sources`), a `Sheet` names its columns
and picks its rows, and a layout turns those into `Records`. Work on rows is done on arrays; Python
code sees each distinct text once.
"""
