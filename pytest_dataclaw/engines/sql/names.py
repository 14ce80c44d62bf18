"""The name of a table."""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class TableName:
    """`table` or `database.table`. `str` gives that spelling, which is the one that `Engine`'s methods take."""

    database: str
    """Empty for the engine's default database."""
    table: str

    @classmethod
    def parse(cls, name: str) -> Self:
        database, dot, table = name.partition(".")
        return cls(database, table) if dot else cls("", name)

    def __str__(self) -> str:
        return f"{self.database}.{self.table}" if self.database else self.table

    def quoted(self, quote: str = '"') -> str:
        return ".".join(quoted(part, quote) for part in (self.database, self.table) if part)


def quoted(word: str, quote: str = '"') -> str:
    return quote + word.replace(quote, quote * 2) + quote


def literal(text: str) -> str:
    """A string in standard SQL, where a backslash is an ordinary character."""
    return quoted(text, "'")
