"""The path under which other packages' engines import the reader of SQL files."""

from pytest_dataclaw.engines.sql.script import Dialect, fill, mask, split
from pytest_dataclaw.engines.sql.script import strip_literals as bare

__all__ = ["Dialect", "bare", "fill", "mask", "split"]
