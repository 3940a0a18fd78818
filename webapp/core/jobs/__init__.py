"""Background work. The database holds its state, and Celery wakes the workers."""
