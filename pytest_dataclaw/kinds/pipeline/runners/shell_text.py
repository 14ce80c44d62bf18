"""The SQL and the programs in a shell script, as far as its text shows them. No verdict on a result rests on this."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from pytest_dataclaw.engines import Program
from pytest_dataclaw.kinds.pipeline import clock
from pytest_dataclaw.text import decode

CODE = (".sh", ".sql", ".hql", ".q", ".py")

_MOST_FILES = 300
"""Scripts that call each other are followed by recursion, which no workspace may exhaust."""
_QUOTED = r""""(?:[^"\\]++|\\.)*+"?|'[^']*+'?"""
_VARIABLE = re.compile(r"(?<!\\)\$(?:\{(\w+)\}|(\w+))")
_TOKEN = re.compile(
    r"""(?<![^\s;])#[^\n]*|\\.|"\$\(|\)"|<<<"""  # These hold no SQL, and would be taken for the start of a string.
    r"""|<<-?[ \t]*['"\\]?(?P<end>\w+)[^\n]*\n(?P<document>.*?)(?:^[ \t]*(?P=end)$|\Z)"""
    rf"|(?P<word>(?:{_QUOTED})(?:{_QUOTED}|\$\{{\w+\}}|\$\w+)*+)",
    re.S | re.M,
)
_SQL = re.compile(
    r"(?:^|;)[ \t(]*(?:select|with|from|insert|create|update|delete|merge|replace|load|desc|describe|show|table)\s",
    re.I | re.M,
)
_ASSIGNMENT = re.compile(r"""^[ \t]*(?:export[ \t]+)?(\w+)=["']?([\w.]+)["']?[ \t]*;?$""", re.M)
# `date` cannot be given another clock, so it is asked for a later day, unless the script names one itself.
_LATER_DATE = (
    r"date() { local day=now kept=(); while (($#)); do case $1 in -d | --date) day=$2; shift ;;"
    r' --date=*) day=${1#*=} ;; -d?*) day=${1#-d} ;; *) kept+=("$1") ;; esac; shift; done;'
    r' [[ $day =~ [0-9]{4} ]] || day="$day +2400 days"; command date -d "$day" "${kept[@]}"; }; '
)


def pieces(program: Program) -> Iterator[tuple[bool, str]]:
    """The code that the program runs, in order: whether each piece is Python and not SQL, and its text."""
    unread = {*[name for name in program.files if name.endswith(CODE)][:_MOST_FILES]} - {program.entry}
    return _pieces(program, program.entry, unread, program.params)


def shifted(script: str) -> str:
    """The script, with another time for the present in its SQL and in `date`."""

    def in_sql(sql: str, quote: str = "'") -> str:
        parts = re.split(r"(\$\{?\w+)", sql)  # A variable may be called current_date.
        return "".join(
            part if part.startswith("$") or (later := clock.shift_sql(part)) == part else later.replace("'", quote)
            for part in parts
        )

    def in_quotes(found: re.Match[str]) -> str:
        mark, inside = found[0][0], found[0][1:-1]
        return mark + in_sql(inside, quote=r"'\''" if mark == "'" else "'") + found[0][1:][-1:]

    def in_token(token: re.Match[str]) -> str:
        if not _SQL.search(_text(token)):
            return token[0]
        return re.sub(_QUOTED, in_quotes, token[0], flags=re.S) if token["word"] else in_sql(token[0])

    script = _TOKEN.sub(in_token, script)
    return _LATER_DATE + script if re.search(r"(?:`|\$\()\s*date\b", script) else script


def _pieces(program: Program, name: str, unread: set[str], known: Mapping[str, str]) -> Iterator[tuple[bool, str]]:
    text = decode(program.files[name])
    if not name.endswith(".sh"):
        yield name.endswith(".py"), text
        return
    variables = {**known, **dict(_ASSIGNMENT.findall(text))}

    def filled(part: str) -> str:
        return _VARIABLE.sub(lambda found: variables.get(found[1] or found[2], "x"), part)

    start = 0
    for token in [*_TOKEN.finditer(text), None]:
        content = filled(_text(token)) if token else ""
        command, start = filled(text[start : token.start() if token else None]), token.end() if token else 0
        words = dict.fromkeys(re.findall(r"[\w.+-]+", f"{command} {content}"))
        for file in [file for word in words if word.endswith(CODE) for file in sorted(unread) if _is_named(file, word)]:
            if file in unread:
                unread.remove(file)
                yield from _pieces(program, file, unread, variables)
        if _SQL.search(content):
            yield False, content


def _is_named(file: str, word: str) -> bool:
    return PurePosixPath(file).name == word


def _text(token: re.Match[str]) -> str:
    """What a here-document or a quoted word holds, without the shell's own quotes and escapes."""
    unquoted = re.sub(_QUOTED, lambda found: found[0][1:].removesuffix(found[0][0]), token["word"] or "", flags=re.S)
    return re.sub(r'\\([`"])', r"\1", token["document"] or unquoted)
