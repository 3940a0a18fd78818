"""Retention periods, holds, and files that wait to be erased."""
