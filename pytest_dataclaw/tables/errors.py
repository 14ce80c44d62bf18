"""The error of this package."""

from pytest_dataclaw.errors import DceError


class TableError(DceError):
    """A file or a table cannot be read as asked."""
