"""Give a script what `spark-submit` was given for it: `--py-files`, `--files` and `--conf`."""

import os
import sys
from typing import Any

from pyspark import SparkContext

# The engine's own writes go without `_SUCCESS`, but a shell job's next step may wait for it.
_MARK_SUCCESS = "mapreduce.fileoutputcommitter.marksuccessfuljobs"


def apply(files: list[str], py_files: list[str], settings: dict[str, str]) -> None:
    sys.path[1:1] = [os.path.dirname(path) if path.endswith(".py") else path for path in py_files]
    settings = {_MARK_SUCCESS: "true", **settings}
    start = SparkContext._do_init

    def start_with_files(context: Any, *arguments: Any, **options: Any) -> None:
        start(context, *arguments, **options)
        for path in files:
            context.addFile(path, recursive=True)
        for path in filter(os.path.isfile, py_files):
            context.addPyFile(path)
        session = context._jvm.SparkSession.getDefaultSession().get().sessionState().conf()
        context._jsc.hadoopConfiguration().set(_MARK_SUCCESS, settings[_MARK_SUCCESS])
        for key, value in settings.items():
            session.setConfString(key, value)

    SparkContext._do_init = start_with_files
