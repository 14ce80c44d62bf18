"""Kill a script as soon as it has written so many times: to a table, to files, or to the catalog."""

import os
import re
import sys
from functools import wraps
from itertools import count
from typing import Any

from pyspark.sql import Catalog, DataFrameWriter, DataFrameWriterV2, SparkSession

_STOPPED = 117
_WRITERS = {
    DataFrameWriter: ("save", "saveAsTable", "insertInto", "csv", "json", "orc", "parquet", "text"),
    DataFrameWriterV2: ("create", "replace", "createOrReplace", "append", "overwrite", "overwritePartitions"),
    Catalog: ("createTable",),
}
_WRITING_PLAN = re.compile(r"Insert|(Create|Replace)\w*Table|DropTable|AlterTable|Truncate|LoadData|RepairTable")


def stop_after(writes: int) -> None:
    done = count(1)

    def counting(method: Any, has_written: Any) -> Any:
        @wraps(method)
        def call(*arguments: Any, **options: Any) -> Any:
            result = method(*arguments, **options)
            if has_written(result) and next(done) >= writes:
                sys.stdout.flush()
                os._exit(_STOPPED)  # As in a kill, no `finally` block or exit handler runs.
            return result

        return call

    for holder, names in _WRITERS.items():
        for name in names:
            setattr(holder, name, counting(getattr(holder, name), lambda result: True))
    SparkSession.sql = counting(SparkSession.sql, _is_write)


def _is_write(frame: Any) -> bool:
    """Spark has already run the statement, and its plan says what kind it was."""
    return bool(_WRITING_PLAN.match(frame._jdf.queryExecution().analyzed().nodeName()))
