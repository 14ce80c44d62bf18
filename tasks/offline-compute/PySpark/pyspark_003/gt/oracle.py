from datetime import timedelta
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pandas as pd

HOUR = timedelta(hours=1)


def campaign_of(properties):
    tags = dict(parse_qsl(urlsplit(properties.get("link", "")).query)) | properties
    return tags.get("utm_campaign", "").strip().lower() or None


def sessions_of(events):
    sessions = []
    for event in events:
        current = sessions[-1] if sessions else None
        if (
            current
            and event.at <= current[-1].at + HOUR / 2
            and event.at < current[0].at + 4 * HOUR
            and current[-1].name != "logout"
            and event.campaign in (None, current[0].campaign)
        ):
            current.append(event)
        elif event.name != "heartbeat":
            sessions.append([event])
    return sessions


def real_events(inputs):
    raw, testers = inputs["ods.app_event"].sort_values("received_at"), inputs["dim.test_device"].device_id
    for row in list(raw.itertuples())[::-1]:
        if earlier := dict(row.properties).get("previous_device_id"):
            raw = raw.assign(device_id=raw.device_id.replace(row.device_id, earlier))
            testers = testers.replace(row.device_id, earlier)
    raw = raw.assign(seq=[dict(p)["seq"] for p in raw.properties], made=[c["device_time"] for c in raw.clock])
    return raw[~raw.device_id.isin(testers)].drop_duplicates(["device_id", "seq", "made"])


def expected(inputs, params):
    rows, credits = [], []
    for device, group in real_events(inputs).groupby("device_id"):
        events = [
            SimpleNamespace(
                id=row.event_id,
                at=row.received_at - (row.clock["sent_at"] - row.clock["device_time"]),
                name=row.event_name,
                user=None if pd.isna(row.user_id) else int(row.user_id),
                campaign=campaign_of(dict(row.properties)),
            )
            for row in group.itertuples()
        ]
        remembered = source = None
        for number, session in enumerate(sessions_of(sorted(events, key=lambda e: (e.at, e.id))), 1):
            first, last = session[0], session[-1]
            user = next((e.user for e in session if e.user), remembered)
            for event in session:
                remembered = None if event.name == "logout" else event.user or remembered
            source = first if first.campaign else source
            views = sum(e.name == "screen_view" for e in session)
            rows.append((device, number, first.at, last.at, views, first.campaign, user))
            credited = source.campaign if source and first.at - source.at <= 24 * HOUR else "(direct)"
            credits.append((credited, user, views >= 2 or last.at - first.at >= HOUR / 6))
    columns = ["device_id", "session_no", "started_at", "ended_at", "screen_views", "campaign", "user_id"]
    return {
        "dwd.app_session": pd.DataFrame(rows, columns=columns).astype({"user_id": "Int64"}),
        "dws.campaign_sessions": pd.DataFrame(credits, columns=["campaign", "user", "engaged"])
        .groupby("campaign", as_index=False)
        .agg(sessions=("engaged", "size"), users=("user", "nunique"), engaged_sessions=("engaged", "sum")),
    }
