import pandas as pd


def tidy(settings):
    return {param: " ".join(value.split()) for param, value in dict(settings).items()}


def expected(inputs, params):
    layers = {
        (b.layer, b.target): tidy(b.settings) for b in inputs["dim.config_baseline"].fillna({"target": ""}).itertuples()
    }
    scans = {
        s.host: tidy(s.settings)
        for s in inputs["ods.config_scan"].sort_values("scanned_at").itertuples()
        if s.exit_code == 0
    }
    rows = []
    for host in inputs["dim.cmdb_host"].itertuples():
        if host.status == "在线" and host.host in scans:
            baseline = layers["全局", ""] | layers.get(("角色", host.role), {}) | layers.get(("主机", host.host), {})
            for param, wanted in baseline.items():
                actual = scans[host.host].get(param)
                if wanted not in ("*", actual):
                    rows.append((host.host, param, "缺失" if actual is None else "不一致", wanted, actual))
    return {"ads.config_drift": pd.DataFrame(rows, columns=["host", "param", "drift_type", "expected", "actual"])}
