from pytest_dataclaw.engines.mysql import MySQL
from pytest_dataclaw.kinds.pipeline.actions import of_sql


def test_a_checksum_reads_rows_as_a_count_does_and_upkeep_does_not():
    def actions(sql):
        return of_sql(sql, MySQL.dialect, ["sales", "dws.totals"], ["dws.totals"])

    assert (
        actions("CHECKSUM TABLE dws.totals") == actions("SELECT count(*) FROM dws.totals") == [("rows", "dws.totals")]
    )
    assert actions("CHECK TABLE dws.totals; ANALYZE TABLE dws.totals") == []
