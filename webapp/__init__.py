"""Mien's server: Django apps around the engine, in layers that import only downwards."""

__version__ = "0.2.0"
