"""Records, statistics and reports. Of the rest of the project, this package imports only `errors`."""
