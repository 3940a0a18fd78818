"""The WebSockets that follow stored events, and their messages."""
