"""Rules, and the messages that they send."""
