"""Harbor: the layout of its tasks, and the results of its jobs."""
