"""Stored footage and the state of its analyses."""
