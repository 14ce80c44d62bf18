"""Records of release 1 know their task's data by a fingerprint of its files."""

import shutil

from pytest_dataclaw.kinds.pipeline.data import has_fingerprint
from pytest_dataclaw.kinds.pipeline.task import read_task
from tests.support import ROOT

RECORDED = "f7ee2679a614a58f"
"""What release 1 wrote for hivesql_009, whose DDL then had `dim.transform` without backticks."""


def test_quoting_a_name_keeps_the_fingerprint_and_changing_a_type_does_not(tmp_path):
    folder = shutil.copytree(ROOT / "tasks/offline-compute/HiveSQL/hivesql_009", tmp_path / "hivesql_009")
    task, schema = read_task(folder / "task.md"), folder / "init/schema.sql"
    assert "`" in schema.read_text()
    assert has_fingerprint(task, RECORDED)
    schema.write_text(schema.read_text().replace("reduction INT", "reduction STRING"))
    assert not has_fingerprint(task, RECORDED)
