"""dbt projects as solutions: reading one, running real dbt-core on it, and making a task of one."""

from pytest_dataclaw.sandbox import Environment

DBT_VERSION = "1.11"
DBT = Environment("dbt", ("dbt-core==1.11.16", "dbt-duckdb==1.12.0", "dbt-postgres==1.11.0", "dbt-trino==1.11.0"))
