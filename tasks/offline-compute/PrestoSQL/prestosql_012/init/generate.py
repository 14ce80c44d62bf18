from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pandas as pd

AIRPORTS = [
    ("PEK", "中国", "Asia/Shanghai", {"国内": 90, "国际": 150}),
    ("PVG", "中国", "Asia/Shanghai", {"国际": 135}),
    ("SHA", "中国", "Asia/Shanghai", {"国内": 50}),
    ("CAN", "中国", "Asia/Shanghai", None),
    ("NRT", "日本", "Asia/Tokyo", {"国际": 75}),
    ("DEL", "印度", "Asia/Kolkata", {"国际": 180}),
    ("LAX", "美国", "America/Los_Angeles", {"国内": 70, "国际": 180}),
    ("HNL", "美国", "Pacific/Honolulu", None),
    ("AKL", "新西兰", "Pacific/Auckland", {"国际": 90}),
]
ZONES = {a[0]: ZoneInfo(a[2]) for a in AIRPORTS}
# Airports, and between them the minutes in the air; "-" is a change of airport by road.
ROUTES = [
    "CAN 190 PEK 720 LAX", "LAX 850 PVG - SHA 140 CAN", "SHA 130 PEK 195 CAN", "PEK 135 PVG 170 NRT 420 HNL",
    "AKL 520 HNL 330 LAX", "HNL 545 AKL 700 CAN 135 SHA", "DEL 350 PVG 690 LAX 350 HNL",
    "PEK 130 SHA 140 CAN", "PEK 200 NRT",
]  # fmt: skip


def generate(rng, params):
    def times(at, minutes, origin, destination):
        return at.astimezone(ZONES[origin]), (at + timedelta(minutes=minutes)).astimezone(ZONES[destination])

    def unclear(*moments):  # the clocks of Los Angeles repeat an hour that morning
        return any(f"{m:%m-%d %H}" == "11-03 01" for m in moments)

    bookings, changes = [], []
    for trip in range(180):
        route, segments = ROUTES[trip % 9].split(), []
        at = datetime(2024, 10, 31, tzinfo=UTC) + timedelta(minutes=5 * int(rng.integers(1500)))
        for leg, (origin, minutes, destination) in enumerate(zip(route[::2], route[1::2], route[2::2], strict=False)):
            if minutes == "-":
                at += timedelta(minutes=90)
                continue
            minutes, shifts = int(minutes), [0, -45, 70, 200]
            while any(unclear(*times(at + timedelta(minutes=s), minutes, origin, destination)) for s in shifts):
                at += timedelta(hours=1)
            up, down = times(at, minutes, origin, destination)
            flight = f"HX{1000 + trip * 4 + leg}"
            segments.append(
                {
                    "flight_no": flight,
                    "flight_date": up.date(),
                    "origin": origin,
                    "destination": destination,
                    "departs": f"{up:%H:%M}",
                    "arrives": f"{down:%H:%M}",
                }
            )
            for k in range([0, 1, 0, 2, 3][(trip + leg) % 5]):
                new_up, new_down = times(
                    at + timedelta(minutes=shifts[1 + (trip // 5 + k) % 3]), minutes, origin, destination
                )
                published = datetime(2024, 10, 10 + k, 9)
                if k == 2:
                    changes.append((flight, up.date(), published, "撤销", None, None))
                elif new_up.date() >= up.date():
                    departs = f"{new_up:%H:%M}" + "+1" * (new_up.date() > up.date())
                    changes.append((flight, up.date(), published, "改时", departs, f"{new_down:%H:%M}"))
            if trip % 7 == 0:
                changes.append(
                    (
                        flight,
                        up.date() + timedelta(days=14),
                        datetime(2024, 10, 20),
                        "改时",
                        f"{up:%H}:01",
                        f"{down:%H}:01",
                    )
                )
            at += timedelta(minutes=minutes + int(rng.choice([60, 75, 90, 120, 150, 180, 320])))
        for party in range(1 + trip % 2):
            bookings.append((len(bookings) + 1, "已退票" if party and trip % 5 == 0 else "已出票", segments))
    return {
        "ods.booking": pd.DataFrame(bookings, columns=["booking_id", "status", "segments"]),
        "ods.schedule_change": pd.DataFrame(
            changes, columns=["flight_no", "flight_date", "published_at", "kind", "departs", "arrives"]
        ),
        "dim.airport": pd.DataFrame(AIRPORTS, columns=["airport", "country", "time_zone", "min_connection"]),
        "dim.airline": pd.DataFrame({"code": ["HX"], "name": ["环翔航空"]}),
    }
