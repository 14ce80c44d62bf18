"""The life of a trial: its session, its retries, its record, and the check of a task."""
