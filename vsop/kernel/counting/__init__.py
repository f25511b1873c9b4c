"""Counts within a family, and the models of a formula."""
