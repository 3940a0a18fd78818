"""Sources, recordings, uploads and retention."""
