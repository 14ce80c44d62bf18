"""Spark's errors, without the Java stack around them."""

import re

_FRAME = re.compile(
    r"^(?:\s+at [\w$./<>@-]+\(.*\)|\s+\.\.\. \d+ (?:more|common frames omitted)|Driver stacktrace:)\s*$"
)
_WRAPPER = re.compile(
    r"^(?:org\.apache\.hive\.service\.cli\.HiveSQLException: )?(?:Error running query: (?:\[\w+\] )?)?"
    r"(?:org\.apache\.spark\.[\w.$]+(?:Exception|Error): )?"
)
_CAUSE = re.compile(r"^Caused by: (?:[\w.$]+: )?(.*)")


def without_stack(text: str) -> str:
    """Also drops a cause that only repeats what was said."""
    lines: list[str] = []
    repeated = False
    for line in _WRAPPER.sub("", text).splitlines():
        if cause := _CAUSE.match(line):
            repeated = any(cause[1] in earlier for earlier in lines[-200:])
        if not _FRAME.match(line) and not (repeated and (cause or line in lines[-200:])):
            lines.append(line)
    return "\n".join(lines).strip()
