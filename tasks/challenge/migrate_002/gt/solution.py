"""账户只在家庭内部流动，所以每个家庭各自按顺序结算。单号是全局的，等结算完再用窗口函数编。"""

import argparse
import calendar
import unicodedata
from collections import defaultdict
from datetime import date, datetime, time, timedelta
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

ZERO = Decimal(0)
MONEY = ["total", "in_scope", "pool_pay", "major_pay", "aid_pay", "own_acct", "family_acct", "cash"]
SUMS = ["clinic_sum", "clinic_paid", "stay_sum", "burden", "major_paid"]
VISIT = (
    "visit_id int, in_at timestamp, out_at timestamp, diag_key string, numbered int, errno int, step string, "
    "person_id int, hosp_code string, days int, deductible int, note string, "
) + ", ".join(f"{name} decimal(10,2)" for name in MONEY)
PERSON = "person_id int, stays int, last_out timestamp, last_diag string, " + ", ".join(
    f"{name} decimal(10,2)" for name in ["balance", *SUMS, "interest"]
)


class Rejected(Exception):
    """参数是 MySQL 的错误号。"""


def fold(text):
    """utf8mb4_0900_ai_ci 不分大小写和全半角，但末尾的空格算数。"""
    return text and unicodedata.normalize("NFKC", text).lower()


def rounded(value, places=2):
    return Decimal(value).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def months_later(day, months):
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return datetime(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def years(since, day):
    return day.year - since.year - ((day.month, day.day) < (since.month, since.day))


def price(fees, day, days, catalog):
    total = scope = ZERO
    kind = pct = cap = None
    for fee in sorted(fees or [], key=lambda fee: fee.fee_id):
        if fee.pack == 0:
            raise Rejected(1365)
        unit, qty, code = rounded(fee.price / (fee.pack or 1), 3), fee.qty, fold(fee.item_code)
        total += rounded(unit * qty)
        found = [row for row in catalog.get(code, []) if row.valid_from <= day <= (row.valid_to or day)]
        if len(found) > 1:
            raise Rejected(1172)
        if found:
            kind, pct, cap = found[0].item_class, found[0].self_pct, found[0].price_cap
        else:  # 类别和限价还是上一条费用的。
            pct = 100
        if code.startswith("cw") and days is not None:
            qty = min(qty, days)
        allowed = rounded((unit if cap is None else min(unit, cap)) * qty)
        if kind is not None and kind.rstrip() != "丙":
            share = 100 if kind.rstrip() == "甲" else 100 - (10 if pct is None else pct)
            scope = rounded(scope + allowed * share / 100)
    return total, scope


def deductible(grade, category, stays):
    if grade not in (1, 2, 3):
        raise Rejected(1339)
    line = {1: 250, 2: 550, 3: 1050}[grade]
    while stays > 0 and line > 200:
        line, stays = (line + 1) // 2, stays - 1
    return round(line * 0.75) if category == "退休" else line  # 75e-2 是浮点数，逢半取偶。


def pool(bands, before, amount, points):
    """没有可用的分段时是 NULL。"""
    bands, pay = [band for band in bands if band.upto > before], ZERO
    for band in bands:
        part = min(amount, band.upto - before)
        pay = rounded(pay + part * min(rounded(band.ratio) + points, Decimal("0.95")))
        amount, before = amount - part, band.upto
    return pay if bands else None


def settle(visit, out, family, accounts, hospitals, catalog, bands):
    """把结果写进 `out`，把变动写进 `accounts`。"""
    hospital, person = hospitals.get(fold(visit.hosp_code)), family.get(visit.person_id)
    if not hospital or not person:
        raise Rejected(1329)
    lapsed = person.paid_to and visit.in_at > months_later(person.paid_to, 1)
    if lapsed or visit.in_at < months_later(person.joined_on, 3):
        raise Rejected(5001)

    out["step"], kind, day, days = "计价", visit.visit_type.rstrip(), visit.in_at.date(), None
    if kind == "住院" and visit.out_at:
        days = max(((visit.out_at - visit.in_at) // timedelta(hours=1) + 12) // 24, 1)
    total, scope = price(visit.fees, day, days, catalog)
    if total <= 0:
        raise Rejected(5002)
    scope = max(min(scope, total), ZERO)

    out.update(step="统筹", numbered=1)
    points = rounded(min(years(person.joined_on, day), 8) * Decimal("0.005"))
    if person.birth is None or years(person.birth, day) >= 70:
        points += Decimal("0.03")
    if hospital.city is not None and hospital.city.rstrip() != "本市":
        points -= Decimal("0.1")
    own, tags, diag = accounts[person.person_id], (person.tags or "").split(","), visit.diag and visit.diag[:3]
    line, major, aid, notes = 0, ZERO, ZERO, []
    if kind == "住院":
        recent = own["last_out"] and (day - own["last_out"].date()).days <= 15
        if recent and diag is not None and fold(diag) == fold(own["last_diag"]):
            notes.append("再入院")
        else:
            line = deductible(hospital.grade, person.category, own["stays"])
            own["stays"] += 1
        paid = pool(bands.get(person.category, []), own["stay_sum"], max(scope - line, 0), points)
        if paid is None:
            raise Rejected(1048)
        own.update(last_out=visit.out_at, last_diag=diag, stay_sum=own["stay_sum"] + scope)
        own["burden"] += scope - paid
        owed = rounded((own["burden"] - 8000) * Decimal("0.65" if "低保" in tags else "0.6"))
        major = max(owed - own["major_paid"], ZERO)
        own["major_paid"] += major
    elif kind in ("门诊", "急诊"):
        if diag is not None and not ("e10" <= fold(diag) <= "e14" or fold(diag) == "i10"):
            line = int(rounded(min(max(300 - own["clinic_sum"], 0), scope), 0))
        paid = rounded(max(scope - line, 0) * ({1: 70, 2: 60, 3: 50}.get(hospital.grade, 40) + 100 * points) / 100)
        if own["clinic_paid"] + paid > 1500:
            paid = 1500 - own["clinic_paid"]
            notes.append("门诊封顶")
        own["clinic_sum"] += scope
        own["clinic_paid"] += paid
    else:
        raise Rejected(1339)

    if "特困" in tags or tags[0] == "低保":
        aid = (scope - paid - major) * Decimal("0.9" if "特困" in person.tags else "0.7")
        aid = aid.quantize(Decimal("0.1"), ROUND_DOWN)
    due = total - paid - major - aid
    taken, shared = min(due, own["balance"]), ZERO
    own["balance"] -= taken
    due -= taken
    for _ in range(2):
        donors = [p for p in family.values() if p is not person and accounts[p.person_id]["balance"] > 100]
        if due > 0 and donors:
            donor = min(donors, key=lambda p: (-accounts[p.person_id]["balance"], p.birth or date.min, p.person_id))
            take = rounded(min(due, (accounts[donor.person_id]["balance"] - 100) / 2))
            accounts[donor.person_id]["balance"] -= take
            due, shared = due - take, shared + take

    out["step"] = "出单"
    if total >= 100000:
        raise Rejected(1264)
    if days:
        notes.append(f"日均{rounded(total / days, 6)}")
    if shared:
        notes.append(f"共济{shared}")
    out.update(zip(MONEY, map(rounded, [total, scope, paid, major, aid, taken, shared, due]), strict=True))
    out.update(person_id=person.person_id, hosp_code=hospital.hosp_code, days=days, deductible=line)
    out["note"] = "；".join(notes)


def settle_family(people, visits, *rules):
    family = {person.person_id: person for person in people}
    blank = {"stays": 0, "last_out": None, "last_diag": None, **dict.fromkeys(SUMS, ZERO)}
    accounts = {key: {"person_id": key, "balance": person.balance, **blank} for key, person in family.items()}
    for visit in sorted(visits, key=lambda visit: (visit.out_at or datetime.min, visit.visit_id)):
        out = {"visit_id": visit.visit_id, "in_at": visit.in_at, "out_at": visit.out_at, "diag_key": fold(visit.diag)}
        out.update(step="资格", numbered=0)
        draft = {key: dict(account) for key, account in accounts.items()}
        try:
            settle(visit, out, family, draft, *rules)
            accounts = draft
        except Rejected as error:
            out["errno"] = error.args[0]
        yield "visit", out
    for key, account in accounts.items():
        if family[key].category not in ("居民", "学生"):
            account["interest"] = rounded((account["balance"] + family[key].balance) / 2 * Decimal("0.015"))
        yield "person", account


parser = argparse.ArgumentParser()
parser.add_argument("--year", type=int)
first = datetime.combine(date(parser.parse_args().year, 1, 1), time())
spark = SparkSession.builder.enableHiveSupport().getOrCreate()
folded = F.udf(fold)

hospitals = {fold(row.hosp_code): row for row in spark.table("hospital").collect()}
catalog, bands = defaultdict(list), defaultdict(list)
for row in spark.table("catalog").collect():
    catalog[fold(row.item_code)].append(row)
for row in spark.table("band").orderBy("upto").collect():
    bands[row.category].append(row)

people = spark.table("insured").withColumn("home", F.expr("nvl(concat('f', family_id), concat('p', person_id))"))
fees = spark.table("fee").groupBy("visit_id").agg(F.collect_list(F.struct("*")).alias("fees"))
visits = (
    spark.table("visit")
    .where(F.coalesce("out_at", "in_at").between(first, first + timedelta(364)))
    .withColumn("card", folded("card_no"))
    .join(people.select(folded("card_no").alias("card"), "person_id", "home"), "card", "left")
    .join(fees, "visit_id", "left")
)
results = (
    people.rdd.keyBy(lambda row: row.home)
    .cogroup(visits.rdd.keyBy(lambda row: row.home), 1)
    .flatMap(lambda group: settle_family(*group[1], hospitals, catalog, bands))
    .cache()
)


def rows_of(kind, schema):
    return spark.createDataFrame(results.filter(lambda pair: pair[0] == kind).values(), schema)


def save(name, rows):
    rows.write.mode("overwrite").saveAsTable(name)


save("person_year", rows_of("person", PERSON))
rows_of("visit", VISIT).cache().createOrReplaceTempView("outcome")
save("settle_reject", spark.sql("SELECT visit_id, errno, step FROM outcome WHERE errno IS NOT NULL"))
# 回滚不会退还 @seq。%U 的一周从周日开始，第一个周日之前是第 0 周。
bills = spark.sql(f"""
    SELECT visit_id, person_id, hosp_code, days, deductible, note, {", ".join(MONEY)},
           concat(date_format(in_at, 'yy'), lpad((dayofyear(in_at) + 7 - dayofweek(in_at)) DIV 7, 2, '0'),
                  '-', lpad(seq, 4, '0')) AS bill_no
    FROM (SELECT *, sum(numbered) OVER (ORDER BY out_at, visit_id) AS seq FROM outcome) WHERE errno IS NULL""")
save("settle_bill", bills)
clearing = spark.sql("""
    WITH sums AS (
      SELECT b.hosp_code, count(*) AS bills, count(DISTINCT diag_key) AS diags,
             int(round(avg(b.days))) AS avg_days, sum(b.pool_pay + b.major_pay) AS claimed,
             round(100 * sum(b.in_scope) / sum(b.total), 1) AS scope_pct,
             sort_array(collect_list(if(b.cash > 0, struct(-b.cash, visit_id, bill_no), NULL))).bill_no AS ranked
      FROM settle_bill b JOIN outcome USING (visit_id) GROUP BY b.hosp_code),
    shared AS (
      SELECT *, round(if(claimed <= budget, claimed + (budget - claimed) * 0.4,
                         budget + least((claimed - budget) * 0.3, budget * 0.1)), 2) AS gross,
             int(round(nvl(gross, claimed) * 0.05)) AS deposit
      FROM sums JOIN hospital USING (hosp_code)),
    fined AS (
      SELECT *, gross - deposit - if(row_number() OVER (ORDER BY scope_pct, lower(hosp_code)) <= 2, 2000, 0) AS payable
      FROM shared)
    SELECT hosp_code, bills, diags, avg_days, claimed, scope_pct, payable, deposit,
           nullif(array_join(slice(ranked, 1, 3), ','), '') AS top_bills,
           concat(rpad(hosp_name, 6, '＊'), '应付', format_number(round(payable, 1), 1), '元') AS summary
    FROM fined""")
save("hosp_clear", clearing)
