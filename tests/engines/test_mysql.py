"""A MySQL job as production has it becomes a task unedited, and a server starts from a kept data folder."""

import pytest

from pytest_dataclaw.engines import Dataset, QueryError
from pytest_dataclaw.engines.mysql import server
from pytest_dataclaw.engines.sql.dumps import script_text
from pytest_dataclaw.trial.pool import EnginePool
from tests.support import run_pytest, write_files

SCHEMA = """\
-- MySQL dump 10.13  Distrib 8.4.3, for Linux (x86_64)
/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!50503 SET NAMES utf8mb4 */;
SET @@SESSION.SQL_LOG_BIN= 0;
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `shop` /*!40100 DEFAULT CHARACTER SET utf8mb4 */;
USE `shop`;

DROP TABLE IF EXISTS `daily_spend`;
CREATE TABLE `daily_spend` (
  `day` date NOT NULL,
  `customer_id` int unsigned NOT NULL,
  `spend` decimal(12,2) NOT NULL COMMENT '实付; 不含退款',
  `updated_at` timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,
  PRIMARY KEY (`day`,`customer_id`),
  CONSTRAINT `spend_customer` FOREIGN KEY (`customer_id`) REFERENCES `users` (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
CREATE TABLE `orders` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `customer_id` int unsigned NOT NULL,
  `paid_at` datetime DEFAULT NULL,
  `cents` int NOT NULL,
  `amount` decimal(12,2) GENERATED ALWAYS AS ((`cents` / 100)) STORED,
  PRIMARY KEY (`id`),
  CONSTRAINT `order_customer` FOREIGN KEY (`customer_id`) REFERENCES `users` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB AUTO_INCREMENT=9 DEFAULT CHARSET=utf8mb4;
CREATE TABLE `users` (`id` int unsigned NOT NULL, `is_test` tinyint(1) NOT NULL, PRIMARY KEY (`id`));
DELIMITER ;;
CREATE DEFINER=`etl`@`10.%` FUNCTION `local_day`(t datetime) RETURNS date
    DETERMINISTIC
BEGIN
  RETURN DATE(CONVERT_TZ(t, 'UTC', 'Asia/Shanghai'));
END ;;
DELIMITER ;
"""
JOB = """\
# Nightly; it's safe to run twice.
USE shop;
SET @day = '${bizdate}';
START TRANSACTION;
INSERT INTO daily_spend (day, customer_id, spend)
SELECT * FROM (
  SELECT @day, customer_id, SUM(amount) AS total
  FROM orders JOIN users ON users.id = orders.customer_id
  WHERE local_day(paid_at) = @day AND NOT is_test
  GROUP BY customer_id
) AS fresh
ON DUPLICATE KEY UPDATE spend = fresh.total;
COMMIT;
"""
ORDERS = """\
id,customer_id,paid_at,cents,amount
1,1,2024-03-08 16:00:00,1050,10.50
2,1,2024-03-09 15:59:59,200,2.00
3,2,2024-03-09 01:00:00,999,9.99
4,2,2024-03-09 16:00:00,500,5.00
5,3,2024-03-09 01:00:00,100,1.00
6,1,\\N,700,7.00
"""
TASK = {
    "task.md": """\
---
engine: mysql
outputs:
  shop.daily_spend: {key: [day, customer_id], ignore: [updated_at]}
params: {bizdate: "2024-03-09"}
rerun: true
---
Bring each real customer's spend on ${bizdate}, Shanghai time, up to date in shop.daily_spend.
""",
    "init/schema.sql": SCHEMA,
    "init/shop.orders.csv": ORDERS,
    "init/shop.users.csv": "id,is_test\n1,0\n2,0\n3,1\n",
    "init/shop.daily_spend.csv": "day,customer_id,spend\n2024-03-08,1,4.00\n2024-03-09,1,10.50\n",
    "gt/solution.sql": JOB,
    "gt/oracle.sql": """\
WITH fresh AS (
  SELECT DATE '${bizdate}' AS day, customer_id, sum(cents) / 100 AS spend FROM shop.orders
  WHERE (paid_at + INTERVAL 8 HOUR)::DATE = '${bizdate}'
    AND customer_id IN (SELECT id FROM shop.users WHERE is_test = 0)
  GROUP BY ALL)
SELECT day, customer_id, coalesce(fresh.spend, old.spend) AS spend, old.updated_at
FROM fresh FULL JOIN shop.daily_spend old USING (day, customer_id)
""",
}


def test_a_dump_with_foreign_keys_and_an_upsert_is_a_task(tmp_path):
    write_files(tmp_path / "suite" / "daily_spend", TASK)
    run = run_pytest(tmp_path, f"--dce-suite={tmp_path / 'suite'}", "--agent=reference", "--agent=noop")
    scores = {record.agent: (record.overall_score, record.solved) for record in run.records}
    assert scores == {"reference": (1.0, True), "noop": (0.0, False)}, run.out


def test_a_dump_keeps_its_raw_bytes_and_its_text(pool):
    raw = bytes(range(256)) + b"\x81\\\xff'"
    escaped = raw
    for plain, escape in zip(b"\\\0\n\r\x1a'\"", b"\\0nrZ'\"", strict=True):
        escaped = escaped.replace(bytes([plain]), b"\\" + bytes([escape]))
    engine = pool.get("mysql")
    # The second byte of 誠 in GBK is a backslash. MariaDB writes no `_binary`.
    for charset, codec, name, mark in [
        ("utf8mb4", "utf-8", "Zoë 北京", b"_binary "),
        ("utf8mb4", "utf-8", "Zoë 北京", b""),
        ("latin1", "cp1252", "Zoë €", b"_binary "),
        ("gbk", "gbk", "北京誠", b"_binary "),
    ]:
        dump = (
            f"-- It's a dump\n/*!40101 SET NAMES {charset} */;\n".encode()
            + b"CREATE TABLE `it's` (tag blob, flags bit(8), name text, note text);\n"
            + b"INSERT INTO `it's` VALUES (%s'%s',%s'\xf0','%s','_binary \\'a\\'');\n"
            % (mark, escaped, mark, name.encode(codec))
        )
        engine.wipe()
        engine.load(Dataset(script_text(dump)))
        assert engine.read("it's").to_pylist() == [{"tag": raw, "flags": 240, "name": name, "note": "_binary 'a'"}]
    pool.stop("mysql")


def test_what_a_view_sets_in_the_session_that_reads_it_does_not_reach_the_next_read(pool):
    engine = pool.get("mysql")
    engine.wipe()
    engine.load(Dataset("CREATE TABLE t (at timestamp); INSERT INTO t VALUES ('2024-01-01 00:00')"))
    token = engine.change_token("t")
    function = "CREATE FUNCTION f() RETURNS int BEGIN SET time_zone = '+08:00'; RETURN 1; END"
    engine.query(f"DELIMITER //\n{function} //\nCREATE VIEW v AS SELECT f() AS one //", {}, 60)
    assert engine.change_token("v")
    assert engine.change_token("t") == token
    pool.stop("mysql")


def test_a_damaged_copy_of_the_data_folder_is_made_again_and_then_used(runtime, tmp_path, monkeypatch):
    copy = tmp_path / "blank.tar.gz"
    monkeypatch.setattr(server, "kept_copy", lambda *_: copy)

    def start():
        with EnginePool(runtime) as pool:
            engine = pool.get("mysql")
            sql = "SELECT hour(CONVERT_TZ('2024-01-01 00:00', 'UTC', 'Asia/Shanghai')), @@server_uuid"
            hour, identity = engine.query(sql, {}, 60).rows.to_pylist()[0].values()
            assert hour == 8
            assert engine.sandbox.run(["ls", engine.sandbox.scratch]).stdout == b"data\n"
        return identity

    first = start()
    copy.write_bytes(copy.read_bytes()[:-1000])
    second = start()
    assert first != second == start()


@pytest.mark.parametrize("database", server.SYSTEM_DATABASES[1:])
def test_the_databases_that_a_wipe_spares_are_closed(runtime, database):
    table = {"mysql": "user", "performance_schema": "setup_actors", "sys": "sys_config"}[database]
    with EnginePool(runtime) as pool:
        engine = pool.get("mysql")
        for sql in (
            f"TABLE {database}.{table}",
            f"DELETE FROM {database}.{table}",
            f"CREATE TABLE {database}.t (a int)",
        ):
            with pytest.raises(QueryError, match="denied"):
                engine.query(sql, {}, 60)
        with pytest.raises(QueryError, match="denied"):
            engine.query_attached(server.DEFAULT_DATABASE, f"TABLE {database}.{table}", 60)
        assert engine.query_attached(server.DEFAULT_DATABASE, "SELECT 1 AS a", 60).rows.to_pylist() == [{"a": 1}]
