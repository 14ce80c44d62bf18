from datetime import datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pandas as pd


def expected(inputs, params):
    airports = {a.airport: a for a in inputs["dim.airport"].itertuples()}
    notices = {
        (n.flight_no, n.flight_date): n for n in inputs["ods.schedule_change"].sort_values("published_at").itertuples()
    }

    def minute(day, clock, airport):
        return int(datetime.combine(day, time.fromisoformat(clock), ZoneInfo(airport.time_zone)).timestamp()) // 60

    def flown(segment):
        day, departs, arrives = segment["flight_date"], segment["departs"], segment["arrives"]
        notice = notices.get((segment["flight_no"], day))
        if notice and notice.kind != "撤销":
            departs, arrives = notice.departs, notice.arrives
        a, b = airports[segment["origin"]], airports[segment["destination"]]
        up = minute(day + timedelta(days=int(departs[5:] or 0)), departs[:5], a)
        (down,) = [m for d in range(-2, 4) if 0 < (m := minute(day + timedelta(days=d), arrives, b)) - up < 1200]
        return {"up": up, "down": down, "from": a, "to": b, "domestic": a.country == b.country}

    rows = []
    for booking in inputs["ods.booking"].itertuples():
        if booking.status != "已出票" or len(booking.segments) < 2:
            continue
        legs, layovers, short = [flown(s) for s in booking.segments], [], None
        for before, after in pairwise(legs):
            here = before["to"]
            own = here.min_connection if isinstance(here.min_connection, dict) else {}
            least = own.get("国内", 60) if before["domestic"] and after["domestic"] else own.get("国际", 120)
            layovers.append(after["up"] - before["down"])
            if layovers[-1] < (least if here.airport == after["from"].airport else 240):
                short = short or here.airport
        rows.append((booking.booking_id, legs[-1]["down"] - legs[0]["up"], layovers, short))
    columns = ["booking_id", "total_minutes", "layover_minutes", "first_short_airport"]
    return {"ads.connection_check": pd.DataFrame(rows, columns=columns)}
