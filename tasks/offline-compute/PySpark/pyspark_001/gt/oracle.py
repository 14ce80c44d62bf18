from fractions import Fraction
from string import ascii_letters

import pandas as pd

SCALE = {"": 1, "m": Fraction(1, 1000), "k": 10**3, "M": 10**6, "G": 10**9, "Ki": 2**10, "Mi": 2**20, "Gi": 2**30}


def requests(containers, resource, defaults):
    for container in [] if containers is None else containers:
        text = {**dict(defaults or {}), **dict(container["requests"] or {})}.get(resource, "0")
        number = text.rstrip(ascii_letters)
        yield Fraction(number) * SCALE[text[len(number) :]]


def expected(inputs, params):
    owners = {row.namespace: (row.team, row.default_requests) for row in inputs["dim.k8s_namespace"].itertuples()}
    listed = [pod for pod in inputs["ods.k8s_pod_snapshot"].itertuples() if pod.dt == params["bizdate"]]
    latest = {pod.pod_uid: pod for pod in sorted(listed, key=lambda pod: int(pod.resource_version))}
    rows = []
    for pod in latest.values():
        if pod.phase in ("Running", "Pending"):
            team, defaults = owners.get(pod.namespace, ("unowned", None))
            cpu, memory = (
                max([sum(requests(pod.containers, name, defaults)), *requests(pod.init_containers, name, defaults)])
                for name in ("cpu", "memory")
            )
            rows.append((team, 1, int(cpu * 1000), int(memory)))
    pods = pd.DataFrame(rows, columns=["team", "pods", "cpu_millicores", "memory_bytes"])
    return {"ads.team_reservation": pods.groupby("team", as_index=False).sum()}
