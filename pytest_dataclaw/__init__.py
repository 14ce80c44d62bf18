"""A benchmark for data-engineering agents on real engines, run by pytest."""
