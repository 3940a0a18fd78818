"""The API of retention periods and holds, and of what a deletion would take along."""
