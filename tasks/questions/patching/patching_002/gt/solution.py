import re
from collections import Counter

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
critical = query("advisories", {"collection": "advisories", "filter": {**STANDING, "cvss.base": {"$gte": 9}}})
answer(
    Counter(
        advisory["id"]
        for advisory in critical
        for row in current
        if row["host"] in live and row["package"] == advisory["package"] and affects(advisory, row["version"])
    )
)
