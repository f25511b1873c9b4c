"""The formats of other programs: VSOP, Graphillion and data frames."""
