"""The API of sources, whose form also sets their camera and their watched folder."""
