"""Frequent patterns, and the rules drawn from them."""
