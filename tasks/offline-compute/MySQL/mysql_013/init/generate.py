from datetime import date

import pandas as pd


def generate(rng, params):
    subnets, claims = [], []
    for vrf in ["生产", "办公"]:
        for n in range(12):
            net = f"10.8.{n}"
            subnets.append(
                (
                    len(subnets) + 1,
                    vrf,
                    f"{net}.0/{25 if n % 4 == 1 else 24}",
                    [f"{net}.1", f"{net}.126", None][n % 3],
                    "已回收" if n == 7 else "在用",
                )
            )
            if n == 11:
                continue
            a = int(rng.integers(10, 30))
            texts = [
                f"{net}.{a}-{net}.{a + 40}",
                f"{net}.{a + 3}",
                f"{net}.{a + 9}",
                f"{net}.{a + 41} - {net}.{a + 44}",
                f"{net}.{rng.integers(97, 111)}/28",
            ]
            texts += [f"{net}.{h}" for h in rng.integers(115, 250, 4 + 30 // (n + 1))]
            if n == 2:
                texts.append(f"{net}.240-10.8.3.6")
            if n == 4:
                texts.append(f"{net}.0/23")
            claims += [(vrf, text, "服务器", None) for text in texts]
            claims.append((vrf, f"{net}.80-{net}.90", "压测", date(2023, 5, n + 1)))
    claims = [(n + 1, *c) for n, c in enumerate(claims)]
    return {
        "ipam_subnet": pd.DataFrame(subnets, columns=["subnet_id", "vrf", "cidr", "gateway", "state"]),
        "ipam_claim": pd.DataFrame(claims, columns=["claim_id", "vrf", "address", "purpose", "released_on"]),
        "ipam_vlan": pd.DataFrame([(s[0], 100 + s[0]) for s in subnets], columns=["subnet_id", "vlan"]),
    }
