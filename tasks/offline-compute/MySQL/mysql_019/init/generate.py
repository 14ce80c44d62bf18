import json
from datetime import date

import pandas as pd


def generate(rng, params):
    scopes = ["repo:read", "repo:write", "billing:read", "users:admin", "hooks:write", "beta:export"]
    routes = {s: "/v1/" + s.replace(":", "/") for s in scopes}
    tokens, calls = [], []
    for n in range(50):
        stem = f"tk{n:02}{rng.integers(1000):03}"
        held = [scopes[i] for i in rng.permutation(6)[:4]]
        for twin, letter in enumerate("qQ"):
            token = stem + letter
            listed = [*held, held[3].upper()] if n % 4 == 0 else [s.title() for s in held] if n % 4 == 1 else held
            tokens.append(
                (
                    token,
                    json.dumps({"issuer": "console", "scopes": listed if n % 17 else []}),
                    date(2024, 1, 9) if n % 9 == 0 else None,
                )
            )
            calls += [(token, routes[held[twin]], [200, 201, 204][n % 3])] * (1 + 20 // (n + 1))
            calls += [(token, routes[held[2]], 403), (token, "/health", 200)]
    calls = [(n + 1, *c) for n, c in enumerate(calls)]
    risks = list(zip(scopes[:5], ["low", "high", "medium", "high", "medium"], strict=True))
    return {
        "api_token": pd.DataFrame(tokens, columns=["token_id", "grants", "revoked_on"]),
        "api_route": pd.DataFrame(
            [(r, s) for s, r in routes.items()] + [("/health", None)], columns=["route", "scope"]
        ),
        "api_call": pd.DataFrame(calls, columns=["call_id", "token", "route", "status"]),
        "api_scope": pd.DataFrame(risks, columns=["scope", "risk"]),
        "api_rate_limit": pd.DataFrame([("/health", 60)], columns=["route", "per_minute"]),
    }
