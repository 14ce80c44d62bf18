"""A small dbt project that uses each of dbt's features once, in SQL that all three engines take."""

from tests.support import write_files

SOURCES = """
sources:
  - name: till
    database: landing
    schema: raw
    tables:
      - {name: sales, identifier: till_sales}
      - {name: visits}
"""

TOTALS_YAML = """
models:
  - name: totals
    description: What each shop has taken.
    columns:
      - {name: shop, description: The shop's number., data_tests: [unique, not_null]}
      - {name: total, description: "The sum of its sales from the day `since`, void ones left out."}
"""

PROJECT = {
    "dbt_project.yml": "name: shop\nprofile: a_name_of_their_own\nvars: {since: 0}\n",
    "packages.yml": "packages:\n  - {package: acme/money, version: 1.0.0}\n",
    "dbt_packages/money/dbt_project.yml": "name: money\n",
    "dbt_packages/money/macros/cents.sql": "{% macro cents(amount) %}{{ amount }} * 100{% endmacro %}",
    "macros/counts.sql": "{% macro counts() %}not void{% endmacro %}",
    "seeds/shops.csv": "shop,name\n" + "".join(f"{n},{name}\n" for n, name in enumerate("abcde")),
    "models/sources.yml": SOURCES,
    "models/stg_sales.sql": "select * from {{ source('till', 'sales') }}",
    "models/int_sales.sql": (
        "{{ config(materialized='ephemeral') }}\n"
        "select * from {{ ref('stg_sales') }} where {{ counts() }} and sale_day >= {{ var('since') }}"
    ),
    "models/totals.yml": TOTALS_YAML,
}

TOTALS = """{{ config(materialized='table', database='analytics') }}
select s.shop, h.name, sum({{ money.cents('amount') }}) as total
from {{ ref('int_sales') }} s join {{ ref('shops') }} h on s.shop = h.shop
group by 1, 2
"""

GENERATOR = """
import pandas as pd

def generate(rng, params):
    ids = range(60)
    sales = {"id": ids, "shop": [n % 5 for n in ids], "sale_day": [n // 5 for n in ids], "void": [n > 54 for n in ids]}
    sales["amount"] = rng.integers(1, 10**4, 60)
    return {"raw.till_sales": pd.DataFrame(sales), "raw.visits": pd.DataFrame({"id": [1, 2]})}
"""

ORACLE = """
SELECT shop, name, 100 * sum(amount) AS total FROM raw.till_sales JOIN shops USING (shop)
WHERE NOT void AND sale_day >= ${since} GROUP BY ALL
"""

FRONT = "runner: dbt\noutputs: {totals: {key: shop}}\nparams: {since: '2'}\nreplay_params: {since: '4'}\n"


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def write_task(folder, play="", engine="duckdb", front=FRONT, files=None):
    """The agent must add the model `totals`. A file given as None is left out."""
    defaults = {
        "task.md": f"---\nengine: {engine}\n{front}---\nAdd the model totals.\n",
        "init/generate.py": GENERATOR,
        **under("init/workspace", {**PROJECT, "play.sh": play}),
        "gt/solution/models/totals.sql": TOTALS,
        "gt/oracle.sql": ORACLE,
        "gt/hidden/workspace/seeds/shops.csv": PROJECT["seeds/shops.csv"].replace("0,a", "0,z"),
    }
    return write_files(folder, {name: text for name, text in (defaults | (files or {})).items() if text is not None})


def save(name, text):
    return f"cat > {name} <<'END'\n{text}\nEND\n"
