from datetime import date
from decimal import Decimal

import pandas as pd


def expected(inputs, params):
    today = date.fromisoformat(params["batch_date"])
    groups = {g.group_id: g for g in inputs["sem_group"].itertuples() if not g.is_deleted}
    aliases = dict(inputs["sem_match_alias"].values)
    keywords = {tuple(r[:3]): r[3:] for r in inputs["sem_keyword"].values.tolist()}
    for u in inputs["sem_upload"].fillna({"bid": "", "state": ""}).sort_values("row_no").itertuples():
        word = " ".join(u.keyword.lower().split())
        if u.batch_date == today and u.group_id in groups and u.match_text in aliases and word:
            group = groups[u.group_id]
            row = keywords.setdefault(
                (u.group_id, word, aliases[u.match_text]), [group.default_bid_fen, "启用", today, today]
            )
            if u.bid:
                row[0] = max(int(Decimal(u.bid) * 100), group.floor_bid_fen)
            row[1], row[3] = u.state or row[1], today
    rows = [(*key, *row) for key, row in keywords.items()]
    return {
        "sem_keyword": pd.DataFrame(
            rows, columns=["group_id", "keyword", "match_type", "bid_fen", "state", "created_on", "updated_on"]
        )
    }
