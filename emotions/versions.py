"""Versions that results are marked with."""

# Raise it when readings or flags come to mean something else. Stored results of an earlier method keep their flags.
METHOD_VERSION = 2
