"""The keys that make an upload safe to send again."""
