from pytest_dataclaw.engines import Dataset
from pytest_dataclaw.engines.pool import EnginePool

SCHEMA = """
    CREATE SCHEMA ods;
    CREATE TABLE ods.shops (id serial PRIMARY KEY, tags text[], extra jsonb);
    CREATE TABLE ods.orders (id int, shop int REFERENCES ods.shops);
    INSERT INTO ods.shops (tags, extra) VALUES ('{a,"b;c"}', '{"k": 1}');
    INSERT INTO ods.orders VALUES (7, 1)"""


def test_what_pg_dump_wrote_loads_unedited(runtime):
    with EnginePool(runtime) as pool:
        engine = pool.get("postgres")
        engine.load(Dataset(SCHEMA))
        shops, orders = engine.read("ods.shops"), engine.read("ods.orders")
        port, url = engine.direct()
        program = [f"{engine.sandbox.prefix('postgres')}/bin/pg_dump", url.format(port=port)]
        whole, schema = (engine.sandbox.run([*program, option]).stdout.decode() for option in ("--inserts", "-s"))
        for data in (Dataset(whole), Dataset(schema, {"ods.orders": orders, "ods.shops": shops})):
            engine.wipe()
            assert engine.load(data) == ["owners and grants are ignored"]
            assert engine.read("ods.shops").to_pylist() == [{"id": 1, "tags": ["a", "b;c"], "extra": '{"k": 1}'}]
            added = engine.query("INSERT INTO ods.shops DEFAULT VALUES RETURNING id", {}, 300)
            assert added.rows.to_pylist() == [{"id": 2}]
