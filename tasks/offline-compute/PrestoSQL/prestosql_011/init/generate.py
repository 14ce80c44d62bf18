from datetime import datetime, timedelta

import pandas as pd

CDNS = ["edgeline", "edgeline", "Edgeline", "swiftcast", "SwiftCast", "northnet", "pelican", "origin"]
PHRASES = [
    "heartbeat",
    "buffering playing",
    "heartbeat buffering buffering playing",
    "buffering cdn_switch buffering playing",
    "seek buffering buffering playing",
    "pause heartbeat buffering playing",
    "cdn_switch bitrate buffering seek buffering playing",
    "buffering pause playing",
]
ENDINGS = ["end", "buffering end", "buffering heartbeat heartbeat", "heartbeat", "buffering"]


def generate(rng, params):
    def pick(values):
        return values[int(rng.integers(len(values)))]

    rows = []
    for session in range(1, 181):
        middle = [PHRASES[session % 8]] + [pick(PHRASES) for _ in range(int(rng.exponential(2.5)))]
        start, elapsed = datetime(2024, 7, 1) + timedelta(minutes=7 * session), 0
        for seq, event in enumerate(" ".join(["load buffering playing", *middle, ENDINGS[session % 5]]).split(), 1):
            elapsed += pick([0, 140, 250]) if rng.random() < 0.3 else int(rng.lognormal(7, 1))
            attributes = {"kbps": pick(["800", "2400"])} if event in ("bitrate", "heartbeat") else None
            if event in ("load", "cdn_switch") or rng.random() < 0.04:
                attributes = {"cdn": pick(CDNS)}
            if event == "load" and session % 6 == 0:
                attributes["synthetic"] = "true" if session % 12 else "false"
            for _ in range(1 + (rng.random() < 0.06)):
                received = start + timedelta(milliseconds=elapsed + int(rng.integers(20_000)))
                rows.append((session, seq, event, elapsed, received, attributes))
    return {
        "ods.player_event": pd.DataFrame(
            rows, columns=["session_id", "seq", "event", "elapsed_ms", "received_at", "attributes"]
        ),
        "dim.cdn_contract": pd.DataFrame({"cdn": ["edgeline", "swiftcast"], "renews": ["2024-10-01", "2025-01-01"]}),
    }
