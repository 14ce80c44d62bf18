import argparse
from datetime import date
from types import SimpleNamespace

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

parser = argparse.ArgumentParser()
parser.add_argument("--bizdate", required=True)
end = date.fromisoformat(parser.parse_args().bizdate)
spark = SparkSession.builder.enableHiveSupport().getOrCreate()


@F.udf("""lots array<struct<lot_id: long, granted: long, spent: long, clawed: long, expired: long, remaining: long>>,
    rejected array<struct<txn_id: long, shortfall: long>>""")
def replay(ledger):
    lots, draws, rejected = {}, {}, []
    for txn in ledger:
        amount = abs(txn.points)
        usable = [lot for lot in lots.values() if lot.last_day >= txn.day]
        if txn.txn_type == "发放":
            last_day = txn.last_day or date.max
            lots[txn.txn_id] = SimpleNamespace(id=txn.txn_id, last_day=last_day, granted=amount, left=amount, clawed=0)
        elif txn.txn_type == "消费":
            shortfall = amount - sum(lot.left for lot in usable)
            if shortfall > 0:
                rejected.append((txn.txn_id, shortfall))
                continue
            for lot in sorted(usable, key=lambda lot: (lot.last_day, lot.id)):
                taken = min(amount, lot.left)
                lot.left, amount = lot.left - taken, amount - taken
                draws.setdefault(txn.txn_id, []).append(SimpleNamespace(lot=lot, points=taken))
        elif txn.txn_type == "退还":
            for draw in reversed(draws.get(txn.ref_txn_id, [])):
                back = min(amount, draw.points)
                draw.lot.left, draw.points, amount = draw.lot.left + back, draw.points - back, amount - back
        elif txn.txn_type == "追回" and (lot := lots.get(txn.ref_txn_id)) in usable:
            taken = min(amount, lot.left)
            lot.left, lot.clawed = lot.left - taken, lot.clawed + taken
    balances = []
    for lot in lots.values():
        expired = lot.left if lot.last_day <= end else 0
        balances.append(
            (lot.id, lot.granted, lot.granted - lot.left - lot.clawed, lot.clawed, expired, lot.left - expired)
        )
    return balances, rejected


replacements = (
    spark.table("ods.service_ticket")
    .where("subject = '挂失补卡'")
    .where(F.to_date("handled_at") <= end)
    .orderBy("handled_at")
    .collect()
)


@F.udf("long")
def latest_card(card, held_at):
    """Numbers are issued again, so only a later replacement of a card is its holder's."""
    for ticket in replacements:
        if ticket.member_id == card and ticket.handled_at > held_at:
            card = ticket.related_member_id
    return card


# The rule table holds today's terms; the earlier ones are in the notices to members.
promised_days = F.expr("""CASE
    WHEN rule_code = 'BUY' AND day < DATE '2024-06-24' THEN 180
    WHEN rule_code = 'SIGN' AND day < DATE '2024-06-10' THEN 60
    ELSE valid_days END""")
entry = F.struct("occurred_at", "txn_id", "txn_type", "points", "ref_txn_id", "day", "last_day")
members = (
    spark.table("ods.points_txn")
    .withColumn("day", F.to_date("occurred_at"))
    .where(F.col("day") <= end)
    .join(F.broadcast(spark.table("dim.points_rule")), "rule_code", "left")
    .withColumn("last_day", F.date_add("day", promised_days))
    .withColumn("member_id", latest_card("member_id", "occurred_at"))
    .groupBy("member_id")
    .agg(F.sort_array(F.collect_set(entry)).alias("ledger"))
    .select("member_id", replay("ledger").alias("state"))
    .localCheckpoint()
)
members.select("member_id", F.inline("state.lots")).select(
    "lot_id", "member_id", "granted", "spent", "clawed", "expired", "remaining"
).write.insertInto("dws.points_lot_balance", overwrite=True)
members.select("member_id", F.inline("state.rejected")).select("txn_id", "member_id", "shortfall").write.insertInto(
    "dws.points_rejected_spend", overwrite=True
)
