import json
from collections import defaultdict
from datetime import date, timedelta

import pandas as pd


def generate(rng, params):
    today = date.fromisoformat(params["audit_date"])
    keys = [f"{0xA0000000 + i * 2**20 + int(rng.integers(2**20)):08X}" for i in range(14)]
    certs, crl, endpoints, scans, leaves = [], [], [], [], []
    serials = defaultdict(int)

    def day(offset):
        return today + timedelta(days=int(offset))

    def issue(subject, issuer, until, extensions, since=-400, serial=None):
        serials[issuer] += 1
        printed = ":".join(keys[issuer][i : i + 2] for i in range(0, 8, 2)).lower() if len(certs) % 2 else keys[issuer]
        certs.append(
            (
                len(certs) + 1,
                subject,
                printed,
                f"{serial or serials[issuer] + 160:06X}",
                day(since),
                day(until),
                json.dumps(extensions),
            )
        )
        return len(certs)

    def ca(subject, issuer, until, **limits):
        return issue(keys[subject], issuer, until, {"basic": {"ca": True, **limits}})

    def revoke(cert, offset, reason, feed="crl"):
        _, _, issuer, serial, *_ = certs[cert - 1]
        printed = (hex if feed == "crl" else str)(int(serial, 16))  # the second feed prints decimal
        crl.append((issuer.replace(":", "").upper(), printed, day(offset), reason, feed))

    def scan(endpoint, offset, cert, **hello):
        scans.append((endpoint, day(offset), cert, json.dumps({"protocol": "TLSv1.3", **hello})))

    old, new, private = ca(0, 0, 90), ca(1, 1, 3000), ca(2, 2, 2000, pathlen=1)
    ca(1, 0, 200)  # the roots sign each other
    ca(0, 1, 700)
    ca(3, 0, 500)
    ca(4, 1, 40, pathlen=0)
    ca(4, 3, 600, pathlen=0)
    ca(5, 4, 800)  # below a path length of 0
    ca(6, 2, 900)
    ca(7, 6, 900)
    ca(7, 3, 0)
    revoke(ca(8, 1, 900), -5, 1)
    ca(8, 2, 150)
    held = ca(9, 1, 450)
    revoke(held, -30, 6)
    revoke(held, -10, 8)
    issue(keys[10], 1, 900, {"basic": {"ca": False}})
    ca(11, 1, -1)
    anchors = [
        ("modern", new, day(-900), None),
        ("modern", old, day(-2000), day(0)),
        ("legacy", old, day(-2000), day(20)),  # extended twice, and listed again after a gap
        ("legacy", old, day(20), day(35)),
        ("legacy", old, day(30), day(60)),
        ("legacy", old, day(70), None),
        ("legacy", new, day(5), None),
        ("corporate", private, day(-300), None),
        ("corporate", old, day(-300), None),
    ]
    fallback = issue(keys[12], 12, 300, {"san": ["DNS:ingress.local"]})
    for i in range(198):
        zone = f"svc{i}.example.com"
        names = [[f"api.{zone}"], [f"*.{zone}", zone], [f"*.{zone.upper()}"], [f"www.{zone}", f"API.{zone}"]][i % 4]
        host = [
            f"api.{zone}",
            f"Api.{zone}:8443",
            f"api.{zone}.:443",
            f"v2.api.{zone}",
            f"api.{zone}.",
            zone,
            f"www.{zone}",
        ][i % 7]
        san = [f"DNS:{name}" for name in names] + [f"URI:{zone}"]
        cert = issue(
            f"B{i:07X}",
            3 + i % 9,
            -2 if i % 23 == 0 else rng.integers(0, 900),
            {"san": san},
            since=1 if i % 29 == 0 else -100,
        )
        if i % 10 == 0:
            revoke(cert, 3 if i % 20 else 0, 1)
        endpoints.append((i + 1, host, day(i % 2) if i % 17 == 0 else None))
        leaves.append(cert)
        name = host.split(":")[0].rstrip(".").lower()
        replaced = issue(f"C{i:07X}", 3 + i % 9, -8, {"san": san}) if i % 8 == 3 else cert
        scan(i + 1, -20, replaced, sni=name)
        scan(i + 1, -6, cert, sni=name)
        if i >= 30 and i % 5 in (1, 3):  # the second scanner sends no name, and gets the load balancer's default
            scan(i + 1, -1, fallback)
        if i % 16 == 5:
            scan(i + 1, 2, issue(f"D{i:07X}", 3 + i % 9, 90, {"san": san}, since=1), sni=name)
    for cert in leaves[2::5]:
        revoke(cert, -int(rng.integers(1, 6)), 1, "ocsp")
    prefix = int(rng.integers(2**61, 2**62)) << 64
    for i in range(198, 208):
        name = f"api.svc{i}.example.com"
        san = {"san": [f"DNS:{name}"]}
        endpoints.append((i + 1, name, None))
        cert = issue(f"B{i:07X}", 3, rng.integers(10, 30), san, serial=prefix + i if i < 204 else None)
        scan(i + 1, -6, cert, sni=name)
        if i in (199, 202):  # two of six neighbouring 128-bit serials
            revoke(cert, -3, 1, "crl" if i % 2 else "ocsp")
        elif i in (204, 205):  # another site at the same address
            other = f"shop.svc{i}.example.com"
            scan(i + 1, -2, issue(f"E{i:07X}", 3, 300, {"san": [f"DNS:{other}"]}), sni=other)
        elif i > 205:  # a renewal, seen under another spelling of the same name
            scan(i + 1, -2, issue(f"E{i:07X}", 3, 300, san), sni=name.upper() if i % 2 else f"{name}.")
    reasons = [(1, "keyCompromise", "revoke"), (6, "certificateHold", "revoke"), (8, "removeFromCRL", "reinstate")]
    return {
        "pki_cert": pd.DataFrame(
            certs,
            columns=["cert_id", "subject_key", "issuer_key", "serial_no", "not_before", "not_after", "extensions"],
        ),
        "pki_anchor": pd.DataFrame(anchors, columns=["store", "cert_id", "added_on", "removed_on"]),
        "pki_crl_entry": pd.DataFrame(crl, columns=["issuer_key", "serial_no", "effective_on", "reason_code", "feed"]),
        "pki_crl_reason": pd.DataFrame(reasons, columns=["reason_code", "label", "effect"]),
        "net_endpoint": pd.DataFrame(endpoints, columns=["endpoint_id", "address", "retired_on"]),
        "net_scan": pd.DataFrame(scans, columns=["endpoint_id", "scanned_on", "cert_id", "handshake"]),
    }
