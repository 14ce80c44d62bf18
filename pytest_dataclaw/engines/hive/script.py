"""A production script, less what belongs to the cluster that it came from. Hive gets the rest as written."""

import re

from pytest_dataclaw.engines.builtin import BUILTIN
from pytest_dataclaw.engines.spark.definitions import portable
from pytest_dataclaw.engines.spark.statements import in_the_warehouse, is_query
from pytest_dataclaw.engines.sql.script import strip_literals

_CLUSTER_SETTING = re.compile(
    r"SET\s+(?:hiveconf:)?(?:(?:mapred|mapreduce|tez|yarn|dfs|io|spark)\.[^\s=]+|hive\.(?:execution\.\w+|exec\.mode\.local"
    r"\.auto|exec\.compress\.\w+|tez\.[^\s=]+|txn\.manager|support\.concurrency|compute\.query\.using\.stats))\s*=",
    re.I,
)
_DEFINITION = re.compile(r"(?:CREATE|ALTER)\s+(?:EXTERNAL\s+)?(?:TABLE|DATABASE|SCHEMA)\b", re.I)
_CREATE = re.compile(r"CREATE\b", re.I)
_CREATE_TABLE = re.compile(r"CREATE\s+(?:EXTERNAL\s+)?TABLE\b", re.I)
_LIMIT = re.compile(r"\bLIMIT\s+\S+(?:\s*(?:,|OFFSET)\s*\d+)?(?<!\))$|^[\s(]*\(.*\)$", re.I | re.S)
_KEEPS_DEFINITIONS = re.compile(
    r"(?:SELECT|WITH|FROM|INSERT|SET|SHOW|DESC|DESCRIBE|EXPLAIN|MSCK|CREATE\s+TEMPORARY\s+TABLE)\b"
    r"|ALTER\s+TABLE\s+\S+\s+ADD\s+IF\s+NOT\s+EXISTS\s+PARTITION\b",
    re.I,
)
_LEAVES_TRACES = re.compile(
    r"\b(?:(?:reflect2?|java_method)`?|transform)\s*\(|\busing\s*['\"]"
    r"|^(?:add|compile|dfs)\b|^set\s+(?:system|metaconf):"
    r"|^create\s+(?:temporary\s+)?(?!external\b|table\b|view\b|or\b|database\b|schema\b|macro\b|temporary\b)"
    r"|^(?:grant|revoke|alter\s+(?:database|schema))\b|\$\{",
    re.I,
)


def without_cluster(statement: str, notices: list[str]) -> str:
    """It may be empty."""
    if _CLUSTER_SETTING.match(statement):
        return ""
    if _CREATE_TABLE.match(statement):
        statement = portable(statement, _is_installed, notices)
    return "".join(in_the_warehouse(statement, notices)) if _DEFINITION.match(statement) else statement


def with_limit(statement: str, rows: int) -> str:
    """Hive computes a query's whole result before it sends the first row."""
    if is_query(statement) and not _LIMIT.search(strip_literals(statement, BUILTIN["hive"].dialect)):
        return f"{statement}\nLIMIT {rows}"
    return statement


def leaves_traces(statement: str) -> bool:
    """Whether it may change the server in a way that dropping its tables does not undo.

    A variable that Hive itself fills in could hold any statement.
    """
    return _LEAVES_TRACES.search(statement) is not None


def keeps_definitions(statement: str) -> bool:
    """Whether it is sure to change no more than the rows and partitions of tables, once its session has ended."""
    return _KEEPS_DEFINITIONS.match(statement) is not None


def only_defines(statement: str) -> bool:
    """Whether it is sure to write no rows and add no partitions."""
    return bool(_CREATE.match(statement)) and not re.search(r"\bSELECT\b", statement, re.I)


def _is_installed(java_class: str) -> bool:
    return java_class.startswith(
        ("org.apache.hadoop.hive.ql.", "org.apache.hadoop.hive.serde2.", "org.apache.hadoop.mapred.")
    )
