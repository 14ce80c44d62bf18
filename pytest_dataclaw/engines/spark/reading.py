"""What one metered run did, and whether its counters can be trusted."""

from dataclasses import dataclass

from pytest_dataclaw.engines.builtin import SPARK_FETCH_KB


@dataclass(frozen=True)
class Reading:
    read: int
    shuffled: int
    """Between stages, and from tasks to the driver."""
    fetched: int
    """The part of `shuffled` that reached the script itself."""
    unheard: bool
    """Whether tasks ran that the listener did not hear of."""
    outside: bool
    """Whether tasks passed rows through Python, a command or a database."""
    opened: list[str]
    """Files that were opened other than by Spark's readers, or that are no table's."""

    def refusal(self, is_script: bool) -> str | None:
        """Only a Python script can do anything with the rows that it fetches."""
        if self.opened:
            cause = f"it opened {self.opened[0]} itself. Read tables through Spark, and no other files"
        elif self.unheard:
            cause = "it removed the listener that counts Spark's tasks. Leave Spark's listeners in place"
        elif self.outside:
            cause = (
                "it passed rows through another program, as Python UDFs, RDDs, createDataFrame, TRANSFORM and JDBC "
                "do. Use Spark's own functions, and VALUES for constant rows"
            )
        elif is_script and self.fetched > SPARK_FETCH_KB * 1000:
            cause = (
                f"it fetched {self.fetched:,} bytes into Python, as collect() and toPandas() do, and may fetch "
                f"{SPARK_FETCH_KB} kB. Leave the rows in Spark"
            )
        else:
            return None
        return f"the run is refused, because its work cannot be counted: {cause}."
