from datetime import date, timedelta

import pandas as pd

TEAMS = ["search", "payments", "identity", "growth", "ml-platform", "mobile", "storage", "support"]
QUANTITIES = {
    "cpu": ["100m", "250m", "1500m", "0.5", "1", "2", "0"],
    "memory": ["128Mi", "512Mi", "1.5Gi", "2Gi", "500M", "1G", "65536Ki", "800000k", "268435456"],
    "ephemeral-storage": ["1Gi", "10Gi"],
}
DEFAULTS = [{"cpu": "200m", "memory": "256Mi"}, {"memory": "1Gi"}, None]


def generate(rng, params):
    today = date.fromisoformat(params["bizdate"])
    namespaces = [(f"{TEAMS[i % 8]}-{['prod', 'dev'][i // 8]}", TEAMS[i % 8], DEFAULTS[i % 3]) for i in range(16)]
    names = [row[0] for row in namespaces] + ["tmp-loadtest"]
    pods = []

    def containers(count):
        made = []
        for i in range(count):
            requests = {key: str(rng.choice(values)) for key, values in QUANTITIES.items() if rng.random() < 0.8}
            made.append({"name": f"c{i}", "requests": requests or None})
        return made

    for day in (today - timedelta(days=1), today, today + timedelta(days=1)):
        for i in range(220):
            uid, namespace = f"pod-{i:04}", names[i if i < 17 else int(17 * rng.random() ** 2)]
            phase = "Running" if i < 17 else str(rng.choice(["Running"] * 6 + ["Pending", "Succeeded", "Failed"]))
            main, init = containers(int(rng.integers(1, 4))), containers(int(rng.choice([0, 0, 1, 2])))
            if i < 17:  # a heavy migration, and a sidecar that states nothing
                init = [{"name": "migrate", "requests": {"cpu": "8", "memory": "64Mi"}}, *containers(1)]
                main.append({"name": "sidecar", "requests": {}})
            version = int(rng.integers(9000, 9999))
            pods.append(
                (uid, str(version), namespace, "Running" if i % 20 == 19 else phase, main, init or None, str(day))
            )
            if i % 20 == 19:  # finished while the collector ran
                pods.append((uid, str(version + 1000), namespace, "Succeeded", main, init or None, str(day)))

    return {
        "ods.k8s_pod_snapshot": pd.DataFrame(
            pods, columns=["pod_uid", "resource_version", "namespace", "phase", "containers", "init_containers", "dt"]
        ),
        "dim.k8s_namespace": pd.DataFrame(namespaces, columns=["namespace", "team", "default_requests"]),
        "dim.k8s_node": pd.DataFrame({"node": [f"node-{i}" for i in range(20)], "cores": 64, "memory_gib": 256}),
    }
