"""Next-basket prediction."""
