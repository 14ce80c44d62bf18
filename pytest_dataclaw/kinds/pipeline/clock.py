"""Another clock and time zone, for finding a result that depends on when or where it is computed.

The host's Python really runs under them. An engine's clock cannot be moved while it runs, so a program's calls for the
present time are replaced by that other time.
"""

import ast
import re
from contextlib import AbstractContextManager
from datetime import datetime
from zoneinfo import ZoneInfo

_THEN = datetime(2033, 7, 19, 3, 21, 47, tzinfo=ZoneInfo("Pacific/Auckland"))
_DATE, _TIMESTAMP = f"DATE '{_THEN:%Y-%m-%d}'", f"TIMESTAMP '{_THEN:%Y-%m-%d %H:%M:%S}'"
_CALLS = {
    r"(?:current_date|utc_date)\b(?:\s*\(\s*\))?|(?:curdate|today)\s*\(\s*\)": _DATE,
    r"(?:current_timestamp|localtimestamp|utc_timestamp)\b(?:\s*\(\s*\d?\s*\))?": _TIMESTAMP,
    r"(?:now|sysdate)\s*\(\s*\d?\s*\)": _TIMESTAMP,
    r"unix_timestamp\s*\(\s*\)": str(int(_THEN.timestamp())),
}


def shifted_clock() -> AbstractContextManager[object]:
    import time_machine

    return time_machine.travel(_THEN)


def shift_sql(sql: str) -> str:
    for call, value in _CALLS.items():
        sql = re.sub(rf"(?<![\w.])(?<!on update )(?:{call})", value, sql, flags=re.IGNORECASE)
    return sql


def shift_python(source: str) -> str:
    tree = ast.parse(source)
    unshifted = ast.unparse(tree)
    shifted = ast.unparse(_Shift().visit(tree))
    return source if shifted == unshifted else shifted


class _Shift(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant(shift_sql(node.value)) if isinstance(node.value, str) else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
        if name in ("current_date", "current_timestamp"):
            code = f"__import__('pyspark.sql.functions').sql.functions.expr({shift_sql(name)!r})"
        elif name in ("today", "now", "utcnow"):
            code = f"({ast.unparse(node)} + __import__('datetime').timedelta(days=2400))"
        else:
            return self.generic_visit(node)
        return ast.parse(code, mode="eval").body
