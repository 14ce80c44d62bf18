"""Read table files, give their columns types, and compare tables by value."""
