"""Universes of symbols, and values over them."""
