"""Families of subgraphs by frontier search, and edge orders that keep the frontier narrow."""
