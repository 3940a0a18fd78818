"""Which source a file belongs to, and when it starts, by its name."""
