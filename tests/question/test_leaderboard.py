"""`dce dab score`, and DAB's average."""

import json

import pytest

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.suites.dab.leaderboard import average, read_submission, spans
from tests.question.checkout import CONTAINS, write_dataset
from tests.support import run_dce, write_files


def test_queries_are_averaged_within_a_dataset_and_then_datasets():
    datasets = {"a": [[True, False, False, False], [], [True] * 4], "b": [[True, True, False, False]]}
    assert average(datasets, 1) == pytest.approx(((1 / 4 + 0 + 1) / 3 + 1 / 2) / 2)
    assert average(datasets, 2) == pytest.approx(((1 / 2 + 0 + 1) / 3 + 5 / 6) / 2)
    assert spans([7, 0, 1, 2, 9, 10]) == "0-2, 7, 9-10"


def test_a_submission_is_scored_both_ways_with_no_database(tmp_path):
    usual, gone = {"validate.py": CONTAINS}, {"db_config.yaml": None}
    write_dataset(tmp_path, "SHOP", {"query1": usual, "query2": usual}, gone)
    write_dataset(tmp_path, "other", {"query1": usual, "query2": {"validate.py": "import nothing_like_it"}}, gone)
    answers = {("shop", 1): ["42", "It is NOT 42"], ("OTHER", "1"): ["42", ""], ("other", 2): ["42", "42"]}
    entries = [
        {"dataset": dataset, "query": query, "run": str(run), "answer": answer}
        for (dataset, query), texts in answers.items()
        for run, answer in enumerate(texts)
    ]
    write_files(tmp_path, {"theirs.json": json.dumps(entries)})
    done = run_dce("dab", "score", tmp_path / "theirs.json", "--suite", tmp_path, "--runtime=local")
    lines = [" ".join(line.split()) for line in done.out.splitlines()]
    assert "Dataset Queries Pass@1 Pass@2 Strict@1 Strict@2" in lines
    assert "shop 2 0.5000 0.5000 0.2500 0.5000" in lines
    assert "Mean of datasets 3 0.5000 0.7500 0.3750 0.7500" in lines
    assert {"missing: shop_query2, run 0-1", "not judged: other_query2, run 0-1"} <= set(lines)
    assert "ModuleNotFoundError" in done.out
    assert done.code == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[{", "not valid JSON"),
        ("{}", "a JSON array"),
        ('[{"dataset": "a", "query": "1", "answer": ""}]', "entry 1: it lacks 'run'"),
        ('[{"dataset": "a", "query": "one", "run": 0, "answer": ""}]', "whole numbers"),
        (
            json.dumps([{"dataset": name, "query": 1, "run": 0, "answer": ""} for name in "aA"]),
            "entry 2: run 0 .* twice",
        ),
    ],
)
def test_a_bad_submission_is_explained(tmp_path, text, message):
    with pytest.raises(SetupError, match=message):
        read_submission(write_files(tmp_path, {"s.json": text}) / "s.json")
