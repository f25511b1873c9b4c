"""Commands that count within a family, and that make families from graphs and formulas."""
