"""FlinkSQL: Apache Flink in streaming mode, over bounded event files."""

from pytest_dataclaw.engines.flink.engine import FlinkSQL

__all__ = ["FlinkSQL"]
