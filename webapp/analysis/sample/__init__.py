"""The sample: a drawn crowd that follows a script. Only inference is made up, and no real face went into it."""
