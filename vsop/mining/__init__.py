"""Patterns and rules, as tables."""
