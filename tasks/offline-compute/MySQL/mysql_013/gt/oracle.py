from collections import defaultdict
from ipaddress import ip_address, ip_network
from itertools import groupby

import pandas as pd


def expected(inputs, params):
    used = defaultdict(set)
    for c in inputs["ipam_claim"].itertuples():
        if pd.isna(c.released_on):
            ends = (
                ip_network(c.address, strict=False)
                if "/" in c.address
                else [ip_address(p.strip()) for p in c.address.split("-")]
            )
            used[c.vrf].update(range(int(ends[0]), int(ends[-1]) + 1))
    rows = []
    for s in inputs["ipam_subnet"].query("state == '在用'").itertuples():
        hosts = [(str(h), int(h) not in used[s.vrf] and str(h) != s.gateway) for h in ip_network(s.cidr).hosts()]
        for free, group in groupby(hosts, key=lambda h: h[1]):
            run = [address for address, _ in group]
            if free:
                rows.append((s.subnet_id, run[0], run[-1], len(run)))
    return {"ipam_free_range": pd.DataFrame(rows, columns=["subnet_id", "first_ip", "last_ip", "ip_cnt"])}
