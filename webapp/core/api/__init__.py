"""What every part of the REST API shares, and its browsable docs."""
