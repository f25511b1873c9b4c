"""Other symbol orders."""
