"""Redacted clips and pictures of stored footage, and the making of files in the background."""
