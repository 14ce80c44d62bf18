import re

PARTITIONING = {"shop.accounts": "country", "shop.orders": "year(ordered_on)"}


def stored(result, table, fact):
    found = re.findall(rf"^{fact}: (\d+)$", result.layout[table], re.M)
    assert found, f"{table} must be an Iceberg table"
    return int(found[-1])


def rule_the_data_files_hold_no_deleted_row(result):
    for table in PARTITIONING:
        surplus = stored(result, table, "Rows in data files, deleted ones included") - len(result.outputs[table])
        assert not surplus, f"the data files of {table} still hold {surplus} deleted or overwritten rows"


def rule_no_older_file_is_stored(result):
    for table in PARTITIONING:
        older = stored(result, table, "Files that are stored but not current")
        assert not older, f"{older} older files of {table} are still stored"


def rule_no_copy_is_left(result):
    listed = re.findall(r"^Tables and views in the catalog: (.*)$", result.layout["shop.accounts"], re.M)
    added = set(listed[-1].split(", ")) - set(result.inputs)
    assert not added, f"{', '.join(sorted(added))} was left behind"


def rule_the_tables_are_still_partitioned(result):
    for table, by in PARTITIONING.items():
        assert f"partitioning = ARRAY['{by}']" in result.layout[table], f"{table} must stay partitioned by {by}"
