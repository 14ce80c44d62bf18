collect_ignore = ["package", "records", "tasks"]
