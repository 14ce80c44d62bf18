"""The forms in which a question's truth may be saved, and what a task declares of it."""

import gzip

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds import load_task
from pytest_dataclaw.kinds.question.files import databases_hash
from pytest_dataclaw.kinds.question.truth_files import read_truth
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.trial.task_files import file_findings
from tests.support import run_dce, run_pytest, write_files

DATASET = {
    "db_config.yaml": "db_clients: {shop: {db_type: sqlite}}",
    "db_description.txt": "One table.",
    "generate.py": "def generate(rng):\n    return {'shop': {'t': [{'a': 1}]}}\n",
}
CSV = "city,total\n北京,3.5\nOslo,4\n"


def question(dataset, name="q", keys=""):
    write_files(dataset, DATASET | {f"{name}/task.md": f"---\nkind: question\n{keys}\n---\nWhich?\n"})
    (dataset / name / "gt").mkdir()
    return dataset / name / "gt"


def truth_in(gt):
    return read_truth(load_task(gt.parent / "task.md", Settings()), 0)


def write_workbook(path):
    book = openpyxl.Workbook()
    for row in [("city", "total"), ("北京", 3.5), ("Oslo", 4)]:
        book.active.append(row)
    book.save(path)


FORMS = {
    "csv.gz": lambda path: path.write_bytes(gzip.compress(CSV.encode())),
    "tsv": lambda path: path.write_bytes(CSV.replace(",", "\t").encode("utf-16")),
    "json": lambda path: path.write_text('[{"City": "北京", "Total": 3.5}, {"City": "Oslo", "Total": 4}]', "utf-8"),
    "parquet": lambda path: pq.write_table(pa.table({"city": ["北京", "Oslo"], "total": [3.5, 4]}), path),
    "xlsx": write_workbook,
}


@pytest.mark.parametrize("suffix", FORMS)
def test_a_truth_may_be_saved_in_any_form_of_a_table(tmp_path, suffix):
    gt = question(tmp_path)
    FORMS[suffix](gt / f"ground_truth.{suffix}")
    truth = truth_in(gt)
    assert (truth.header, truth.fault("Oslo,4\n北京,3.5")) == (("city", "total"), None)
    assert truth.fault("Oslo,4")


def test_a_stated_encoding_is_used_and_a_wrong_one_is_named(tmp_path):
    for name in ("cp1251", "ascii"):
        (question(tmp_path, name, f"encoding: {name}") / "ground_truth.csv").write_bytes("Тверь".encode("cp1251"))
    assert truth_in(tmp_path / "cp1251/gt").fault("Тверь") is None
    with pytest.raises(TaskError, match=r"ground_truth\.csv: 'ascii' codec"):
        truth_in(tmp_path / "ascii/gt")


@pytest.mark.parametrize(
    "text",
    ["Name,Version\nleft-pad,1.0.2\nchalk,2.1.0", "owner_name,titleFull\nAcme Inc,Soil working", "Chi2\n305.12"],
)
def test_a_dab_truth_passes_with_and_without_its_header(tmp_path, text):
    write_files(tmp_path / "query_x", DATASET | {"query1/query.json": '"Which?"', "query1/ground_truth.csv": text})
    truth = read_truth(load_task(tmp_path / "query_x/query1/query.json", Settings()), 0)
    assert [truth.fault(text), truth.fault(text.partition("\n")[2])] == [None, None]


@pytest.mark.usefixtures("runtime")
def test_the_check_says_how_it_read_an_undeclared_first_row(tmp_path):
    for name, keys, text in [("words", "", "ann\nbob"), ("names", "", "Ann\nBob"), ("said", "header: no", "ann\nbob")]:
        (question(tmp_path / "suite", name, keys) / "ground_truth.csv").write_text(text, encoding="utf-8")
    lines = [
        line
        for line in run_pytest(tmp_path, "--dce-suite=suite", "--dce-check").out.splitlines()
        if "first row" in line
    ]
    read_as = {line.rpartition(": ")[2]: "read as a header" in line for line in lines}
    assert read_as == {"words": True, "names": False}


def test_a_file_that_nothing_reads_is_named(tmp_path):
    oracle = "def expected(data):\n    return open(__file__.replace('oracle.py', 'lookup.csv')).read()\n"
    gt = write_files(
        question(tmp_path), {"oracle.py": oracle, "lookup.csv": "1", "ground_truth.csv": "2", "mutant.yaml": ""}
    )
    found = [(each.status, each.note) for each in file_findings(load_task(gt.parent / "task.md", Settings()))]
    assert [(status, note.split()[0]) for status, note in found] == [
        ("broken", "gt/ground_truth.csv"),
        ("warning", "gt/mutant.yaml"),
    ]
    assert found[1][1].endswith("did you mean gt/mutants.yaml?")


def test_the_hash_follows_the_rows_and_not_the_generators_text(tmp_path):
    manifest = question(tmp_path).parent / "task.md"
    write_files(
        tmp_path, {"db_config.yaml": "db_clients: {shop: {db_type: mongo}, old: {db_type: mysql, sql_file: d.sql}}"}
    )

    def hash_of(rows, dump="INSERT INTO t VALUES (1);"):
        generator = f"def generate(rng):\n    return {{'shop': {{'t': {rows}}}}}\n"
        write_files(tmp_path, {"generate.py": generator, "d.sql": dump})
        return databases_hash(load_task(manifest, Settings()), 0)

    first = hash_of("[{'a': 1}, {'a': [2]}]")
    assert hash_of("[dict(a=[2]), dict(a=1)]") == first
    assert hash_of("[{'a': 1}, {'a': [3]}]") != first
    assert hash_of("[{'a': 1}, {'a': [2]}]", "INSERT INTO t VALUES (2);") != first


@pytest.mark.usefixtures("runtime")
def test_an_answer_is_not_graded_again_on_other_rows(tmp_path):
    oracle = "def expected(data):\n    return data['shop']['t'][0]['a']\n"
    write_files(question(tmp_path / "suite"), {"oracle.py": oracle})
    run = run_pytest(tmp_path, "--dce-suite=suite", "--agent=command", "--dce-agent-cmd=claw answer 1")
    assert run.record.solved
    write_files(tmp_path / "suite", {"generate.py": DATASET["generate.py"].replace("1", "2")})
    done = run_dce("regrade", run.folders[0], "--suite", tmp_path / "suite", "--runtime=local", cwd=tmp_path)
    assert (done.code, "the agent worked on other data" in done.out) == (1, True)
