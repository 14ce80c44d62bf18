"""Servers, scans and advisories. `facts` is the clean truth behind them: only the oracles see it."""

import datetime as dt
import random

TODAY = dt.date(2024, 6, 30)
SCANS = [TODAY - dt.timedelta(days) for days in range(72, 0, -10)]
PACKAGES = ["libquill", "tarnproxy", "moraine-db", "sedgessl", "wicketd", "pylumen"]
RELEASES = ["2.7.1", "2.8.0", "2.9.4", "2.10.0", "2.10.3", "2.11.2", "3.0.1"]
SCORES = [9.8, 9.0, 9.4, 8.9, 7.0, 7.5, 9.1, 6.9, 9.6, 5.3, 8.1, 4.0]
TEAMS = ["payments", "search", "platform", "growth", "data"]


def generate(rng):
    r = random.Random(int(rng.integers(2**32)))
    advisories, known = [], []
    for place, score in enumerate(SCORES):
        name, package, fixed = f"ADV-2024-{101 + place}", PACKAGES[place % 6], 3 + place % 3
        withdrawn = place in (2, 10)
        bound = [f"before {RELEASES[fixed]}", f"up to and including {RELEASES[fixed - 1]}"][place // 3 % 2]
        flaw = r.choice(["A heap overflow", "A path traversal", "An authentication bypass"])
        advisories.append(
            {
                "id": name,
                "package": package,
                "cvss": {"version": "3.1", "base": score},
                "published": dt.date(2024, 3, r.randint(1, 28)),
                "text": f"{flaw}, reported against {RELEASES[0]}, affects all versions {bound}.",
                **({"withdrawn": dt.date(2024, 5, 2)} if withdrawn else {}),
            }
        )
        if not withdrawn:
            known.append({"id": name, "package": package, "score": score, "fixed": fixed})

    hosts, findings, notes, facts = [], [], [], {"hosts": [], "exposures": [], "patches": []}
    for n in range(1, 161):
        name, team = f"{r.choice(['web', 'db', 'job'])}-{n:03}", r.choice(TEAMS)
        environment = "staging" if n % 4 == 0 else "production"
        retired = {0: TODAY - dt.timedelta(r.randint(5, 20)), 1: TODAY + dt.timedelta(r.randint(5, 90))}.get(n % 9)
        spelled = r.choice({"production": ["production", "prod", "PROD"], "staging": ["staging", "stg"]}[environment])
        hosts.append({"hostname": name, "environment": spelled, "team": team, "retired_on": retired})
        scans = [] if n % 37 == 0 else SCANS[: r.randint(2, 4)] if n % 11 == 0 else SCANS
        host = {"host": name, "team": team, "production": environment == "production", "live": n % 9 != 0}
        facts["hosts"].append({**host, "last_scan": max(scans, default=None)})

        installed = {package: r.randrange(5) for package in r.sample(PACKAGES, 4)}
        history = []
        for day in scans:
            if history and len(installed) > 2 and r.random() < 0.1:
                del installed[r.choice(sorted(installed))]
            for package in installed:
                if history and r.random() < 0.12:
                    installed[package] = min(6, installed[package] + r.randint(1, 3))
            history.append((day, dict(installed)))
            target = r.choice([name, f"{name.upper()}.corp.example", f"{name}.corp.example:22"])
            findings += [
                {"target": target, "scanned_on": day, "package": package, "version": RELEASES[release]}
                for package, release in installed.items()
            ]
        for advisory in known:
            seen = [(day, has[advisory["package"]]) for day, has in history if advisory["package"] in has]
            exposed = [day for day, release in seen if release < advisory["fixed"]]
            if exposed and exposed[-1] == scans[-1]:
                accepted = note(r, notes, name, advisory["id"])
                facts["exposures"].append({**host, **advisory, "accepted": accepted})
            elif exposed and len(exposed) < len(seen):
                facts["patches"].append({**host, **advisory, "days": (seen[len(exposed)][0] - exposed[0]).days})
    r.shuffle(findings)
    r.shuffle(notes)
    return {
        "inventory": {"hosts": hosts, "change_notes": [{"note_id": n, **row} for n, row in enumerate(notes, 1)]},
        "scanner": {"findings": findings},
        "advisories": {"advisories": advisories},
        "facts": facts,
    }


def note(r, notes, host, advisory):
    """Perhaps write a note on this exposure. Returns whether its risk is accepted today."""
    kind = r.choices(["none", "accepted", "lapsed", "refused", "other"], [5, 2, 1, 1, 1])[0]
    until = TODAY + dt.timedelta(r.randint(1, 90) * (-1 if kind == "lapsed" else 1))
    day = r.choice([str(until), f"{until.day} {until:%B %Y}"])
    host, advisory = r.choice([host, host.upper()]), r.choice([advisory, advisory.lower()])
    if kind in ("accepted", "lapsed"):
        body = r.choice(
            [f"Risk accepted for {advisory} on {host} until {day}.", f"{host}: we accept {advisory} until {day}."]
        )
    elif kind == "refused":
        body = f"The request to accept {advisory} on {host} until {day} is refused."
    else:
        body = f"Patch window for {host} is booked, to deal with {advisory}."
    if kind != "none":
        notes.append({"author": r.choice(["okafor", "lindqvist", "tanaka"]), "body": body})
    return kind == "accepted"
