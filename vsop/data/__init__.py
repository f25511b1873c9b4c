"""Data as plain records, in three stages.

1. `cells`: a file, query or data frame becomes cells, with no judgement. Types are kept.
2. `decisions`: each judgement about them is entered in a `Report`, with its evidence and the clause
   that overrides it. `reading` joins these two stages, and gives a `Sheet` of named columns.
3. `layouts`: a sheet becomes `Records`, and the report's ledger accounts for every row and column.

Work on rows is done on arrays; Python code sees each distinct text once.
"""
