"""Running an installation: the launcher, backups, health and metrics."""
