import csv
import io
import json
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_dataclaw.sandbox import Spec
from pytest_dataclaw.toolbox import Param, Reply, Tool, Toolbox
from pytest_dataclaw.toolbox.render import as_json
from pytest_dataclaw.toolbox.server import answer, install_claw

ROWS = pa.table({"n": range(100), "text": ["店\n,", "", None, "x"] * 25, "price": [Decimal("1.50")] * 100})
ODD = pa.table(
    {"day": pa.array([2**31 - 1], pa.date32()), "map": pa.array([[(date.min, 1)]], pa.map_(pa.date32(), pa.int8()))}
)


def echo(request):
    return Reply(json.dumps(request.arguments))


TOOLS = [
    Tool("rows", "Some rows.", (), lambda request: Reply(rows=ROWS)),
    Tool("odd", "Rows that Python cannot hold.", (), lambda request: Reply(rows=ODD)),
    Tool("fail", "Fails.", (), lambda request: Reply("the engine's own words", ok=False)),
    Tool("say", "Echoes.", (Param("query", "text"),), echo),
    Tool("open", "Echoes.", (Param("file", "a file", "file"), Param("page", "a page", "integer", False)), echo),
    Tool("many", "Echoes.", (Param("action", "JSON", "object"), Param("words", "words", "strings", False)), echo),
]


@pytest.fixture(scope="module")
def sandbox(runtime):
    with runtime.start(Spec("agent")) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def shell(sandbox):
    env = install_claw(Toolbox(TOOLS, sandbox, 3600), sandbox)
    return lambda command: sandbox.run(["bash", "-c", command], env=env)


def test_help_names_every_tool(shell):
    text = shell("claw --help").stdout.decode()
    assert all(f"claw {tool.name}" in text for tool in TOOLS)


def test_tables_are_bounded_unless_a_format_is_asked_for(shell):
    assert "60 of 100 rows" in shell("claw rows").stdout.decode()
    assert json.loads(shell("claw rows --json").stdout)[2] == {"n": 2, "text": None, "price": 1.5}
    rows = list(csv.reader(io.StringIO(shell("claw --csv rows").stdout.decode())))
    assert (len(rows), rows[1]) == (101, ["0", "店\n,", "1.50"])


@pytest.mark.parametrize("form", ["", "--csv", "--json"])
def test_any_value_can_be_shown(shell, form):
    done = shell(f"claw odd {form}")
    assert (done.code, b"day" in done.stdout) == (0, True), done.stderr


def test_intervals_and_unnamed_structs_are_readable():
    pairs = pa.StructArray.from_arrays([pa.array([1, 3]), pa.array([2, None])], names=["", ""])
    wait = pa.array([(0, 2, 1_500_000_000)], pa.month_day_nano_interval())
    rows = pa.table({"wait": wait, "pairs": pa.ListArray.from_arrays([0, 2], pairs)})
    assert json.loads(as_json(rows)) == [{"wait": "2 days 1.5 seconds", "pairs": [[1, 2], [3, None]]}]


def test_json_keeps_columns_of_one_name():
    rows = pa.table([[1], [2], [3]], names=["sum", "sum", "sum_1"])
    assert json.loads(as_json(rows)) == [{"sum": 1, "sum_2": 2, "sum_1": 3}]


def test_a_failure_passes_on_its_text_and_exits_non_zero(shell):
    done = shell("claw fail")
    assert (done.code, done.stderr) == (1, b"the engine's own words\n")


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("claw say SELECT 1", {"query": "SELECT 1"}),
        ("claw say $'-- note\\nSELECT 1'", {"query": "-- note\nSELECT 1"}),
        ("echo -n 你好 | claw say -", {"query": "你好"}),
        ("claw say <<< x", {"query": "x\n"}),
        ("mkdir -p sub; cd sub; claw open a.sql --page 2", {"file": "sub/a.sql", "page": 2}),
        ("claw many '{\"a\": 1}' b c", {"action": {"a": 1}, "words": ["b", "c"]}),
    ],
)
def test_arguments_are_read_as_people_type_them(shell, command, arguments):
    assert json.loads(shell(command).stdout) == arguments


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("claw say", "query is missing"),
        ("claw nothing", "there is no tool"),
        ("claw open /etc/hosts", "must be a file in the workspace"),
        ("claw many '{'", "cannot be read as object"),
        ("claw say $'\\xff'", "cannot be read"),
        ("head -c 9M /dev/zero | claw say -", "4 MB at most"),
    ],
)
def test_a_wrong_call_is_told_why(shell, command, told):
    done = shell(command)
    assert done.code
    assert told in done.stderr.decode()


def test_a_tool_that_raises_is_our_fault(sandbox):
    toolbox = Toolbox([Tool("boom", "", (), lambda request: 1 / 0)], sandbox, 60)
    assert not toolbox.call("boom").ok
    with pytest.raises(ZeroDivisionError):
        toolbox.close()


WORDS = st.sampled_from([tool.name for tool in TOOLS] + ["query", "file", "action", "words", "--page", "-", "--csv"])
TEXT = WORDS | st.text(st.characters(), max_size=8) | st.just("[" * 5000)
VALUES = st.recursive(
    TEXT | st.none() | st.integers() | st.floats(), lambda v: st.lists(v) | st.dictionaries(TEXT, v), max_leaves=6
)
REQUESTS = (
    VALUES
    | st.fixed_dictionaries({"call": WORDS, "arguments": st.dictionaries(WORDS, VALUES, max_size=2)})
    | st.fixed_dictionaries({"argv": st.lists(TEXT, max_size=4), "cwd": TEXT, "stdin": st.none() | TEXT})
)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(line=st.binary() | REQUESTS.map(lambda request: json.dumps(request).encode()) | st.just(b"[" * 100_000))
def test_no_request_breaks_the_toolbox(sandbox, line):
    toolbox = Toolbox(TOOLS, sandbox, 60)
    assert json.loads(json.dumps(answer(toolbox, line))).keys() & {"code", "send_stdin"}
    toolbox.close()
