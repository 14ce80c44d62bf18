"""`dce derive`: hidden data and mutants for a task that has one data set and a reference."""
