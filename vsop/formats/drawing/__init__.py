"""Diagrams and explained steps, as text for the terminal, as pictures and as pages."""
