"""What a job's code, request and schema say about its data: the values that they name, and the columns they pair."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from pytest_dataclaw.engines.sql.script import fill
from pytest_dataclaw.kinds.pipeline.dbt import project
from pytest_dataclaw.kinds.pipeline.derive.tokens import COMPARISONS, Token, tokenize
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.text import decode

_CODE = (".sql", ".hql", ".py", ".sh", ".yml", ".yaml")
_NUMBER = re.compile(r"(?<![A-Za-z_\d.])\d{1,30}(?:\.\d{1,30})?")
_NAME = r"[`\"]?(\w+)[`\"]?"
_FOREIGN_KEY = re.compile(
    rf"(?:foreign\s+key\s*\(\s*{_NAME}\s*\)|[(,]\s*(?!constraint\b|foreign\b){_NAME}\s(?:[^,()]|\([^()]*\))*?)"
    rf"\s*references\s+(?:[`\"\w]+\.)?{_NAME}\s*(?:\(\s*{_NAME}\s*\))?",
    re.I,
)


@dataclass(frozen=True)
class Logic:
    """Columns are known by their names alone, in lower case."""

    text: str
    """The request, the contract and the code, with the parameters left unfilled."""
    numbers: frozenset[Decimal]
    pairs: frozenset[tuple[str, str]]
    """Two names that the code compares, or of which one is given to the other. Both orders are there."""
    compared: frozenset[tuple[str, Decimal]]
    """A name, and a number that the code compares it with."""
    computed: frozenset[str]
    """The names that the code divides or takes a remainder of."""
    foreign_keys: frozenset[tuple[str, str, str]]
    """The declared ones: the column, and the table and column that it refers to. The last may be empty."""


def reference_sql(task: PipelineTask) -> dict[str, str]:
    """The reference's own SQL files. Of a dbt project's, tests and analyses build nothing."""
    program = task.reference_program()
    texts = task.reference_sources()
    if task.runner.is_project:
        unbuilt = project.files_in(program.files, project.folders(program.files, "test", "analysis"), ".sql")
        texts = {name: text for name, text in texts.items() if name not in unbuilt}
    else:
        texts = {name: decode(data) for name, data in task.runner.sources(program).items()} | texts
    return {name: text for name, text in texts.items() if name.endswith((".sql", ".hql"))}


def read_logic(task: PipelineTask, ddl: str, conditions: str = "") -> Logic:
    """`conditions` is further SQL that picks rows by their values."""
    files = task.reference_program().files
    code = {name: decode(data) for name, data in files.items() if name.endswith(_CODE) and "dbt_packages/" not in name}
    code["conditions.sql"] = conditions
    text = "\n".join([task.request, *task.keys.contract, *task.keys.contract.values(), *code.values()])
    said = "\n".join([text, ddl, *task.keys.params.values(), *task.replay_params.values()])
    pairs, compared, computed = set(), set(), set()
    for sql in (sql for name, sql in code.items() if name.endswith((".sql", ".hql"))):
        for params in (task.keys.params, task.replay_params):
            tokens = tokenize(fill(sql, params), task.engine.dialect)
            pairs |= {pair for one, other in _pairs(tokens) for pair in ((one, other), (other, one))}
            compared |= set(_compared(tokens))
            computed |= {a.word.lower() for a, b in pairwise(tokens) if b.word in ("%", "/", "DIV")}
    keys = {(one or other, table, key) for one, other, table, key in _FOREIGN_KEY.findall(ddl.lower())}
    numbers = frozenset(map(Decimal, _NUMBER.findall(said)))
    return Logic(text, numbers, frozenset(pairs), frozenset(compared), frozenset(computed), frozenset(keys))


def _pairs(tokens: list[Token]) -> Iterator[tuple[str, str]]:
    words = [";", ";", ";", ";", *(token.word for token in tokens), ";", ";", ";", ";"]
    for at, word in enumerate(words):
        if word in COMPARISONS or word == "AS":
            before = words[at - 4] if words[at - 2] == "." else words[at - 2]
            right = at + 3 if words[at + 2] == "." else at + 1
            whole = not {before, words[right + 1]} & {"+", "-", "*", "/", "("}
            if whole and words[at - 1].isidentifier() and words[right].isidentifier():
                yield words[at - 1].lower(), words[right].lower()


def _compared(tokens: list[Token]) -> Iterator[tuple[str, Decimal]]:
    between = {*COMPARISONS, "NOT", "IN", "BETWEEN", "AND", "WHEN", "(", ","}
    for at, name in enumerate(tokens[:-1]):
        if name.word.isidentifier() and tokens[at + 1].word in between - {"AND", "(", ","}:
            for place in range(at + 1, len(tokens)):
                if _NUMBER.fullmatch(tokens[place].word):
                    yield name.word.lower(), Decimal(tokens[place].word)
                elif tokens[place].word not in between:
                    break
