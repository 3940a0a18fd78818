"""Alerts and marks from any cameras, gathered under a name and handed over as a package."""
