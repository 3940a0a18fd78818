"""The route that adds the sample."""
