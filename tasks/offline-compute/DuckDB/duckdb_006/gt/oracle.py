import pandas as pd


def number(version):
    return (*map(int, version.split(".")), 0, 0)[:3]


def expected(inputs, params):
    scans = inputs["ods_scan"].query("state == 'completed'").sort_values("started_at").groupby("host_id").tail(1)
    advisories = inputs["dim_advisory"][inputs["dim_advisory"].withdrawn_on.isna()]
    pairs = scans.merge(inputs["ods_scan_package"]).merge(advisories).merge(inputs["dim_advisory_range"])
    waived = {(w.advisory_id, None if pd.isna(w.host_id) else w.host_id) for w in inputs["ods_waiver"].itertuples()}
    exposed = {}
    for row in sorted(pairs.itertuples(), key=lambda row: number(row.version)):
        unfixed = pd.isna(row.fixed) or number(row.version) < number(row.fixed)
        excused = {(row.advisory_id, None), (row.advisory_id, row.host_id)} & waived
        if number(row.introduced) <= number(row.version) and unfixed and not excused:
            exposed.setdefault((row.host_id, row.advisory_id), (row.version, row.fixed))
    rows = [(*key, *versions) for key, versions in exposed.items()]
    return {"host_exposure": pd.DataFrame(rows, columns=["host_id", "advisory_id", "installed", "upgrade_to"])}
