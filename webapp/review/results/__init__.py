"""Views of an analysis: timelines, readings and pictures."""
