"""The group's systems tonight, and two more exports of the guests."""

import runpy
from datetime import date, timedelta
from pathlib import Path

PROJECT = runpy.run_path(str(Path(__file__).parents[2] / "projects/saltmarsh/generate.py"))
GUESTS = "crm.guests"


def generate(rng, params):
    hotels = PROJECT["Hotels"](rng, date.fromisoformat(params["month"] + "-01"))
    exports = [[], [], []]
    for guest, case in zip(hotels.rows[GUESTS], rng.permutation(len(hotels.rows[GUESTS])) % 16, strict=True):
        first = (*guest[:4], " " if case == 9 else guest[4], guest[5])
        for export, rows in zip(exports, versions(hotels, first, case), strict=True):
            export += rows
    yield PROJECT["frames"](hotels.rows | {GUESTS: exports[0]})
    for export in exports[1:]:
        yield {"expire": {GUESTS: "true"}, "arrive": PROJECT["frames"]({GUESTS: export})}


def versions(hotels, first, case):
    """One guest's rows in each of the three exports."""
    tier = first[4]

    def on(night, new_tier, email=first[2]):
        return (*first[:2], email, first[3], new_tier, hotels.at(night, hotels.number(8, 18)))

    raised, moved = on(1, "platinum"), on(1, tier, f"moved{first[0]}@example.com")
    older = (*first[:4], "platinum", first[5] - timedelta(days=3))
    return {
        0: ([first], [raised], [raised]),
        1: ([first], [raised], [on(2, tier)]),
        2: ([first], [moved], [on(2, "Platinum")]),
        3: ([first], [raised], [first]),
        4: ([first], [], [first]),
        5: ([first], [raised], []),
        6: ([first, older], [first, raised], [raised]),
        7: ([], [raised], [on(2, None)]),
        8: ([first], [on(1, f" {(tier or '').title()}")], [on(2, tier)]),
        9: ([first], [on(1, None)], [on(2, "bronze")]),
        10: ([first], [older], [first]),
    }.get(case, ([first], [first], [first]))
