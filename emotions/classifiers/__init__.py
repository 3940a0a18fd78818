"""Models that an analysis can run: the default one, and any fitted method. Also their files."""
