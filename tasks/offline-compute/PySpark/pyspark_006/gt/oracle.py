from ipaddress import ip_address, ip_network

import pandas as pd


def expected(inputs, params):
    proxies = [ip_network(cidr) for cidr in inputs["dim.trusted_proxy"].cidr]
    intel = [(ip_network(row.cidr), row) for row in inputs["dim.threat_intel"].itertuples()]
    rows = []
    for login in inputs["ods.login_attempt"].itertuples():
        header = [] if pd.isna(login.forwarded_for) else login.forwarded_for.split(",")
        chain = [ip_address(text.strip()) for text in [*header, login.peer_ip]]
        outside = [ip for ip in chain if not any(ip in proxy for proxy in proxies)]
        hits = [
            (net.prefixlen, row.valid_from, row.label)
            for net, row in intel
            if outside
            and outside[-1] in net
            and row.valid_from <= login.attempted_at
            and (pd.isna(row.valid_to) or login.attempted_at < row.valid_to)
        ]
        if hits and max(hits)[2] != "误报豁免":
            rows.append((login.account, max(hits)[2], login.result == "成功", str(outside[-1])))
    risky = pd.DataFrame(rows, columns=["account", "label", "ok", "ip"]).groupby(["account", "label"], as_index=False)
    return {
        "ads.risky_login": risky.agg(attempts=("ok", "size"), successes=("ok", "sum"), source_ips=("ip", "nunique"))
    }
