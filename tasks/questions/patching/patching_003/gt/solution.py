import re
from collections import Counter
from datetime import datetime

from claw import answer, query


def release(version):
    return tuple(map(int, version.split(".")))


def affects(advisory, version):
    words, bound = re.search(r"(before|including) (\d+\.\d+\.\d+)", advisory["text"]).groups()
    return release(version) < release(bound) or (words == "including" and version == bound)


STANDING = {"withdrawn": {"$exists": False}}
FINDINGS = "(SELECT lower(split_part(target, '.', 1)) AS host, * FROM findings)"
sql = "SELECT * FROM hosts WHERE retired_on IS NULL OR retired_on > '2024-06-30'"
live = {row["hostname"]: row for row in query("inventory", sql)}
current = query("scanner", f"FROM {FINDINGS} QUALIFY scanned_on = max(scanned_on) OVER (PARTITION BY host)")
serious = query("advisories", {"collection": "advisories", "filter": {**STANDING, "cvss.base": {"$gte": 7}}})

accepted = set()
for note in query(
    "inventory", "SELECT lower(body) AS body FROM change_notes WHERE body ~ 'until' AND body !~ 'refused'"
):
    day = re.search(r"until (\d{4}-\d\d-\d\d|\d+ \w+ \d{4})", note["body"])[1]
    if datetime.strptime(day, "%Y-%m-%d" if "-" in day else "%d %B %Y") >= datetime(2024, 6, 30):
        host, advisory = (re.search(form, note["body"])[0] for form in (r"(web|db|job)-\d+", r"adv-\d+-\d+"))
        accepted.add((host, advisory.upper()))

counts = Counter()
for row in current:
    if (host := live.get(row["host"])) and host["environment"].lower().startswith("prod"):
        for advisory in serious:
            if row["package"] == advisory["package"] and affects(advisory, row["version"]):
                counts[host["team"]] += (row["host"], advisory["id"]) not in accepted
answer(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:3])
