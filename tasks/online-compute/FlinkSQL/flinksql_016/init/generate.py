import hashlib
from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 11, 4)
HOUR = 3600
ZERO = "00000000-0000-0000"
MODELS = ["Pixel 8", "Galaxy S23", "iPhone 15"]
# From which hour a contract has which state. "grayads" sends touches and never had a contract.
CONTRACTS = {
    "adloop": [(0, "live"), (9, "live"), (15, "live")],
    "brightmob": [(0, "live"), (8, "paused"), (12, "live")],
    "clickwell": [(7, "live"), (17, "ended")],
    "dormant": [(0, "live")],
}
SENDERS = ["adloop", "adloop", "brightmob", "clickwell", "grayads"]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def number(touches):
    """Each network counts its own touches. The last three numbers of adloop are the first three of clickwell."""
    of_adloop = sum(touch["network"] == "adloop" for touch in touches)
    last = {"adloop": 4000, "clickwell": 4000 + of_adloop - 3, "brightmob": 2000, "grayads": 7000}
    for touch in touches:
        last[touch["network"]] += 1
        touch["touch_id"] = last[touch["network"]]


def generate(rng, params):
    installs, touches, contracts = [], [], []

    def stamped(column, second, **values):
        return {**values, column: START + timedelta(seconds=second), "arrives": second + int(rng.integers(0, 110))}

    def install(phone, second):
        store = "app_store" if phone["phone_model"] == "iPhone 15" else "google_play"
        began = START + timedelta(seconds=second - 60)
        if phone["phone_model"] == "Galaxy S23" and second > 6 * HOUR:  # This store's clock is Seoul's.
            store, began = "galaxy_store", began + timedelta(hours=9)
        download = {"app_store": store, "download_began": began}
        installs.append(stamped("first_open", second, install_id=len(installs) + 1, **phone, **download))

    def touch(phone, second, kind="click", network="adloop"):
        if network == "clickwell" and phone["ad_id"]:
            phone = {**phone, "ad_id": phone["ad_id"].upper()}
        if network == "adloop" and second >= 10 * HOUR and phone["ad_id"]:  # From here on it sends a digest.
            phone = {**phone, "ad_id": hashlib.md5(phone["ad_id"].upper().encode(), usedforsecurity=False).hexdigest()}
        touches.append(stamped("touched_at", second, network=network, touch_type=kind, **phone))

    def contract(network, state, second):
        terms = {"network": network, "contract_state": state, "price_per_install": f"{rng.uniform(1, 5):.2f}"}
        contracts.append(stamped("valid_from", second, **terms))

    def click_and_install(network, second):
        n = len(installs)
        ad_id = f"ad{rng.integers(16**6):06x}-{n + 4096:04x}-beef"
        phone = {"ad_id": ad_id, "ip_address": f"198.51.{2 + n // 200}.{n % 200}", "phone_model": MODELS[0]}
        touch(phone, second, network=network)
        install(phone, second + 307)

    for network, history in CONTRACTS.items():
        for hour, state in history:
            contract(network, state, hour * HOUR)
    for k in range(3):
        click_and_install("clickwell", 7 * HOUR + 100 * k)
    for n in range(260):
        ad_id = [ZERO, None][n // 6 % 2] if n % 6 == 0 else f"ad{rng.integers(16**6):06x}-{n:04x}-beef"
        phone = {"ad_id": ad_id, "ip_address": f"198.51.{n // 200}.{n % 200}", "phone_model": MODELS[n % 3]}
        opened = 5 * HOUR + n * 200 + int(rng.integers(0, 18)) * 10
        install(phone, opened)
        match n % 20:
            case 1:  # Reinstalled just inside, or just outside, the six hours.
                install({**phone, "ad_id": ad_id.upper()}, opened + (6 * HOUR + 1 if n % 40 == 1 else 2 * HOUR + 3))
                touch(phone, opened + HOUR)
            case 2:  # Two phones of one model behind one address, and a single anonymous click.
                touch({**phone, "ad_id": ZERO}, opened - 300)
                install({**phone, "ad_id": f"twin-{n:04x}"}, opened + 125)
                continue
            case 3:
                touch(phone, opened - 4 * HOUR - n // 20 % 2)
                continue
            case 4:  # Someone else's click from the same address.
                touch({**phone, "ad_id": f"other-{n:04x}"}, opened - 200)
            case 5:
                touch(phone, opened - 90, network="brightmob")
                touch(phone, opened - 90)
            case 7:
                touch(phone, opened - 2000)
                touch(phone, opened - (60 if n % 40 == 7 else 20))
        if n % 6 in (1, 4):  # Click injection is rife on this model.
            touch(phone, opened - int(rng.integers(5, 55)), network=["brightmob", "clickwell"][n % 2])
        for _ in range(int(rng.integers(0, 5))):
            seen = {**phone, "ad_id": ZERO} if rng.random() < 0.15 else phone
            before = int(rng.integers(61, 2400 if rng.random() < 0.6 else 5 * HOUR))
            touch(seen, opened - before, str(rng.choice(["click", "view"])), str(rng.choice(SENDERS)))
    # Terms that held for 80 seconds, and arrive after those that ended them.
    for network, state, second in [("adloop", "paused", 13 * HOUR), ("brightmob", "live", 10 * HOUR)]:
        contract(network, state, second)
        contract(network, "live" if state == "paused" else "paused", second + 80)
        contracts[-2]["arrives"], contracts[-1]["arrives"] = second + 105, second + 85
        click_and_install(network, second + 10 * int(rng.integers(1, 8)))
    for k in range(3):
        click_and_install("adloop", 19 * HOUR + 100 * k)
    number(touches)
    return {
        "app_installs": in_arrival_order(installs),
        "ad_touches": in_arrival_order(touches),
        "network_contracts": in_arrival_order(contracts),
        "creatives": pd.DataFrame({"creative_id": [1, 2, 3], "ad_format": ["banner", "video", "playable"]}),
    }
