"""Changes to a record: `recommend`, which is exact, and `advise`, which fits a score."""
