from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 3, 4)
HOUR = 3600
CITIES = [
    ("GB", 51.51, -0.13),
    ("DE", 50.11, 8.68),
    ("US", 40.71, -74.01),
    ("US", 37.77, -122.42),
    ("SG", 1.35, 103.82),
    ("BR", -23.55, -46.63),
]
# Networks 0 to 5 are the cities' own. The rest have a history: the hour, the kind and the city.
HISTORIES = {
    10: [(0, "vpn", 4)],
    11: [(0, "hosting", 2)],
    12: [(0, "residential", 0), (10, "residential", 5)],
    13: [(0, "mobile", 4), (8, "withdrawn", 4)],
    14: [(0, "vpn", 3), (12, "business", 3)],
    15: [(9, "mobile", 5)],
}


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    logins, updates = [], []

    def stamped(column, second, **values):
        return {**values, column: START + timedelta(seconds=second), "arrives": second + int(rng.integers(0, 280))}

    def sign_in(user, network, device, second, succeeded=True):
        email = f"user{user:02d}@example.com"
        who = {"login_id": len(logins) + 1, "email": email.title() if len(logins) % 7 == 0 else email}
        address = f"10.4.{network}.{rng.integers(1, 255)}"
        if second > 4 * HOUR and rng.random() < 0.4:  # Through a dual-stack listener.
            address = f"::ffff:{address}"
        logins.append(stamped("signed_at", second, **who, ip_address=address, device_id=device, succeeded=succeeded))

    def update(network, kind, city, second):
        place = dict(zip(("country", "latitude", "longitude"), CITIES[city], strict=True))
        place["feed_version"] = 3 if second < 5 * HOUR else 4
        if place["feed_version"] == 4:  # It gives a point longitude first, and the loader reads by position.
            place["latitude"], place["longitude"] = place["longitude"], place["latitude"]
        accuracy = None if network in (1, 4) else int(rng.integers(45, 90))
        row = {"network": f"10.4.{network}.0/24", "network_kind": kind, **place, "accuracy_km": accuracy}
        updates.append(stamped("updated_at", second, **row))

    homes = {n: [(0, "residential", n), (5 + n, "residential", n)][: 1 + (n != 1)] for n in range(6)}
    unused = {n: [(0, "business", n % 6), (1 + n % 20, "business", n % 6)] for n in range(20, 140)}
    for network, history in (homes | HISTORIES | unused).items():
        for hour, kind, city in history:
            update(network, kind, city, hour * HOUR)
    # An update is overtaken by the next one for its network, and someone signs in between the two.
    for k, (kind, city) in enumerate([("vpn", 4), ("residential", 5), ("residential", 0)]):
        second = (11 + 2 * k) * HOUR + int(rng.integers(0, HOUR))
        update(17 + k, "residential", 4, 2 * HOUR)
        update(17 + k, kind, city, second)
        update(17 + k, "business", city, second + 200)
        updates[-2]["arrives"], updates[-1]["arrives"] = second + 260, second + 210
        sign_in(48 + k, 0, f"laptop-{48 + k}", second - 900)
        sign_in(48 + k, 17 + k, f"phone-{48 + k}", second + int(rng.integers(20, 180)))
    for user in range(48):
        home, own = user % 6, f"laptop-{user}"
        away = (home + 1 + user // 6 % 5) % 6
        second = int(rng.integers(60, HOUR))
        for visit in range(5):
            sign_in(user, home, own, second)
            match (user + visit * 3) % 8:
                case 0:  # An attacker and the owner take turns, with one pause of an hour or just over.
                    for k in range(6):
                        second += HOUR + user // 8 % 2 if k == 4 else int(rng.integers(600, 1500))
                        sign_in(
                            user, home if k % 2 else away, own if k % 2 else [f"bot-{k}", "unknown"][k // 4], second
                        )
                        if visit == 3 and k == 2:  # Delivered twice.
                            logins.append({**logins[-1], "arrives": second + 285})
                case 1:
                    sign_in(user, 10 + user % 2, f"phone-{user}", second := second + 200)
                    sign_in(user, away, "bot-9", second := second + 400)
                case 2:
                    sign_in(user, away, "bot-8", second := second + 300, succeeded=False)
                case 3:
                    sign_in(user, away, own, second := second + 500)
                case 4:
                    device = [None, "unknown"][user // 8 % 2]
                    sign_in(user, home, device, second := second + 100)
                    sign_in(user, away, device, second := second + 700)
                case _:
                    sign_in(user, 12 + user // 3 % 5, f"phone-{user}", second := second + int(rng.integers(300, 3000)))
            second += int(rng.integers(2 * HOUR, 5 * HOUR))
    return {
        "sign_ins": in_arrival_order(logins),
        "geo_updates": in_arrival_order(updates),
        "office_sites": pd.DataFrame({"site": ["London", "New York"], "country": ["GB", "US"]}),
    }
