"""A tiny DuckDB task. The `command` agent plays the script `play.sh` of its workspace, so one run tries many cases."""

from tests.support import write_files

PLAY = ("--agent=command", "--dce-agent-cmd=bash play.sh")

FRONT = "engine: duckdb\noutputs:\n  totals:\n    key: [shop]\n"

GENERATOR = """
import pandas as pd

def generate(rng, params):
    shops = [n % 10 for n in range(60)]
    sales = {"id": range(60), "shop": shops, "amount": rng.integers(1, 10**6, 60), "void": [n < 10 for n in range(60)]}
    return {"sales": pd.DataFrame(sales), "shops": pd.DataFrame({"shop": range(10), "name": list("abcdefghij")})}
"""

SELECT = "SELECT shop, name, sum(amount) AS total FROM sales JOIN shops USING (shop) WHERE NOT void GROUP BY ALL"
SOLUTION = f"CREATE OR REPLACE TABLE totals AS {SELECT};"

EXPLORE = "claw describe sales; claw sql 'SELECT * FROM shops'\n"
VERIFY = "claw sql 'SELECT * FROM totals'\n"


def save(sql):
    return f"cat > solution.sql <<'END'\n{sql}\nEND\n"


def careful(sql=SOLUTION):
    return f"{EXPLORE}{save(sql)}claw run\n{VERIFY}"


def write_task(folder, play="", front=FRONT, files=None):
    """A file given as None is left out."""
    defaults = {
        "task.md": f"---\n{front}---\nBuild totals: each shop's name, and the total of its sales that are not void.\n",
        "init/generate.py": GENERATOR,
        "init/workspace/play.sh": play,
        "gt/solution.sql": SOLUTION,
    }
    return write_files(folder, {name: text for name, text in (defaults | (files or {})).items() if text is not None})
