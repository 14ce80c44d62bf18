import numpy as np
import pandas as pd


def expected(inputs, params):
    """Minute by minute."""
    cutoff, events = pd.Timestamp(params["cutoff"]), inputs["ods_ticket_event"]
    events = events[events.happened_at < cutoff].merge(inputs["dim_status"]).merge(inputs["dim_priority"])
    minutes = pd.date_range(events.happened_at.min(), cutoff, freq="min", inclusive="left")
    is_open = {}
    for desk, zone in inputs["dim_desk"].itertuples(index=False):
        local = minutes.tz_localize("UTC").tz_convert(zone).tz_localize(None)
        of_day, weekday, working = local.hour * 60 + local.minute, local.day_of_week + 1, np.zeros(len(minutes), bool)
        for shift in inputs["dim_desk_hours"].query("desk == @desk").itertuples():
            opens, closes = (time.hour * 60 + time.minute for time in (shift.opens, shift.closes))
            working |= (weekday == shift.iso_weekday) & (of_day >= opens) & (of_day < closes)
        holidays = pd.to_datetime(inputs["dim_desk_holiday"].query("desk == @desk").holiday)
        is_open[desk] = working & ~local.normalize().isin(holidays)
    rows = []
    for ticket, history in events.sort_values("seq").groupby("ticket_id"):
        running = np.zeros(len(minutes), bool)
        for event in history.itertuples():
            start = minutes.get_loc(event.happened_at)
            running[start:] = is_open[event.desk][start:] & (event.waiting_on == "us")
        counted, target = minutes[running], event.target_minutes
        rows.append(
            (
                ticket,
                len(counted),
                target,
                counted[target - 1] + pd.Timedelta(minutes=1) if len(counted) > target else None,
            )
        )
    return {"ticket_clock": pd.DataFrame(rows, columns=["ticket_id", "used_minutes", "target_minutes", "breached_at"])}
