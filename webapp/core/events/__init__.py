"""The numbered log of events, which sockets follow."""
