"""A whole installation in one ZIP file: every table and every stored file, in a form that fits any deployment."""
