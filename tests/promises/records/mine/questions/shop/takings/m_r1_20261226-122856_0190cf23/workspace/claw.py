import json
import subprocess


def _claw(*words, text):
    return subprocess.run(["claw", *words, "-"], input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


def query(db, text):
    """The rows, as dicts."""
    return json.loads(_claw("query-db", "--json", db, text=text if isinstance(text, str) else json.dumps(text)))


def answer(value):
    _claw("answer", text=json.dumps(value))
