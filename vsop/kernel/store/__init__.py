"""Nodes, their tables and their collection."""
