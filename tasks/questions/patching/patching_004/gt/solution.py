import re
from collections import defaultdict
from datetime import date

from claw import answer, query


def release(version):
    return tuple(map(int, version.split(".")))


def affects(advisory, version):
    words, bound = re.search(r"(before|including) (\d+\.\d+\.\d+)", advisory["text"]).groups()
    return release(version) < release(bound) or (words == "including" and version == bound)


STANDING = {"withdrawn": {"$exists": False}}
FINDINGS = "(SELECT lower(split_part(target, '.', 1)) AS host, * FROM findings)"
critical = query("advisories", {"collection": "advisories", "filter": {**STANDING, "cvss.base": {"$gte": 9}}})
findings = query("scanner", f"FROM {FINDINGS}")
days = []
for advisory in critical:
    exposed, safe = defaultdict(list), defaultdict(list)
    for row in findings:
        if row["package"] == advisory["package"]:
            side = exposed if affects(advisory, row["version"]) else safe
            side[row["host"]].append(date.fromisoformat(row["scanned_on"]))
    days += [(min(safe[host]) - min(exposed[host])).days for host in exposed if host in safe]
answer([len(days), sum(days) / len(days)])
