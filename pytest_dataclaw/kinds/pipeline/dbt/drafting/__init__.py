"""Draft a task from a team's own dbt project, for `dce new`."""
