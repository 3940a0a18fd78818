"""The whole site on the wall clock: what each source saw, its alerts, and trends."""
