"""The hyperplane method: a person draws lines on a map of the examples, and each becomes a hyperplane."""
