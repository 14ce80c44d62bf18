"""不读快照：从事故前的值出发，跳过坏批次，逐条重新入账。"""

import hashlib

import pyarrow as pa

TIERS = ["普通", "银卡", "金卡", "钻石"]
FIRST_NEW_MEMBER = 90_000_000


def before_the_accident(member_id):
    """与 `init/generate.py` 里的相同。"""
    n = int(hashlib.sha256(f"积分{member_id}".encode()).hexdigest(), 16)
    return {"mobile": f"139{n % 10**8:08}", "tier": TIERS[n // 10**8 % 4], "balance": 50 + n // 10**9 % 9000}


def expected(inputs, params):
    bad, journal, log = int(params["batch"]), inputs["ods.point_journal"], inputs["ods.load_log"]
    table = {row.pop("member_id"): row for row in pa.Table.from_pandas(inputs["dws.member_points"]).to_pylist()}
    for member, row in table.items():
        row["balance"] = before_the_accident(member)["balance"] if member < FIRST_NEW_MEMBER else 0
    for line in journal[journal["batch_id"] == bad].itertuples():
        if line.kind == "销户":
            table[line.member_id] = before_the_accident(line.member_id)
        elif line.kind == "降级" and table.get(line.member_id, {}).get("tier") == "普通":
            table[line.member_id]["tier"] = before_the_accident(line.member_id)["tier"]

    batches = log[log["status"] == "成功"].sort_values("finished_at")["batch_id"].tolist()
    place = batches.index(bad)
    posted = set(journal[journal["batch_id"].isin(batches[:place])]["txn_id"])
    for batch in batches[place + 1 :]:
        for line in journal[journal["batch_id"] == batch].sort_values("line_no").itertuples():
            if line.txn_id not in posted and line.member_id in table:
                if line.kind == "销户":
                    del table[line.member_id]
                elif line.kind == "清零":
                    table[line.member_id]["balance"] = 0
                else:
                    table[line.member_id]["balance"] += int(line.points) * {"获取": 1, "兑换": -1}[line.kind]
            posted.add(line.txn_id)
    return {"dws.member_points": pa.Table.from_pylist([{"member_id": int(m), **row} for m, row in table.items()])}
