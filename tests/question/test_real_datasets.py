"""Two of DAB's own datasets, unchanged."""

from pytest_dataclaw.kinds import find_manifests, load_task
from pytest_dataclaw.kinds.question.truth_files import read_truth
from pytest_dataclaw.settings import Settings
from tests.support import run_pytest, write_files

AGENT = r"""
import json, subprocess

def claw(*words):
    return subprocess.run(["claw", *words], stdout=subprocess.PIPE, check=True).stdout

def query(db, text):
    return json.loads(claw("query-db", db, text, "--json"))

def number(key):
    return key.rpartition("_")[2]

if "Indianapolis" in open("TASK.md").read():
    find = {"collection": "business", "filter": {"description": {"$regex": "Indianapolis, IN"}}}
    shops = {number(row["business_id"]) for row in query("businessinfo_database", json.dumps(find))}
    reviews = query("user_database", "SELECT business_ref, rating FROM review")
    ratings = [row["rating"] for row in reviews if number(row["business_ref"]) in shops]
    claw("answer", str(sum(ratings) / len(ratings)))
else:
    sql = "SELECT purchase_id FROM review WHERE review_time >= '2020' GROUP BY 1 HAVING avg(rating) >= 4.5"
    liked = {number(row["purchase_id"]) for row in query("review_dataset", sql)}
    books = query("books_dataset", "SELECT book_id, title FROM books_info WHERE categories LIKE '%Children''s Books%'")
    claw("answer", "\n".join(book["title"] for book in books if number(book["book_id"]) in liked))
"""


def test_a_real_query_of_each_is_answered_through_the_tools(shared, tmp_path):
    agent = write_files(tmp_path / "agent", {"agent.py": AGENT})
    options = ["--agent=command", f"--dce-agent-cmd=python {agent}/agent.py", f"--dce-mount={agent}"]
    run = run_pytest(tmp_path, f"--dce-suite={shared / 'dab'}", *options, "-k", "bookreview_query3 or yelp_query1")
    assert "2 passed, 8 deselected" in run.out
    assert {(record.engine, record.solved) for record in run.records} == {
        ("postgres+sqlite", True),
        ("duckdb+mongodb", True),
    }


def test_each_real_truth_is_accepted_whole_and_not_when_denied(shared):
    tasks = [load_task(manifest, Settings()) for manifest in find_manifests(shared / "dab")]
    assert len(tasks) == 10
    for task in tasks:
        truth, text = read_truth(task, 0), (task.answers / "ground_truth.csv").read_text(encoding="utf-8")
        assert (truth.header, truth.fault(text)) == ((), None)
        assert truth.fault(f"The answer is certainly NOT {text}")
        assert truth.fault(task.question)
