import subprocess
import sys

import pytest

from pytest_dataclaw.engines import EngineSpec, Program, QueryError, engine_class, engine_names, engine_spec

DRIVERS = {"pyarrow", "duckdb", "pymysql", "psycopg", "pymongo", "trino", "pyhive"}


def test_what_engines_are_is_known_without_a_driver():
    code = "import sys; from pytest_dataclaw.engines import *; [*map(engine_spec, engine_names())]; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "pytest_dataclaw.engines" in imported
    assert DRIVERS.isdisjoint(imported)


def test_a_class_has_the_attributes_of_its_spec():
    assert engine_class("hivesql").label == "HiveSQL"
    for name in engine_names():
        assert EngineSpec.of(engine_class(name)) == engine_spec(name)


def test_mongodb_alone_runs_no_pipelines():
    assert [name for name in engine_names() if not engine_spec(name).runs_pipelines] == ["mongodb"]
    with pytest.raises(QueryError, match="runs no pipelines"):
        engine_class("mongodb")(None).run(Program("solution.sql", {"solution.sql": b"SELECT 1"}), 1)


@pytest.mark.parametrize("names", [("worn", "stamp"), ("needs_recycling", "change_token")])
def test_either_name_of_a_method_overrides_both(names):
    mixin = type("Mixin", (), {names[0]: lambda self: True})
    engine = type("Mine", (mixin, engine_class("mysql")), {names[1]: lambda self, table: table})(None)
    assert (engine.worn(), engine.needs_recycling()) == (True, True)
    assert (engine.stamp("t"), engine.change_token("t")) == ("t", "t")
