from collections import Counter, defaultdict
from datetime import datetime
from zoneinfo import ZoneInfo

import pandas as pd


def quarter(text, zone):
    """Quarter hours since the epoch."""
    if text.isdigit():
        return int(text[:10]) // 900  # seconds, with or without milliseconds
    at = datetime.fromisoformat(text)
    return int((at if at.tzinfo else at.replace(tzinfo=ZoneInfo(zone))).timestamp()) // 900


def on_call(inputs, rotation, horizon):
    """Paint the shifts, then the overrides from the oldest to the newest."""
    shifts, log = (
        t[t["rotation_id"] == rotation.rotation_id] for t in (inputs["ods.oncall_shift"], inputs["ods.oncall_override"])
    )
    zone, who = rotation.time_zone, {}
    for shift in shifts.sort_values("starts_local").itertuples():
        who.update(dict.fromkeys(range(quarter(str(shift.starts_local), zone), horizon), shift.person))
    latest = {o.override_id: o for o in log.sort_values("revision").itertuples()}
    for key in log[log["revision"] == 1].sort_values("saved_at")["override_id"]:
        if (o := latest[key]).state != "cancelled":
            who.update(dict.fromkeys(range(quarter(o.starts, zone), quarter(o.ends, zone)), o.person))
    return who


def expected(inputs, params):
    ids = {name.lower(): e.engineer_id for e in inputs["dim.engineer"].itertuples() for name in e.known_as}
    offices = {o.office: o for o in inputs["dim.office"].itertuples()}
    moves = defaultdict(list)
    for a in inputs["dim.office_assignment"].itertuples():
        moves[a.engineer_id].append((quarter(str(a.from_utc), "UTC"), a.office))
    holidays = {
        (office, day.date())
        for c in inputs["dim.office_calendar"].itertuples()
        if c.kind == "public holiday"
        for office in c.offices
        for day in pd.date_range(c.first_day, c.first_day if pd.isna(c.last_day) else c.last_day)
    }
    rates = defaultdict(list)
    for rotation in inputs["dim.rotation"].itertuples():
        for q, person in on_call(inputs, rotation, quarter(params["month"] + "-01", "UTC") + 33 * 96).items():
            if rotation.hourly_cents and person.lower() in ids:
                rates[ids[person.lower()], q].append(rotation.hourly_cents)
    totals, unbroken = defaultdict(Counter), Counter()
    for (engineer, q), cards in sorted(rates.items()):
        unbroken[engineer, q + 1] = unbroken[engineer, q] + 1
        factor = 2 if unbroken[engineer, q] >= 72 * 4 else 1
        office = offices[max(m for m in moves[engineer] if m[0] <= q)[1]]
        at = datetime.fromtimestamp(q * 900, ZoneInfo(office.time_zone))
        rest = at.isoweekday() in office.weekend or (office.office, at.date()) in holidays
        working = any(span[:5] <= f"{at:%H:%M}" < span[6:] for span in office.working_hours.split(","))
        if f"{at:%Y-%m}" == params["month"] and (rest or not working):
            kind = "rest" if rest else "night"
            totals[engineer].update({kind: 15, "pay": factor * max(card[kind] for card in cards)})
    rows = [(e, t["night"], t["rest"], t["pay"] // 4) for e, t in totals.items()]
    return {"ads.oncall_pay": pd.DataFrame(rows, columns=["engineer_id", "night_minutes", "rest_minutes", "pay_cents"])}
