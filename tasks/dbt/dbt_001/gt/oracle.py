from collections import Counter, defaultdict
from datetime import timedelta

import pandas as pd


def latest(frame, key, order):
    return frame.sort_values(order).drop_duplicates(key, keep="last")


def room_revenue(inputs, hotel):
    rates = inputs["finance.fx_rates"].query("currency == @hotel.currency").sort_values("rate_date")
    revenue = Counter()
    for row in latest(inputs["pms.folio_postings"], "posting_id", "revision").itertuples():
        if (
            row.property_id == hotel.property_id
            and not row.is_void
            and row.charge_code in ("ROOM", "UPGRADE", "REBATE")
        ):
            day = (row.posted_at + timedelta(hours=hotel.utc_offset_hours - hotel.audit_hour)).date()
            rate = 1 if hotel.currency == "EUR" else rates.eur_per_unit[rates.rate_date <= day].iloc[-1]
            revenue[day] += row.amount_minor * float(rate) / (1 if hotel.currency == "ISK" else 100)
    return revenue


def expected(inputs, params):
    start = pd.Timestamp(params["month"])
    nights = pd.date_range(start, periods=start.days_in_month).date
    slept_in, blocked = defaultdict(set), defaultdict(set)
    for stay in latest(inputs["pms.reservation_events"], "reservation_id", "version").itertuples():
        if stay.op != "D" and stay.status in ("IN_HOUSE", "CHECKED_OUT") and stay.rate_code not in ("COMP", "HOUSE"):
            for n in range((stay.departure - stay.arrival).days):
                slept_in[stay.arrival + timedelta(n)].add(stay.room_id)
    for block in inputs["pms.room_blocks"].query("reason_code != 'OOS'").itertuples():
        for night in nights:
            if block.first_night <= night <= (block.last_night or night):
                blocked[night].add(block.room_id)
    rows = []
    for hotel in inputs["pms.properties"].query("not is_training").itertuples():
        rooms = list(inputs["pms.rooms"].query("property_id == @hotel.property_id and room_type != 'PM'").itertuples())
        revenue, eur_so_far, rooms_so_far = room_revenue(inputs, hotel), 0, 0
        for night in nights:
            existing = {
                r.room_id for r in rooms if r.opened_on <= night and not (r.retired_on and r.retired_on <= night)
            }
            available, sold = len(existing - blocked[night]), len({r.room_id for r in rooms} & slept_in[night])
            eur = float(revenue[night])
            eur_so_far, rooms_so_far = eur_so_far + eur, rooms_so_far + available
            rows.append(
                {
                    "property_id": hotel.property_id,
                    "night": night,
                    "rooms_available": available,
                    "rooms_sold": sold,
                    "room_revenue_eur": round(eur, 2),
                    "occupancy_pct": round(100 * sold / available, 1),
                    "adr_eur": round(eur / sold, 2) if sold else None,
                    "revpar_to_date_eur": round(eur_so_far / rooms_so_far, 2),
                }
            )
    return {"mart_property_daily": pd.DataFrame(rows)}
