"""Put the code of `guest/` into Spark's sandbox, and start its modules there."""

from pathlib import Path

from pytest_dataclaw.engines.builtin import SPARK
from pytest_dataclaw.engines.spark.configuration import LOGGING
from pytest_dataclaw.sandbox import Process, Sandbox
from pytest_dataclaw.sandbox.shipping import put_code


class Launcher:
    def __init__(self, sandbox: Sandbox, root: str) -> None:
        self._sandbox = sandbox
        self._code = f"{root}/code"
        self.forks = f"{root}/forks"
        self.python = f"{sandbox.prefix(SPARK.name)}/bin/python"

    def put_code(self) -> None:
        put_code(self._sandbox, Path(__file__).with_name("guest"), self._code, "dce_spark")
        self._sandbox.put(self._code, {"log4j2.properties": LOGGING})

    def spawn(self, module: str) -> Process:
        return self._sandbox.spawn([self.python, "-m", f"dce_spark.{module}"], self.environment())

    def client(self, port: int) -> str:
        """The text of a program that is whichever of `guest/clients.py` it is named for."""
        own = self.environment()["DCE_SPARK_OWN_FOLDERS"]
        return (
            f"#!{self.python} -IBS\nimport os, sys\nsys.path.insert(0, {self._code!r})\n"
            f"os.environ['DCE_SPARK_OWN_FOLDERS'] = {own!r}\nfrom dce_spark.clients import main\nmain({port})\n"
        )

    def environment(self) -> dict[str, str]:
        box, prefix = self._sandbox, self._sandbox.prefix(SPARK.name)
        return {
            "PATH": f"{prefix}/bin:{box.path}",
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
            "DCE_SPARK_OWN_FOLDERS": ":".join([box.workspace, box.scratch, box.home, box.temporary, prefix, "/dev"]),
        }
