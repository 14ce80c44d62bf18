"""Settles video by video, and then creator by creator."""

import json
from collections import Counter, defaultdict

import pandas as pd


def worth(plays, tiers):
    thousandths = 0
    for above, price in sorted(tiers, reverse=True):
        thousandths += max(plays - above, 0) * price
        plays = min(plays, above)
    return thousandths // 1000


def as_played(inputs):
    """Keeps the last count of each id and day, turns back swapped counts, and follows each video to its present id."""
    plays = inputs["dws.video_play_1d"].copy()
    swapped = plays["batch_no"].isin(plays.loc[plays["cheat_cnt"] > plays["play_cnt"], "batch_no"])
    plays.loc[swapped, ["play_cnt", "cheat_cnt"]] = plays.loc[swapped, ["cheat_cnt", "play_cnt"]].to_numpy()
    plays = plays.sort_values("batch_no").drop_duplicates(["video_id", "play_date"], keep="last")
    edits = inputs["ods.video_edit_log"].itertuples()
    links = [{e.video_id, json.loads(e.detail)["new_id"]} for e in edits if e.edit_type == "换源"]
    present = {}
    for video in inputs["dim.video"]["video_id"]:
        ids = {video}
        while more := [link for link in links if link & ids and link - ids]:
            ids = ids.union(*more)
        present |= dict.fromkeys(ids, video)
    return plays.assign(video_id=plays["video_id"].map(present))


def expected(inputs, params):
    month, ledger = params["month"], inputs["dws.creator_settlement_mi"]
    tiers, before, through, earned, clawed = defaultdict(list), Counter(), Counter(), Counter(), Counter()
    for tier in inputs["dim.incentive_tier"].itertuples():
        tiers[tier.category].append((tier.above_plays, tier.fen_per_1k))
    for row in as_played(inputs).itertuples():
        before[row.video_id] += (row.play_cnt - row.cheat_cnt) * (row.play_date[:7] < month)
        through[row.video_id] += (row.play_cnt - row.cheat_cnt) * (row.play_date[:7] <= month)
    for video in inputs["dim.video"].fillna({"removed_reason": ""}).itertuples():
        old, new = (worth(plays[video.video_id], tiers[video.category] or tiers["通用"]) for plays in (before, through))
        if video.removed_reason == "违规" and video.removed_date[:7] <= month:
            clawed[video.author_id] += old if video.removed_date[:7] == month else 0
            continue
        cuts = {int(partner): (new - old) * int(percent) // 100 for partner, percent in (video.partners or {}).items()}
        earned.update(cuts)
        earned[video.author_id] += new - old - sum(cuts.values())
    opening = {r.creator_id: r.closing_fen for r in ledger.sort_values("month").itertuples() if r.month < month}
    rows = []
    for creator in inputs["dim.creator"].fillna({"verified_time": "9999"}).itertuples():
        who = creator.creator_id
        due = opening.get(who, 0) + earned[who] - clawed[who]
        paid = due - due % 100 if due >= 10000 and creator.verified_time[:7] <= month else 0
        if earned[who] or clawed[who] or paid:
            rows.append((who, opening.get(who, 0), earned[who], clawed[who], paid, due - paid, month))
    columns = ["creator_id", "opening_fen", "earned_fen", "clawback_fen", "paid_fen", "closing_fen", "month"]
    settled = pd.DataFrame(rows, columns=columns)
    return {"dws.creator_settlement_mi": pd.concat([ledger[ledger["month"] != month], settled])}
