from datetime import datetime, timedelta
from urllib.parse import quote

import pandas as pd

CAMPAIGNS = ["spring_sale", "Spring_Sale ", "winback", "podcast", "PODCAST", "referral", " "]
NAMES = ["screen_view"] * 9 + ["tap"] * 5 + ["heartbeat"] * 5 + ["logout"]
RELEASES = [
    ("5.1.0", "2024-01-09", "Dark mode. Events carry seq, a running number."),
    ("5.1.4", "2024-02-01", "Fixes a crash on tablets."),
    ("5.2.0", "2024-03-04", "New offline queue: the upload envelope is built afresh for each attempt."),
    ("5.3.0", "2024-03-20", "Links are passed on as opened, no longer parsed on the device."),
]
# Each step is (minutes since the last, event name, campaign, user).
JOURNEYS = [
    [(0, "screen_view", None, 1)] + [(25, "tap", None, None)] * 22,
    [(0, "screen_view", None, None)] + [(30, "heartbeat", None, None)] * 9 + [(5, "tap", None, None)],
    [(0, "tap", None, 1), (40, "heartbeat", None, None), (5, "screen_view", None, None), (10, "tap", None, None)],
    [(0, "tap", None, 1), (2, "logout", None, 1), (1, "heartbeat", None, None), (1, "screen_view", None, None)],
    [
        (0, "tap", None, 1),
        (2, "tap", None, 2),
        (90, "tap", None, None),
        (2, "logout", None, None),
        (3, "tap", None, None),
    ],
    [(0, "tap", "winback", None), (2, "tap", None, None), (2, "tap", "WinBack", None), (2, "tap", "podcast", None)],
    [(0, "tap", "referral", None), (720, "tap", None, None), (720, "tap", None, None), (60, "tap", None, None)],
]
BROWSING = [
    (gap, "screen_view", {2: "Black Friday"}.get(step), {1: 1}.get(step))
    for step, gap in enumerate([0, 3, 50, 4, 6, 0, 8, 5, 900, 9, 4, 7, 200, 3])
]
# The steps of BROWSING before which a device gets a new id, or has the app installed again.
NEW_IDS = {50: (4, 10), 55: (7,), 62: (4,)}
REINSTALLS = {58: 8, 65: 8}


def generate(rng, params):
    events = []

    def retry(event, device_id, minutes):
        """From 5.2.0 each attempt has a new event id, and the id that the device has by then."""
        _, _, name, user, clock, received, properties = event
        later = timedelta(minutes=minutes)
        resent = clock | {"sent_at": clock["sent_at"] + later}
        events.append((100000 + len(events), device_id, name, user, resent, received + later, properties))

    def wander():
        for _ in range(int(4 + 70 * rng.random() ** 3)):
            gap = int(
                rng.choice([0, 1, 2, 5, 12, 29, 31, 200, 1100], p=[0.04, 0.3, 0.25, 0.15, 0.1, 0.04, 0.04, 0.05, 0.03])
            )
            campaign = str(rng.choice(CAMPAIGNS)) if rng.random() < 0.09 else None
            yield gap, str(rng.choice(NAMES)), campaign, int(rng.choice([1, 1, 1, 2])) if rng.random() < 0.15 else None

    for device in range(75):
        at = datetime(2024, 4, 8) + timedelta(seconds=int(rng.integers(86400)))
        skew = timedelta(seconds=int(rng.choice([0, 0, 7, -95, 3600, -28800])))
        version = RELEASES[0 if device < 2 else device % 4][0]
        device_id, seq = f"dev-{device:03}", 0 if device % 5 in (0, 3) else 40
        journey = JOURNEYS[device % 7] if device < 14 else BROWSING if device in NEW_IDS | REINSTALLS else wander()
        for step, (gap, name, campaign, user) in enumerate(journey):
            at += timedelta(minutes=gap)
            seq = 1 if step == REINSTALLS.get(device) else seq + 1
            if step == 12:  # the device set its clock
                skew = timedelta(0)
            received = at + timedelta(seconds=int(rng.choice([1, 4, 60, 5400])))
            clock = {"device_time": at + skew, "sent_at": received + skew}
            properties = {"app_version": version, "seq": str(seq)}
            if step in NEW_IDS.get(device, ()):
                properties["previous_device_id"], device_id = device_id, f"dev-{device + 10 * step:03}"
                retry(events[-1], device_id, 120)
            if campaign and version == "5.3.0":
                query = f"utm_source=ad&utm_campaign={quote(campaign.strip())}&ref=7"
                properties["link"] = f"https://example.com/open?{query}"
            elif campaign:
                properties["utm_campaign"] = campaign
            event = (100000 + len(events), device_id, name, user and 500 + device % 60 + 100 * user, clock)
            events.append((*event, received, properties))
            if version in ("5.2.0", "5.3.0") and step % 5 == 2:
                retry(events[-1], device_id, int(rng.integers(1, 90)))
            elif len(events) % 15 == 0:
                events.append((*event, received + timedelta(minutes=45), properties))

    return {
        "ods.app_event": pd.DataFrame(
            events, columns=["event_id", "device_id", "event_name", "user_id", "clock", "received_at", "properties"]
        ),
        "dim.test_device": pd.DataFrame(
            {"device_id": ["dev-020", "dev-041", "dev-041", "dev-102"], "added_by": ["qa", "qa", "ios", "qa"]}
        ),
        "dim.app_release": pd.DataFrame(RELEASES, columns=["version", "released_on", "notes"]),
    }
