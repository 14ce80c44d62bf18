"""The tools of a question: `list-db`, `query-db` and `answer`."""

import hashlib
from collections.abc import Callable, Sequence

import pyarrow as pa

from pytest_dataclaw.engines import QueryError
from pytest_dataclaw.engines.attaching import Attaching
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.question.databases import attached
from pytest_dataclaw.kinds.question.task import QuestionTask
from pytest_dataclaw.sandbox import SandboxError
from pytest_dataclaw.toolbox import Call, Param, Reply, Request, Tool, render

CALL_SECONDS = 600.0
LONGEST_ANSWER = 100_000
LONGEST_SHOWN = 10_000
RESULTS = "query_results"
"""The workspace's folder for large results."""


class QuestionTools:
    def __init__(self, task: QuestionTask, context: TrialContext) -> None:
        self._task = task
        self._context = context
        self._sources = {source.name: source for source in task.databases}

    def all(self) -> list[Tool]:
        db = Param("db", f"one of {', '.join(self._sources)}")
        query = Param("query", "SQL in the database's own dialect, or for MongoDB a JSON object")
        text = Param("text", "the bare answer: a value, a list or a table, as JSON or plain lines")
        return [
            Tool("list-db", "List a database's tables or collections.", (db,), self._list),
            Tool("query-db", "Read from a database. A large result is saved as a file.", (db, query), self._query),
            Tool("answer", "Give the answer. The last one counts.", (text,), _answer),
        ]

    def _list(self, request: Request) -> Reply:
        def names(engine: Attaching, database: str) -> Reply:
            found = engine.attached_tables(database)
            if len(text := "\n".join(found)) <= LONGEST_SHOWN:
                return Reply(text)
            return _rows(request, pa.table({"name": found}), [])

        return self._on_database(request, names)

    def _query(self, request: Request) -> Reply:
        def result(engine: Attaching, database: str) -> Reply:
            found = engine.query_attached(database, request.arguments["query"], min(CALL_SECONDS, request.seconds_left))
            if found.rows is None:
                return Reply(found.text or "ok")
            cut = f"The result was cut to its first {found.rows.num_rows:,} rows: fetch it in parts."
            return _rows(request, found.rows, [found.text, cut] if found.truncated else [found.text])

        return self._on_database(request, result)

    def _on_database(self, request: Request, act: Callable[[Attaching, str], Reply]) -> Reply:
        if (source := self._sources.get(name := request.arguments["db"])) is None:
            return Reply(f"there is no database {name[:80]!r}: choose from {', '.join(self._sources)}", ok=False)
        engine = attached(self._task, self._context, source.engine)
        try:
            return act(engine, source.database)
        except QueryError as error:
            return Reply(str(error), ok=False)


def given_answer(calls: Sequence[Call]) -> str | None:
    return next((call.arguments["text"] for call in reversed(calls) if call.tool == "answer" and call.ok), None)


def _answer(request: Request) -> Reply:
    text = request.arguments["text"]
    if not text.strip() or len(text) > LONGEST_ANSWER:
        return Reply(f"an answer has from 1 to {LONGEST_ANSWER:,} characters", ok=False)
    return Reply("The answer is recorded. You may stop.")


def _rows(request: Request, rows: pa.Table, notes: list[str]) -> Reply:
    """A result that is too large to be shown whole is also saved in the workspace."""
    whole = render.as_json(rows)
    if rows.num_rows > render.SHOWN_ROWS or len(whole) > LONGEST_SHOWN or render.has_long_cell(rows):
        content = whole.encode(errors="replace")
        name = f"{RESULTS}/{hashlib.sha256(content).hexdigest()[:10]}.json"
        try:
            request.sandbox.put(request.sandbox.workspace, {name: content})
            notes = [*notes, f"The whole result is in {name}, as a JSON array of objects."]
        except SandboxError as error:
            if not request.sandbox.alive:
                raise
            notes = [*notes, f"The whole result could not be saved: {error}"]
    return Reply("\n".join(filter(None, notes)), rows)
