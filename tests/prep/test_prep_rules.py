import csv
import gzip
import json
import runpy
from collections import Counter

import pytest

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds import load_task
from pytest_dataclaw.kinds.prep.grading import judge_files
from pytest_dataclaw.kinds.prep.judging import judge
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.suites.prepbench.case import read_case
from tests.prep.checkout import CONFIG
from tests.support import write_files

HEADER = "id,day,name,paid,total\n"
FIRST, SECOND = "100,03/04/2024,Ann Lee,Yes,10\n", "200,05/04/2024,Bo,No,\n"
TYPES = {"id": "number", "day": "date", "name": "text_norm", "paid": "boolean", "total": "number"}


@pytest.fixture
def case(tmp_path):
    config = {"files": {"output_01.csv": {"key": ["id"], "columns": TYPES}}}
    return write_files(tmp_path / "gt", {"config.json": json.dumps(config), "output_01.csv": HEADER + FIRST + SECOND})


def test_both_sets_of_rules_on_every_variant_of_the_real_cases(shared, tmp_path):
    write_variant = runpy.run_path(str(shared / "prepbench/mutate.py"))["write_variant"]
    with (shared / "prepbench/verdicts.csv").open(encoding="utf-8") as file:
        lines = list(csv.DictReader(file))
    strict, disagreements = Counter(), []
    for line in lines:
        gt, out = shared / "prepbench/src/evaluate/gt" / line["case"], tmp_path / line["case"] / line["variant"]
        write_variant(gt, line["variant"], out)
        verdicts = judge(read_case(gt), out)
        strict[line["label"], verdicts.strict.passed] += 1
        if verdicts.prepbench.passed != (line["prepbench_passes"] == "1"):
            disagreements.append((line, verdicts.prepbench))
        if line["label"] != "policy" and verdicts.strict.passed != (line["label"] == "equivalent"):
            disagreements.append((line, verdicts.strict))
    assert disagreements == []
    assert (strict["wrong", False], strict["equivalent", True]) == (312, 242)


@pytest.mark.parametrize(
    ("text", "by_prepbench", "by_strict"),
    [
        (HEADER + SECOND + "100.0,2024-04-03,ANN  LEE,true,$10\n", "", ""),
        (HEADER + FIRST.replace("03/04/2024", "3 Apr 2024") + SECOND, "VALUE_MISMATCH", ""),
        (HEADER + FIRST.replace("100", "101") + SECOND, "", "KEY_MISMATCH"),
        (HEADER + FIRST + SECOND.replace("No,", "No,junk"), "", "VALUE_MISMATCH"),
        (HEADER + FIRST.replace("100", "150") + SECOND, "KEY_MISMATCH", "KEY_MISMATCH"),
        (HEADER + FIRST.replace("Yes", "maybe") + SECOND, "ALIGNMENT_ERROR", "VALUE_MISMATCH"),
        (HEADER + FIRST + FIRST, "NON_UNIQUE_KEY", "KEY_MISMATCH"),
        (HEADER + FIRST, "ROW_COUNT_MISMATCH", "ROW_COUNT_MISMATCH"),
        (HEADER.upper() + FIRST + SECOND, "MISSING_COLUMNS", ""),
        ((HEADER + FIRST + SECOND).replace("\n", ",x\n"), "", "EXTRA_COLUMNS"),
        ("", "READ_ERROR", "READ_ERROR"),
        ("Here is the result\n" + HEADER + FIRST + SECOND, "MISSING_COLUMNS", "READ_ERROR"),
        ("sep=,\n" + HEADER + FIRST + SECOND, "MISSING_COLUMNS", "READ_ERROR"),
        ((HEADER + FIRST + SECOND).replace(",", ";"), "MISSING_COLUMNS", "MISSING_COLUMNS"),
        (HEADER + FIRST + SECOND.replace("No,", "No"), "", "READ_ERROR"),
        ("\ufeff" + (HEADER + FIRST + SECOND).replace("\n", "\r\n"), "", ""),
    ],
)
def test_error_types(case, tmp_path, text, by_prepbench, by_strict):
    verdicts = judge(read_case(case), write_files(tmp_path / "result", {"output_01.csv": text}))
    assert (verdicts.prepbench.error_type, verdicts.strict.error_type) == (by_prepbench, by_strict)
    assert (verdicts.prepbench.passed, verdicts.strict.passed) == (not by_prepbench, not by_strict)


@pytest.mark.parametrize(
    ("names", "error_type"),
    [([], "NOT_FOUND"), (["other.csv"], "MISSING_FILE"), (["output_01.csv", "other.csv"], "FILE_COUNT_MISMATCH")],
)
def test_the_folder_must_hold_exactly_the_expected_files(case, tmp_path, names, error_type):
    verdicts = judge(read_case(case), write_files(tmp_path / "result", dict.fromkeys(names, HEADER + FIRST + SECOND)))
    assert verdicts.prepbench.error_type == verdicts.strict.error_type == error_type


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("config.json", "{", "config.json: not JSON"),
        ("config.json", "[]", "config.json: it must be"),
        ("output_02.csv", "a\n", "no entry for output_02.csv"),
        ("output_01.csv", "", "output_01.csv: the file is empty"),
    ],
)
def test_a_broken_case_is_no_verdict(case, tmp_path, name, text, message):
    with pytest.raises(TaskError, match=message):
        judge(read_case(write_files(case, {name: text})), write_files(tmp_path / "result", {"output_01.csv": HEADER}))


@pytest.mark.parametrize(
    ("name", "keys", "saved"),
    [
        ("output_01.csv", "encoding: cp1251", "Shop,Year\nТверь,2024\n".encode("cp1251")),
        ("output_01.csv.gz", "", gzip.compress("Shop,Year\nТверь,2024\n".encode(), mtime=0)),
        ("output_01.json", "", '[{"Shop": "Тверь", "Year": 2024}]'.encode()),
    ],
    ids=["encoding", "gzip", "json"],
)
def test_an_expected_table_may_be_saved_in_any_form_but_an_output_may_not(tmp_path, name, keys, saved):
    write_files(tmp_path, {"task.md": f"---\nkind: prep\n{keys}\n---\nTidy.\n", "gt/config.json": json.dumps(CONFIG)})
    (tmp_path / "gt" / name).write_bytes(saved)
    task = load_task(tmp_path / "task.md", Settings())
    right = judge_files(task, {"result/output_01.csv": "Shop,Year\nТверь,2024\n".encode()})
    assert (right.strict.passed, right.prepbench.passed) == (True, True)
    assert not judge_files(task, {"result/output_01.csv": saved}).strict.passed


@pytest.mark.parametrize(
    ("true", "given", "passes"),
    [
        ("1234567890.25", "1234567891.25", False),
        ("987654321.10", "987654321.11", False),
        ("12345678901234567", "12345678901234568", False),
        ("1234567890.25", "1234567890.2500002", True),
    ],
)
def test_noise_never_excuses_a_wrong_amount(case, tmp_path, true, given, passes):
    write_files(case, {"output_01.csv": HEADER + SECOND.replace("No,", f"No,{true}")})
    result = write_files(tmp_path / "result", {"output_01.csv": HEADER + SECOND.replace("No,", f"No,{given}")})
    assert judge(read_case(case), result).strict.passed == passes
