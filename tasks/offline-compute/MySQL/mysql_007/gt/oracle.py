from collections import defaultdict
from datetime import datetime, timedelta

import pandas as pd

MINUTE = timedelta(minutes=1)


def expected(inputs, params):
    midnight = datetime.fromisoformat(params["run_date"])
    probes = inputs["mon_probe"].merge(inputs["mon_region"]).merge(inputs["mon_result"]).merge(inputs["mon_service"])
    probes.loc[probes.detail.isin(probes[probes.meaning == "inconclusive"].detail), "meaning"] = "inconclusive"
    probes.loc[probes.agent == "3.0", "latency_unit"] = "ms"
    views = defaultdict(dict)
    for p in probes[(probes.votes == 1) & (probes.meaning != "inconclusive")].sort_values("probed_at").itertuples():
        taken = p.probed_at.to_pydatetime() - p.clock_offset_min * MINUTE
        slow = pd.notna(p.slow_ms) and p.latency > p.slow_ms * (1000 if p.latency_unit == "us" else 1)
        first = taken.replace(second=0) + MINUTE * bool(taken.second)
        for n in range(10):
            views[p.service, first + n * MINUTE][p.region] = p.meaning == "failure" or slow
    windows = inputs["chg_window"]
    windows = windows[windows.revision == windows.groupby("change_id").revision.transform("max")]
    windows = list(windows[windows.state == "approved"].itertuples())
    placements = list(inputs["mon_placement"].itertuples())

    def under_maintenance(service, minute):
        return any(w.service == service and w.starts_at <= minute < w.ends_at for w in windows) or any(
            under_maintenance(p.runs_on, minute)
            for p in placements
            if p.service == service and p.valid_from <= minute and (pd.isna(p.valid_to) or minute < p.valid_to)
        )

    rows = []
    for service in inputs["mon_service"].service:
        outages = sorted(r for r in inputs["mon_outage"].values.tolist() if r[0] == service)
        for minute in (midnight + n * MINUTE for n in range(1440)):
            seen = list(views[service, minute].values())
            if sum(seen) >= 2 and sum(seen) > len(seen) / 2:
                if not outages or minute - outages[-1][2] >= 15 * MINUTE:
                    outages.append([service, minute, None, 0, 0])
                excused = under_maintenance(service, minute)
                outages[-1][2:] = minute + MINUTE, outages[-1][3] + 1, outages[-1][4] + (not excused)
        rows += outages
    return {
        "mon_outage": pd.DataFrame(
            rows, columns=["service", "started_at", "ended_at", "down_minutes", "billable_minutes"]
        )
    }
