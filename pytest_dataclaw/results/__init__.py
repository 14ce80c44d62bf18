"""Records, statistics and reports. This package knows nothing else of the project."""
