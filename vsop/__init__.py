"""Computing with weighted families of sets."""

__version__ = "0.1.0"
