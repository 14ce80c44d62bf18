"""Players who reinstall, buy and get refunds, and spend that is restated before and after the business date."""

from datetime import datetime, timedelta

import pandas as pd

CAMPAIGNS = ["video-broad", "video-lookalike", "search-brand", "playable", "influencer", None]
STORES = [("apple", 3000), ("google", 1500), ("web", 290)]


def with_restores(purchases, installs, rng):
    """Each store numbers its own payments. The game reports earlier ones again when it is reinstalled."""
    counts, rows = {}, []
    for purchase in purchases:
        counts[purchase[2]] = counts.get(purchase[2], 0) + 1
        rows.append((*purchase, str(7300000 + counts[purchase[2]])))
    restored = []
    for player, _, installed in installs:
        when = str(datetime.fromisoformat(installed) + timedelta(seconds=int(rng.integers(20, 300))))
        restored += [
            (*row[1:5], when, *row[6:]) for row in rows if row[1] == player and row[5] < installed and not row[6]
        ]
    return [row[1:] for row in rows] + restored


def entangled(at, rng):
    """Refunds that mark only the restored copy of a payment, and sandbox numbers that real payments also have."""
    installs, purchases = [], []
    for k in range(4):
        player, start, ref = 910 + k, rng.uniform(-8.5, -6), str(7300900 + k)
        installs += [(player, CAMPAIGNS[k], at(start)), (player, CAMPAIGNS[0], at(start + 2))]
        purchases.append((player, "apple", "production", 999, at(start + 0.5), None, ref))
        if k % 2:
            purchases.append((player, "apple", "production", 999, at(start + 2.002), at(start + 4), ref))
        else:
            purchases.append((57 * k, "apple", "sandbox", 99, at(start - 2), None, ref))
    return installs, purchases


def with_totals(spend):
    """Two campaigns' network adds a worldwide total to each report. The podcast's gives nothing else."""
    latest, totals = {}, {}
    for campaign, day, country, cents, reported in sorted(spend, key=lambda row: row[4]):
        if campaign in CAMPAIGNS[1:3] and country != "WW":
            latest.setdefault((campaign, day), {})[country] = cents
            totals[campaign, day, reported] = (campaign, day, "WW", sum(latest[campaign, day].values()), reported)
    return spend + list(totals.values())


def generate(rng, params):
    today = datetime.fromisoformat(params["bizdate"])

    def at(days):
        return str(today + timedelta(seconds=int(days * 86400)))

    installs, purchases, spend = [], [], []
    for player in range(560):
        last = rng.uniform(-11, 2)
        for back in [[0], [0], [0], [3, 0], [7, 0], [10, 5, 0], [20, 0]][player % 7]:
            campaign = CAMPAIGNS[int(rng.choice(6, p=[0.35, 0.2, 0.13, 0.1, 0.02, 0.2]))]
            installs.append((player, campaign, at(last - back + (rng.uniform(-0.5, 0.5) if back == 7 else 0))))
            for _ in range(int(rng.choice(4, p=[0.5, 0.25, 0.15, 0.1]))):
                bought, n = last - back + 0.01 + rng.exponential(2.5), len(purchases)
                price = int(rng.choice([99, 499, 999, 4999], p=[0.4, 0.35, 0.2, 0.05]))
                refunded = at(bought + rng.uniform(0.2, 4)) if n % 8 == 0 else None
                environment = "sandbox" if n % 19 == 0 else "production"
                purchases.append((n, player, STORES[player % 3][0], environment, price, at(bought), refunded))
    for k, campaign in enumerate(CAMPAIGNS[:5]):
        for offset in range(-11, 2):
            for country in ["US", "DE"] if (k + offset) % 6 else []:
                for delay in [0.9, 2.3][: 1 + (country == "US")]:
                    cents = 0 if k == 4 and offset % 3 == 0 else int(rng.integers(500, 6000) / (1 + k))
                    spend.append((campaign, at(offset)[:10], country, cents, at(offset + delay)))
    # A cohort that pays back, falls below its spend after a refund, and pays back again.
    installs.append((900, "podcast", at(-7.5)))
    spend.append(("podcast", at(-8)[:10], "WW", 3000, at(-7)))
    purchases.append((9000, 900, "web", "production", 4999, at(-6.5), at(-4.5)))
    purchases.append((9001, 900, "web", "production", 4999, at(-2.5), None))
    spend.append((CAMPAIGNS[1], at(-7)[:10], "WW", int(rng.integers(2000, 6000)), at(-6.1)))  # Never itemised.
    more_installs, more_purchases = entangled(at, rng)
    reported = sorted(with_restores(purchases, installs, rng) + more_purchases, key=lambda row: row[4])
    columns = "purchase_id player_id store environment price_cents purchased_at refunded_at store_ref"
    return {
        "dwd.game_install": pd.DataFrame(installs + more_installs, columns=["player_id", "campaign", "installed_at"]),
        "dwd.game_purchase": pd.DataFrame([(n, *row) for n, row in enumerate(reported)], columns=columns.split()),
        "dim.app_store": pd.DataFrame(STORES, columns=["store", "fee_bps"]),
        "ods.network_spend_report": pd.DataFrame(
            with_totals(spend), columns=["campaign", "spend_date", "country", "spend_cents", "reported_at"]
        ),
    }
