"""SQL as sqlglot's tokens, each with its place in the text as written, templates and all.

Tokens are used and not a syntax tree, since a dbt model or a stored procedure has none until it is run.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import Tokenizer, TokenType
from sqlglot.errors import TokenError

from pytest_dataclaw.engines import Dialect
from pytest_dataclaw.engines.sql.script import mask

COMPARISONS = {"=", "<>", "!=", "<", "<=", ">", ">=", "<=>"}

_TEMPLATE = re.compile(r"(?P<statement>\{#.*?#\}|\{%.*?%\})|\{\{.*?\}\}|\$\{[^{}]*\}", re.S)
_COMMAND = re.compile(r"\b(?:execute|fetch|show|rename)\b", re.I)
"""After one of these words, sqlglot takes the rest of the statement for one string."""


@dataclass(frozen=True)
class Token:
    word: str
    """In upper case, with single spaces: `ORDER BY`. It is empty for a string, and a quoted name has no quotes."""
    start: int
    end: int
    depth: int
    """How many brackets and `CASE`s are open around it. Those that open and close one count as outside it."""


def tokenize(text: str, dialect: Dialect) -> list[Token]:
    """A Jinja expression or a `${parameter}` reads as a name, and a Jinja statement as white space."""
    plain = _TEMPLATE.sub(lambda found: (" " if found["statement"] else "x") * len(found[0]), text)
    plain = _COMMAND.sub(lambda found: "x" * len(found[0]), mask(plain, dialect)).replace("`", '"')
    try:
        found = Tokenizer().tokenize(plain)
    except TokenError:
        return []
    tokens: list[Token] = []
    opened: list[str] = []
    for each in found:
        word = "" if each.token_type == TokenType.STRING else " ".join(each.text.upper().split())
        if each.token_type == TokenType.IDENTIFIER or (tokens and tokens[-1].word == "."):
            word = word.lower()  # So that a column such as `t.end` is not taken for the keyword.
        if word == ";":
            opened.clear()
        elif opened and word == {"(": ")", "[": "]", "CASE": "END"}[opened[-1]]:
            opened.pop()
        tokens.append(Token(word, each.start, each.end + 1, len(opened)))
        if word in ("(", "[", "CASE"):
            opened.append(word)
    return tokens


def closing(tokens: list[Token], opening: int) -> int:
    """The place of the token that closes this bracket or `CASE`."""
    depth = tokens[opening].depth
    return next((at for at in range(opening + 1, len(tokens)) if tokens[at].depth <= depth), len(tokens) - 1)


def level(tokens: list[Token], first: int) -> Iterator[int]:
    """The places of the tokens from `first` on that are at its depth, until that bracket or statement ends."""
    for at in range(first, len(tokens)):
        if tokens[at].depth < tokens[first].depth or tokens[at].word == ";":
            return
        if tokens[at].depth == tokens[first].depth:
            yield at
