"""An agent and an engine of another package, written against release 1's public names. Never adapt them."""

import os
import sqlite3

import pyarrow as pa

from pytest_dataclaw.agents import Agent, Fault, Job, Outcome, Script, agent_class, agent_names
from pytest_dataclaw.engines import Dataset, Engine, Program, QueryError, Result, engine_class, engine_names
from pytest_dataclaw.engines.script import Dialect
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.record import Usage
from pytest_dataclaw.sandbox import Spec
from pytest_dataclaw.settings import Settings


def log(event):
    with open(os.environ["THIRD_PARTY_LOG"], "a", encoding="utf-8") as file:
        print(event, file=file)


class Mine(Agent):
    """It reports one outage, and then plays each task's reference."""

    name = "mine"
    had_outage = False

    def __init__(self, settings: Settings, model=None):
        super().__init__(settings, model)

    def prepare(self, runtime):
        settings = Settings("local", mode="workflow", rules="strict", hints=True)
        assert (settings.mode, settings.rules, settings.hints) == ("workflow", "strict", True)
        assert "mine" in agent_names() and agent_class("noop").control
        assert "litedb" in engine_names() and engine_class("mysql").label == "MySQL"
        assert isinstance(engine_class("duckdb").dialect, Dialect)
        if "MY_KEY" not in self.settings.environ:
            raise SetupError("set MY_KEY")
        log(f"mode={self.settings.mode} rules={self.settings.rules} hints={self.settings.hints}")

    def spec(self, runtime):
        return Spec("agent", memory_mb=1234)

    def secrets(self):
        return [self.settings.environ["MY_KEY"]]

    def work(self, job: Job) -> Outcome:
        if not self.had_outage:
            self.had_outage = True
            return Outcome("crashed", fault=Fault("an outage", retry=True))
        script = job.reference()
        assert isinstance(script, Script) and job.prompt and job.toolbox.calls == []
        job.sandbox.put(job.sandbox.workspace, script.files)
        done = job.sandbox.run(["sh", "-ec", script.commands], env=job.env, timeout=job.timeout)
        key = self.settings.environ["MY_KEY"].encode()
        return Outcome("finished", Usage(input_tokens=3, output_tokens=4), (), done.stderr + key, "7")


class LiteDB(Engine):
    name = "litedb"
    label = "LiteDB"
    version = "0.1"
    dialect = Dialect(backticks=True)
    guide = "LiteDB runs the SQL."
    memory_mb = 256
    embedded = True

    def start(self):
        log("start")
        self.changes = 0
        self.wipe()

    def healthy(self):
        return self.sandbox.alive

    def worn(self):
        return not super().worn()

    def close(self):
        log("close")
        super().close()

    def wipe(self):
        self.db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self.changes += 1

    def load(self, data: Dataset):
        self.db.executescript(data.ddl)
        for name, table in data.tables.items():
            self.db.execute(f"CREATE TABLE IF NOT EXISTS {name} ({', '.join(table.column_names)})")
            marks = ", ".join("?" * table.num_columns)
            self.db.executemany(f"INSERT INTO {name} VALUES ({marks})", [[*row.values()] for row in table.to_pylist()])
        return []

    def tables(self):
        return [name for (name,) in self.db.execute("SELECT name FROM sqlite_master ORDER BY name")]

    def describe(self, table):
        return self.query(f"SELECT name, type FROM pragma_table_info('{table}')", {}, 10)

    def query(self, sql, params, timeout):
        self.changes += 1
        rows = None
        try:
            for statement in filter(str.strip, sql.split(";")):
                if (cursor := self.db.execute(statement)).description:
                    found = cursor.fetchall()
                    rows = pa.table(
                        {name: [row[n] for row in found] for n, (name, *_) in enumerate(cursor.description)}
                    )
        except sqlite3.Error as error:
            raise QueryError(str(error)) from None
        return Result(rows)

    def run(self, program: Program, timeout):
        log("run")
        return super().run(program, timeout)

    def read(self, table):
        return self.query(f"SELECT * FROM {table}", {}, 10).rows if table in self.tables() else None

    def stamp(self, table):
        log("stamp")
        return super().stamp(table) or str(self.changes)
