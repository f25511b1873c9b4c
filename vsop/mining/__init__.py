"""Patterns, rules and contrasts between classes, as tables."""
