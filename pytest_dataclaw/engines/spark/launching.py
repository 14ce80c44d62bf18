"""Put the code of `guest/` into Spark's sandbox, and start its modules there."""

from pathlib import Path

from pytest_dataclaw.engines.spark.configuration import LOGGING
from pytest_dataclaw.sandbox import Environment, Process, Sandbox

SPARK = Environment("spark", ("pyspark=3.5.5", "python=3.11", "pandas<3", "openjdk=17"))


class Guest:
    def __init__(self, sandbox: Sandbox, root: str) -> None:
        self._sandbox = sandbox
        self._code = f"{root}/code"
        self.forks = f"{root}/forks"
        self.python = f"{sandbox.prefix(SPARK.name)}/bin/python"

    def put_code(self) -> None:
        sources = (path for path in Path(__file__).with_name("guest").iterdir() if path.is_file())
        files = {f"dce_spark/{path.name}": path.read_bytes() for path in sources}
        self._sandbox.put(self._code, {**files, "log4j2.properties": LOGGING})

    def spawn(self, module: str) -> Process:
        return self._sandbox.spawn([self.python, "-m", f"dce_spark.{module}"], self.environment())

    def environment(self) -> dict[str, str]:
        return {
            "PATH": f"{self._sandbox.prefix(SPARK.name)}/bin:{self._sandbox.path}",
            "PYTHONPATH": self._code,
            "PYTHONSAFEPATH": "1",
            "PYTHONNOUSERSITE": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONHASHSEED": "0",
            "PYSPARK_PYTHON": self.python,
            "SPARK_LOCAL_IP": "127.0.0.1",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "MALLOC_ARENA_MAX": "2",
            "DCE_SPARK_FORKS": self.forks,
        }
