"""Keep a question's databases attached. They cannot be changed, so they serve trial after trial."""

from pathlib import Path

from pytest_dataclaw.engines import QueryError, engine_class
from pytest_dataclaw.engines.attaching import Attaching, Database
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.question.dataset import GENERATOR, DatabaseSource
from pytest_dataclaw.kinds.question.generated import generated
from pytest_dataclaw.kinds.question.task import QuestionTask
from pytest_dataclaw.suites.dab.checkout import require


def require_files(task: QuestionTask) -> None:
    for path in (source.path for source in task.databases if source.path):
        require(path)
        for log in (Path(f"{path}-wal"), Path(f"{path}.wal")):
            if log.is_file() and log.stat().st_size:
                raise TaskError(f"{log}: it holds changes that the database file lacks: open and close that once")


def attached(task: QuestionTask, context: TrialContext, name: str) -> Attaching:
    """The engine, holding this dataset's databases and nothing else."""
    sources = [source for source in task.databases if source.engine == name]
    paths = [source.path for source in sources if source.path]
    cls = engine_class(name)
    engine = context.engine(name, paths if issubclass(cls, Attaching) and cls.mounts_path else ())
    if not isinstance(engine, Attaching):
        raise TaskError(f"{task.manifest}: the {name} engine that was supplied cannot attach databases")
    token = (task.dataset, context.settings.seed)
    if engine.attached_key != token:
        with context.timed("load"):
            engine.wipe()
            for source in {source.database: source for source in sources}.values():
                _attach(engine, source, task.dataset, context.settings.seed)
        engine.attached_key = token
    return engine


def _attach(engine: Attaching, source: DatabaseSource, folder: Path, seed: int) -> None:
    origin = source.path or folder / GENERATOR
    tables = {} if source.path else generated(folder, seed).get(source.name, {})
    try:
        engine.attach(Database(source.database, source.path, tables))
        empty = not engine.attached_tables(source.database)
    except QueryError as error:
        raise TaskError(f"{origin}: {engine.label} cannot load it as {source.name}: {error}") from None
    if empty:
        raise TaskError(f"{origin}: it gives the database {source.name} no table")
