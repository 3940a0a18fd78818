"""The API of recordings, each shown with its analysis and its alerts."""
