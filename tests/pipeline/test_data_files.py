"""Which files of a task become its tables."""

import gzip

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.pipeline.data import dataset
from pytest_dataclaw.kinds.pipeline.task import read_task
from pytest_dataclaw.trial.task_files import file_findings
from tests.tiny import FRONT, GENERATOR, write_task


@pytest.fixture
def load(tmp_path):
    def load(files, front="", hidden=False):
        task = read_task(
            write_task(tmp_path, front=FRONT + front, files={"init/generate.py": None} | files) / "task.md"
        )
        return dataset(task, [0, 0], {}, tmp_path / "gt" / "hidden" if hidden else None)

    return load


def rows(data):
    return {name: table.to_pydict() for name, table in data.tables.items()}


def test_archives_folders_and_dumps_are_loaded_and_the_workspace_is_not(load):
    data = load(
        {
            "init/a.csv.gz": gzip.compress(b"x\n1\n"),
            "init/dw.b/dt=2/part-0.json": '{"x": 1}',
            "init/schema.sql.gz": gzip.compress(b"CREATE TABLE c (x INT);"),
            "init/rows.sql.gz": gzip.compress(b"INSERT INTO c VALUES (1);"),
            "init/workspace/d.csv": "x\n1\n",
            "init/README.md": "Notes.",
        }
    )
    assert rows(data) == {"a": {"x": ["1"]}, "dw.b": {"x": ["1"], "dt": ["2"]}}
    assert (data.ddl, data.scripts) == ("CREATE TABLE c (x INT);", ("INSERT INTO c VALUES (1);",))
    assert (data.untyped, data.databases) == ({"a", "dw.b"}, ("dw",))


def test_hidden_data_replaces_a_whole_table_in_any_form(load, tmp_path):
    (tmp_path / "gt/hidden").mkdir(parents=True)
    pq.write_table(pa.table({"x": [3]}), tmp_path / "gt/hidden/a.parquet")
    files = {"init/a.csv": "x\n1\n", "init/b/0.csv": "x\n1\n", "init/b/1.csv": "x\n2\n", "gt/hidden/b/0.csv": "x\n4\n"}
    data = load(files, hidden=True)
    assert (rows(data), data.untyped) == ({"a": {"x": [3]}, "b": {"x": ["4"]}}, {"b"})


def test_a_hidden_generator_replaces_a_visible_file(load):
    assert (
        len(load({"init/sales.csv": "id\n1\n", "gt/hidden/generate.py": GENERATOR}, hidden=True).tables["sales"]) == 60
    )


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"init/a.csv": "x\n1\n", "init/A.json": '[{"x": 2}]'}, "A.json and a.csv both hold the table a"),
        ({"init/a.csv": "x\n1\n", "init/a/0.csv": "x\n2\n"}, "both hold the table a"),
        ({"init/r.sql": "", "init/r.sql.gz": gzip.compress(b"")}, "both hold r.sql"),
        ({"init/sales.csv": "x\n1\n", "init/generate.py": GENERATOR}, "generate.py also gives the table sales"),
        ({"init/r.sql.gz": gzip.compress(b"SELECT 1")[:-9]}, "r.sql.gz: the archive is damaged"),
        ({"init/a.xls": "x"}, "a.xls: the old Excel format"),
    ],
)
def test_data_is_never_passed_over(load, files, message):
    with pytest.raises(TaskError, match=message):
        load(files)


def test_the_front_matter_states_the_encoding(load):
    files = {"init/a.csv": "x\n東京\n".encode("shift_jis"), "init/r.sql": "SELECT '東京'".encode("shift_jis")}
    data = load(files, "encoding: shift_jis\n")
    assert (rows(data), data.scripts) == ({"a": {"x": ["東京"]}}, ("SELECT '東京'",))
    with pytest.raises(TaskError, match="'klingon' is not an encoding"):
        load(files, "encoding: klingon\n")


@pytest.mark.parametrize(("ddl", "names"), [("a (id INT, n INT)", ["id", "n"]), ('a ("t.id" INT)', ["t.id", "t.n"])])
def test_hives_alias_leaves_a_header_unless_the_table_declares_it(load, ddl, names):
    data = load({"init/a.csv": "t.id,t.n\n1,2\n", "init/schema.sql": f"CREATE TABLE {ddl}"})
    assert data.tables["a"].column_names == names


def test_a_file_that_nothing_reads_is_named_with_the_nearest_name(tmp_path):
    read = {
        "init/generate.py": GENERATOR + "NAMES = 'names.txt'\n",
        "init/names.txt": "a",
        "init/days/dt=1/part-0.csv": "x\n1\n",
        "init/README.md": "Notes.",
        "gt/grade.py": "import limits\n",
        "gt/limits.py": "open('limits.json')\n",
        "gt/limits.json": "{}",
        "gt/hidden/workspace/rates.csv": "x\n1\n",
        "gt/scenarios/late/params.yaml": "{}",
        "gt/scenarios/late/days.csv": "x\n1\n",
    }
    unread = {"gt/orcale.sql": "SELECT 1", "gt/hiden/days.csv": "x\n1\n", "init/orders.orc": "ORC"}
    findings = file_findings(read_task(write_task(tmp_path, files=read | unread) / "task.md"))
    assert sorted((finding.note.split()[0], finding.status) for finding in findings) == [
        ("gt/hiden/days.csv", "broken"),
        ("gt/orcale.sql", "warning"),
        ("init/orders.orc", "broken"),
    ]
    assert "gt/orcale.sql is not read: did you mean gt/oracle.sql?" in [finding.note for finding in findings]
