import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_dataclaw.engines.mysql import MySQL
from pytest_dataclaw.engines.sql.script import Dialect, fill, mask, split, strip_literals

STANDARD = Dialect()
MYSQL = MySQL.dialect
HIVE = Dialect(backslash_escapes=True, double_quoted_strings=True, backticks=True, raw_strings=True)
POSTGRES = Dialect(dollar_quotes=True, nested_comments=True)
FLINK = Dialect(backticks=True, statement_sets=True)
DIALECTS = [STANDARD, MYSQL, HIVE, POSTGRES, FLINK]


@pytest.mark.parametrize(
    ("dialect", "statements"),
    [
        (STANDARD, ["SELECT 'a;''b', \"c;\"\"d\"", "SELECT 'C:\\'", "SELECT 1 -- it's; so\n + /* ; ' */ 2"]),
        (MYSQL, ["SELECT 'a\\';', \"b\\\";\", `c;\\`", "SELECT 1--1", "SELECT 1 # it's;\n+ 1", "/*!40101 SET a=1 */"]),
        (HIVE, ["SELECT split(a, '\\;'), r'\\'", "SELECT /*+ MAPJOIN(b) */ '\\\\'", "SELECT 1"]),
        (POSTGRES, ["DO $$ a; 'b $$", "SELECT $x$ $$; $x$, $1, a$b$", "SELECT E'\\';' /* /* ; */ ; */ + 1"]),
    ],
)
def test_a_semicolon_inside_a_string_a_name_or_a_comment_ends_nothing(dialect, statements):
    assert split(";\n".join(statements), dialect) == statements


def test_comments_around_statements_and_empty_statements_are_dropped():
    sql = "\ufeff-- 日报\r\n/* a */ SELECT 1 -- one\r\n;;\r\n  SELECT 2; -- done\r-- really\rSELECT 3 /* x */ "
    assert split(sql, STANDARD) == ["SELECT 1", "SELECT 2", "SELECT 3"]


@pytest.mark.parametrize("rest", ["/* open; SELECT 2;", "SELECT 'open; SELECT 2;"])
def test_what_is_left_open_reaches_the_engine(rest):
    assert split(f"SELECT 1; {rest}", STANDARD) == ["SELECT 1", rest]


@pytest.mark.parametrize("mark", ["//", "$$", ";;"])
def test_delimiter_changes_the_terminator(mark):
    routine = f"CREATE PROCEDURE p() BEGIN SELECT '{mark}'; SELECT 2; END"
    sql = f"SELECT 0;\n-- now\ndelimiter {mark}\r\n{routine}{mark}\nDELIMITER ;\nCALL p();\nSELECT\ndelimiter FROM t;"
    assert split(sql, MYSQL) == ["SELECT 0", routine, "CALL p()", "SELECT\ndelimiter FROM t"]


@pytest.mark.parametrize("opening", ["EXECUTE STATEMENT SET BEGIN", "begin statement\nset;"])
def test_a_statement_set_is_one_statement(opening):
    inserts = "INSERT INTO a SELECT CASE WHEN x THEN 1 END;\nINSERT INTO b SELECT 'END;';"
    found = split(f"SET 'a' = 'STATEMENT SET BEGIN';\n{opening}\n{inserts}\n-- last\nend;\nSELECT 1", FLINK)
    assert found == ["SET 'a' = 'STATEMENT SET BEGIN'", f"EXECUTE STATEMENT SET BEGIN\n{inserts}\nEND", "SELECT 1"]


def test_fill_replaces_known_names_once():
    params = {"day": "2024-03-09", "path": "\\1${day}"}
    sql = "${day} ${hivevar:day} ${hiveconf:day} ${path} ${other} ${env:day} $day"
    assert fill(sql, params) == "2024-03-09 2024-03-09 2024-03-09 \\1${day} ${other} ${env:day} $day"


def test_bare_and_mask_hide_comments_and_strings_but_not_names():
    sql = 'INSERT/* DROP */INTO `t` SELECT "from x"'
    assert strip_literals(sql, MYSQL) == "INSERT INTO `t` SELECT ''"
    assert mask(sql, MYSQL) == "INSERT          INTO `t` SELECT '      '"


@pytest.mark.parametrize("piece", ["'", "/*", "$a", "${", "\\", " ", "-- \n", "delimiter x", "STATEMENT SET BEGIN;"])
def test_long_repetitive_text_is_read_to_its_end(piece):
    sql = "SELECT 1;" + piece * 20_000
    for dialect in DIALECTS:
        assert split(fill(sql, {}), dialect)[0] == "SELECT 1"


MARKS = [*"';\"`\\$#-/*! \naer", "--", "/*", "*/", "$$", "delimiter ", "END", "BEGIN STATEMENT SET"]
noise = st.lists(st.sampled_from(MARKS), max_size=20).map("".join)


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(noise, st.sampled_from(DIALECTS))
def test_any_text_is_split_and_masked_in_place(sql, dialect):
    assert len(mask(sql, dialect)) == len(sql)
    assert all(statement and statement == statement.strip() for statement in split(sql, dialect))


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.lists(noise, max_size=4), st.sampled_from(DIALECTS))
def test_any_text_survives_inside_a_string(texts, dialect):
    escaped = [text.replace("\\", "\\\\") if dialect.backslash_escapes else text for text in texts]
    statements = ["SELECT '" + text.replace("'", "''") + "'" for text in escaped]
    assert split(";".join(statements), dialect) == statements
    assert all(strip_literals(statement, dialect) == "SELECT ''" for statement in statements)
