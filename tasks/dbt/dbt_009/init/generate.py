"""The chain's systems tonight, and two more exports of the shelf prices."""

import runpy
from datetime import date
from pathlib import Path

PROJECT = runpy.run_path(str(Path(__file__).parents[2] / "projects/xiandao/generate.py"))
PRICES = "ods.shelf_price"
FAILED_EXPORTS = {(3, 1), (4, 2)}
"""A store, and the night on which it exported nothing."""


def generate(rng, params):
    chain = PROJECT["Chain"](rng, date.fromisoformat(params["bizdate"]))
    exports, cases = [[], [], []], rng.permutation(len(chain.prices))
    for store, sku, price, member_price, shelf, _ in chain.rows[PRICES]:
        same, dearer = (price, member_price, shelf), (price + chain.number(10, 200), member_price, shelf)
        toggled, moved = (price, None if member_price else price - 50, shelf), (price, member_price, "B1")
        nights = [
            (same, dearer, dearer),
            (same, dearer, same),
            (same, toggled, toggled),
            (same, moved, dearer),
            (same, None, same),
            (same, None, None),
            (same, same, None),
            (None, same, toggled),
            (same, moved, same),
        ][(cases[sku - 1] + store) % 14 % 9]
        for night, listing in enumerate(nights):
            if listing and (store, night) not in FAILED_EXPORTS:
                exports[night].append((store, sku, *listing, chain.day(night)))
    yield PROJECT["frames"](chain.rows | {PRICES: exports[0]})
    for night in (1, 2):
        yield {
            "params": {"bizdate": chain.day(night).isoformat()},
            "expire": {PRICES: "true"},
            "arrive": PROJECT["frames"]({PRICES: exports[night]}),
        }
