"""The group's systems tonight, and two more nights of postings and rates."""

import runpy
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

PROJECT = runpy.run_path(str(Path(__file__).parents[2] / "projects/saltmarsh/generate.py"))
POSTINGS, RATES = "pms.folio_postings", "finance.fx_rates"


def generate(rng, params):
    hotels = PROJECT["Hotels"](rng, date.fromisoformat(params["month"] + "-01"))
    postings, rates = hotels.rows[POSTINGS], hotels.rows[RATES]

    def delivered(night):
        return [row for row in postings if row[-1].date() == hotels.day(night)]

    def entered(night, corrected):
        """The rates of the last days are missing, and one is ten times too high until it is corrected."""
        mistyped = next(row for row in rates if row[1] >= hotels.day(4))
        known = [row for row in rates if row[1] <= hotels.day(night - (5 if night == 20 else 1))]
        return [(*row[:2], row[2] * Decimal(10)) if row == mistyped and not corrected else row for row in known]

    history = [row for row in postings if row[-1].date() <= hotels.day(20)]
    yield PROJECT["frames"](hotels.rows | {POSTINGS: history, RATES: entered(20, corrected=False)})

    revised = {row[0] for row in postings if row[1] > 1}
    old = [row for row in history if row[0] not in revised and row[6].date() < hotels.day(10)]
    old = list({row[0]: row for row in old}.values())
    chosen = [old[n] for n in rng.permutation(len(old))[:40]]
    loaded = {night: hotels.at(night, 6) for night in (21, 22)}
    corrections = [
        (row[0], 2, *row[2:5], row[5] + hotels.number(50, 900), row[6] + timedelta(days=n % 2), n % 3 == 0, loaded[21])
        for n, row in enumerate(chosen)
    ]
    outdated = [row for row in history if row[0] in revised and row[1] == 1][:15]
    resent = {21: outdated, 22: chosen[:25] + corrections[20:30]}
    for night, extra in [(21, corrections), (22, [])]:
        rows = delivered(night) + extra + [(*row[:-1], loaded[night]) for row in resent[night]]
        arrive = PROJECT["frames"]({POSTINGS: rows, RATES: entered(night, corrected=night == 22)})
        yield {"expire": {POSTINGS: "true", RATES: "true"}, "arrive": arrive}
