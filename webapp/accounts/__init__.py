"""People, API keys, what each may see and do, and the audit log of what they did."""
