"""How the symbols of a family depend on one another."""
