"""PySpark and HiveSQL: one warm Spark JVM on a Hive metastore, with two ways in.

The modules under `guest/` are copied into the sandbox and run there. All others run on the host.
"""

from pytest_dataclaw.engines.spark.hivesql import HiveSQL
from pytest_dataclaw.engines.spark.pyspark import PySpark

__all__ = ["HiveSQL", "PySpark"]
