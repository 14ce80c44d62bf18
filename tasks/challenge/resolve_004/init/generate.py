"""Simulates four weeks of listening at home, at work and on trips."""

import random
from bisect import bisect
from datetime import UTC, datetime
from itertools import accumulate

import pandas as pd

DAYS, DAY = 28, 86400
START = int(datetime(2024, 9, 2, tzinfo=UTC).timestamp())
GENRES = ("crime", "fantasy", "history", "romance", "science", "business", "biography", "horror")
SPEEDS = (1.0, 1.0, 1.0, 1.0, 1.25, 1.25, 1.5, 1.75)
HEADSETS = ("AirPods", "AirPods", "AirPods", "Galaxy Buds", "Bose QC", "Sony WH", "wired", "wired")
COMPUTERS = ("Windows/Chrome", "Windows/Chrome", "Windows/Edge", "macOS/Safari", "macOS/Chrome", "Linux/Firefox")
MACHINES = ("phone", "laptop", "desk", "tablet")


class Hardware:
    """A machine keeps its clock's error when its browser loses a cookie."""

    def __init__(self, r, client, platform, cookie_days=None):
        self.client, self.platform = client, platform
        self.offset, self.drift = (r.gauss(0, 4), r.gauss(0, 0.08)) if cookie_days and r.random() < 0.92 else (0, 0)
        self.resets, t = [], 0
        while cookie_days and (t := t + r.expovariate(1 / cookie_days)) < DAYS:
            self.resets.append(t * DAY)
        self.ids = [f"{r.getrandbits(48):012x}" for _ in range(len(self.resets) + 1)]


class Country:
    def __init__(self, seed):
        r = self.r = random.Random(seed)
        kinds = ("broadband", "mobile", "business", "hotel")
        self.block = {kind: f"10.{n}" for kind, n in zip(kinds, r.sample(range(256), 4), strict=True)}
        self.v6 = f"fd{r.randrange(256):02x}:{r.randrange(4096, 65536):x}"
        self.titles = [(n, r.choice(GENRES), r.randrange(5, 14) * 3600) for n in r.sample(range(1000, 9999), 30)]
        self.offices = [self.address("business") for _ in range(r.randint(7, 8))]
        self.hotels = [self.address("hotel") for _ in range(25)]
        self.carrier = [self.address("mobile") for _ in range(20)]
        # Each provider hands the addresses of its pool to one household after another.
        self.leases = [r.sample(range(256 * 3), 256 * 3) for _ in range(12)]
        self.plays, self.devices, self.sign_ins = [], {}, []

    def address(self, kind):
        return f"{self.block[kind]}.{self.r.randrange(256)}.{self.r.randrange(1, 255)}"

    def home_address(self, home, day):
        if home % 3 == 0:
            host = ":".join(f"{self.r.getrandbits(16):x}" for _ in range(4))
            return f"{self.v6}:{self.leases[0][home] * 83 + 17:x}:{self.r.randrange(4):x}:{host}"
        number = self.leases[(day + home) // 7 % len(self.leases)][home]
        return f"{self.block['broadband']}.{number // 128}.{number % 128 + 1}"

    def person(self, family_taste):
        r = self.r
        taste = {genre: r.gammavariate(0.4, 1) + shared for genre, shared in zip(GENRES, family_taste, strict=True)}
        trip = r.randrange(DAYS - 3)
        return {
            "id": None,
            "phone": Hardware(r, "phone app", r.choice(["iOS", "Android"])),
            "laptop": Hardware(r, "browser", r.choice(COMPUTERS), r.uniform(1.5, 6)),
            "desk": Hardware(r, "browser", r.choice(COMPUTERS[:3]), r.uniform(1.5, 6)),
            "tablet": Hardware(r, "tablet app", r.choice(["iOS", "Android"])) if r.random() < 0.4 else None,
            "office": r.choice(self.offices),
            "office_days": r.sample(range(5), r.choice([0, 2, 3, 3, 4])),
            "trip": range(trip, trip + r.choice([0, 0, 3, 4, 5])),
            "hotel": r.choice(self.hotels),
            "speed": r.choice(SPEEDS),
            "headset": r.choice(HEADSETS),
            "hour": r.choice([6.5, 7.5, 18.5, 20, 21.5, 22.5]),
            "taste": list(accumulate(taste[genre] / (n + 4) for n, (_, genre, _) in enumerate(self.titles))),
            "appetite": r.uniform(0.2, 0.5),
        }

    def listen(self, p, home, mates):
        r, book, position, free = self.r, None, 0, 0
        for day in range(DAYS):
            away = day in p["trip"]
            working = not away and (day % 7 in p["office_days"]) and r.random() < 0.9
            hours = [r.uniform(9, 16.5), r.uniform(9, 16.5), r.gauss(p["hour"], 1), r.uniform(6, 23)]
            for hour in sorted(hour for hour in hours if r.random() < p["appetite"]):
                if (t := day * DAY + hour * 3600) < free or not 0 < hour < 24:
                    continue
                at_work = working and 9 <= hour < 17
                machines = (
                    [p["phone"], p["desk"]] if at_work else [p["phone"], p["laptop"], None if away else p["tablet"]]
                )
                machine = r.choices(machines, [35, 65] if at_work else [35, 45, 20])[0] or p["laptop"]
                if mates and not (away or at_work) and machine is not p["phone"] and r.random() < 0.03:
                    machine = r.choice([m["tablet"] for m in mates if m["tablet"]] or [machine])
                ip = p["hotel"] if away else p["office"] if at_work else self.home_address(home, day)
                if machine is p["phone"] and r.random() < 0.4:
                    ip = r.choice(self.carrier)
                if book is None or position > book[2] - 300 or r.random() < 0.35:
                    book, position = r.choices(self.titles, cum_weights=p["taste"])[0], 0
                # Nothing is synchronised, so a listener finds the place again by hand. Some listening is offline.
                start = max(0, position - r.randrange(90))
                if position and r.random() < 0.85:
                    start = min(book[2] - 200, position + r.randrange(120, 9000))
                speed = p["speed"] if r.random() < (0.85 if machine is p["phone"] else 0.2) else 1.0
                position = min(book[2], start + int(r.uniform(900, 4000) * speed))
                free = t + (position - start) / speed
                device = machine.ids[bisect(machine.resets, t)]
                self.devices[device] = machine
                clock = t + machine.offset + machine.drift * t / DAY - abs(r.gauss(0, 0.02))
                output = (
                    p["headset"] if r.random() < (0.5 if at_work else 0.1) else r.choice(["speaker"] * 9 + ["wired"])
                )
                received, sent = int((START + t) * 1000), int((START + clock) * 1000)
                self.plays.append((device, received, sent, ip, book[0], start, position, speed, output))
                if machine.client == "browser" and r.random() < 0.012:
                    who = r.choice(mates) if mates and not at_work and r.random() < 0.4 else p
                    if who["id"]:
                        self.sign_ins.append((device, who["id"], received))


def generate(rng, params):
    country = Country(int(rng.integers(2**62)))
    r, people = country.r, []
    numbers = r.sample(range(100000, 999999), 1500)
    for home in range(r.randint(115, 135)):
        taste = [r.gammavariate(0.3, 1) for _ in GENRES]
        members = [country.person(taste) for _ in range(r.choice([1, 2, 3, 3, 4, 4, 5]))]
        for p in members:
            p["id"] = numbers.pop() if r.random() < 0.85 else None
        for p in members:
            country.listen(p, home, [mate for mate in members if mate is not p])
        people += members
    users = {p["id"]: p["phone"].ids[0] for p in people if p["id"] and p["phone"].ids[0] in country.devices}
    owner = {p[name]: p["id"] if p["id"] in users else None for p in people for name in MACHINES}
    devices, registered = sorted(country.devices.items()), set(users.values())
    owners = pd.DataFrame([(d, owner[m]) for d, m in devices if d not in registered], columns=["device_id", "user_id"])
    owners = owners.astype({"user_id": "Int64"})
    columns = ["device_id", "received_at", "client_epoch_ms", "ip", "title_id", "from_second", "to_second", "speed"]
    plays = pd.DataFrame(country.plays, columns=[*columns, "audio_output"]).sort_values("received_at")
    sign_ins = pd.DataFrame(country.sign_ins, columns=["device_id", "user_id", "signed_in_at"])
    sign_ins = sign_ins[sign_ins.user_id.isin(users)].sort_values("signed_in_at")
    networks = [(f"{block}.0.0/16", kind) for kind, block in country.block.items()]
    return {
        "users": pd.DataFrame(sorted(users.items()), columns=["user_id", "phone_id"]),
        "devices": pd.DataFrame(
            [(d, m.client, m.platform) for d, m in devices], columns=["device_id", "client", "platform"]
        ),
        "plays": plays.assign(received_at=pd.to_datetime(plays.received_at, unit="ms")),
        "titles": pd.DataFrame(sorted(country.titles), columns=["title_id", "genre", "length_seconds"]),
        "sign_ins": sign_ins.assign(signed_in_at=pd.to_datetime(sign_ins.signed_in_at, unit="ms")),
        "networks": pd.DataFrame([*networks, (f"{country.v6}::/32", "broadband")], columns=["cidr", "kind"]),
        "panel": owners.sample(400, random_state=rng),
        "owners": owners,
    }
