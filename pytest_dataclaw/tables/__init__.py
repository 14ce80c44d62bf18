"""Read and compare tables. This package knows nothing else of the project."""
