"""A legacy job, on an engine of its own, says what is right. The agent ports it, or an estate of such jobs."""
