"""Consecutive files of one camera are one recording to the flags: each is flagged with the edges of its neighbours."""
