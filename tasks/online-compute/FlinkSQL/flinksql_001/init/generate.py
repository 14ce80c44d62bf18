from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 5, 14, 9, 0)
ROUTES = [
    ("r01", "/v1/cart", "checkout", "api"),
    ("r02", "/v1/search", "search", "api"),
    ("r03", "/v1/pay", "checkout", "api"),
    ("r04", "/v1/suggest", "search", "api"),
    ("r05", "/assets", "web", "static"),
    ("r06", "/v1/profile", "account", "api"),
    ("r07", "/v1/cart/ping", "checkout", "probe"),
    ("r08", "/ready", "search", "probe"),
]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    rows = []
    for i in range(1500):
        second = i + int(rng.integers(0, 3))
        route = ROUTES[min(int(rng.geometric(0.3)) - 1, 5)][0]
        if i % 11 == 0:
            route = "r07" if i % 2 else "r08"
        elif i % 37 == 0:
            route = "r91"  # Deployed, but not yet in the catalogue.
        status = int(rng.choice([200, 304, 404, 499, 500, 503], p=[0.76, 0.08, 0.06, 0.03, 0.04, 0.03]))
        latency = 1000 if i % 53 == 0 else int(rng.lognormal(5.3, 1.0))
        if i % 29 == 0:
            status, latency = 0, None
        # One node buffers its log, and some of its records miss their minute.
        delay = int(rng.integers(85, 200)) if i % 23 == 0 else int(rng.integers(0, 45 if i % 5 == 0 else 4))
        rows.append(
            {
                "node_id": "gw-3" if i % 23 == 0 else f"gw-{rng.integers(1, 4)}",
                "route_id": route,
                "status_code": status,
                "latency_ms": latency,
                "event_time": START + timedelta(seconds=second),
                "arrives": second + delay,
            }
        )
    return {
        "gateway_requests": in_arrival_order(rows),
        "dim_route": pd.DataFrame(ROUTES, columns=["route_id", "url_path", "service", "route_kind"]),
        "dim_gateway_node": pd.DataFrame({"node_id": ["gw-1", "gw-2", "gw-3"], "zone_name": ["a", "b", "c"]}),
    }
