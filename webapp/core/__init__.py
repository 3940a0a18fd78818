"""What every layer stands on: storage, errors, jobs, the event log and the API's plumbing."""
