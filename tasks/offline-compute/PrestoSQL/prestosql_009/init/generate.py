import pandas as pd

# Version 7 is a hotfix, published while the draft was open.
VERSIONS = list(enumerate(["published", "published", "rolled_back", "published", "abandoned", "draft", "published"], 1))
GROUPS = [
    (1, "web", "10.1.0.0/26 10.1.1.9-10.1.1.100"), (1, "db", "10.2.0.0/25"), (1, "office", "10.3.0.0/23 @vpn"),
    (1, "vpn", "10.4.0.0/24"), (1, "prod", "@web @db @shared"), (1, "shared", "10.2.1.0/24 @prod"),
    (1, "corp", "@emea"), (1, "emea", "@uk"), (1, "uk", "@london"), (1, "london", "@campus"), (1, "campus", "@office"),
    (1, "partners", "198.51.100.0/25"), (1, "http", "tcp/80 tcp/443 @http-alt"),
    (1, "http-alt", "tcp/8000-8080"),
    (1, "admin", "tcp/22 tcp/3389 icmp"), (2, "db", "10.2.0.0/24"),
    (3, "web", "10.1.0.0/16"), (4, "vpn", "10.4.0.0/23"),
    (5, "admin", "tcp"),
    (6, "vpn", "10.4.1.0/24 10.4.0.9"), (6, "partners", None), (6, "http-alt", "tcp/8080 udp/443"),
    (7, "vpn", "10.4.0.0/23 10.3.1.200"), (7, "admin", "tcp/22 icmp"),
    (4, "lab", "10.5.0.0/24 !@quarantine"), (4, "quarantine", "10.5.0.64/26 !@cleaned"), (4, "cleaned", "10.5.0.100"),
    (4, "builders", "@lab 10.5.0.64"), (6, "cleaned", "10.5.0.101"),
]  # fmt: skip
ADDRESSES = [
    "@web",
    "@db",
    "@prod",
    "@corp",
    "@vpn",
    "@partners",
    "10.0.0.0/8 !@prod",
    "!@corp !@db",
    "@office 10.1.1.100",
    "@shared !10.2.0.64/26",
    "10.1.0.9-10.1.1.20",
]
SERVICES = ["@http", "@admin", "tcp/5432", "udp/53 tcp/53", "udp", "tcp !@admin", "@http !tcp/80", "tcp/1024-8000"]
PORTS = [22, 53, 80, 443, 443, 3389, 5432, 8000, 8080, 8081]
DNAT = [
    ("203.0.113.10", "tcp", 443, "10.1.0.9", 8080),
    ("203.0.113.10", "tcp", None, "10.2.0.20", None),
    ("203.0.113.11", "udp", 53, "10.2.1.9", None),
    ("203.0.113.11", "tcp", 8081, "10.1.1.100", 22),
    ("203.0.113.11", "tcp", None, "10.1.0.20", 443),
    ("203.0.113.11", "tcp", 5432, "10.2.0.20", None),
]


# (source, destination, TCP port) of the flows that follow number 600
PLANTED = [(f"10.5.0.{host}", "10.2.0.20", 5432) for host in (9, 64, 65, 100, 101)] + [
    ("10.5.0.9", "203.0.113.11", 5432),
    ("10.5.1.9", "10.1.0.20", 22),
    ("10.3.0.9", "10.1.0.20", 443),
]


def generate(rng, params):
    def pick(values):
        return values[int(rng.integers(len(values)))]

    def address():
        net = pick(["10.1.0", "10.1.1", "10.2.0", "10.2.1", "10.3.0", "10.3.1", "10.4.0", "10.4.1", "198.51.100"])
        return f"{net}.{pick([9, 20, 63, 64, 100, 101, 128, 200])}"

    outlines = [f"{a}.{b}" for a in (2, 9, 10) for b in (1, 2, 3, 9, 10, 11, 20)] + ["2.2.1", "9.10.2", "9.10.10", "3"]
    rules = [
        (1, 1, "1", "any", "@prod", "any", "log", "enabled"),
        (1, 2, "1.2", "@corp", "@web", "@http", "allow", "enabled"),
        (1, 3, "1.10", "any", "@web", "tcp", "reject", "enabled"),
        (3, 2, "1.2", "@corp", "@web", "@http", "deny", "enabled"),
        (1, 4, "1.11", "@partners", "@db", "any", "allow", "enabled"),
        (6, 5, "11", "@vpn", "any", "!udp", "allow", "enabled"),
        (4, 6, "1.3", "@builders", "@db", "tcp/5432", "allow", "enabled"),
        (4, 7, "1.4", "10.5.0.0/24 !@lab", "@db", "any", "deny", "enabled"),
        (6, 8, "1.5", "@partners !198.51.100.9", "@db", "any", "deny", "enabled"),
        (6, 9, "1.6", "10.5.1.0/24", "@web", "tcp/22", "allow", "enabled"),
        (7, 9, "1.6", "10.5.1.0/24", "@web", "any", "deny", "enabled"),
    ]
    for rule, index in enumerate(rng.permutation(len(outlines)), 10):
        for version in [1] + [2 + rule % 5] * (rule % 3 > 0):
            state = "enabled" if version == 1 or rule % 4 else pick(["disabled", "deleted"])
            outline = outlines[index] if version == 1 or rule % 2 else f"4.{rule}"
            lists = pick(["any", *ADDRESSES]), pick(ADDRESSES), pick(["any", *SERVICES])
            rules.append((version, rule, outline, *lists, pick(["allow", "allow", "deny"]), state))
    rules = [(*r[:3], *(entries.split() for entries in r[3:6]), *r[6:]) for r in rules]
    flows = []
    for flow in range(1, 801):
        source, target = address(), f"203.0.113.{pick([10, 11])}" if flow % 6 == 0 else address()
        protocol, number = pick([("TCP", "6")] * 6 + [("UDP", "17")] * 2 + [("ICMP", "1")])
        port = None if protocol == "ICMP" else pick(PORTS)
        if flow % 50 == 1:
            source, target, protocol, number, port = "10.3.0.9", "10.1.0.20", "TCP", "6", 443
        direction = "reply" if flow % 11 == 4 else "original"
        if 0 < flow - 600 <= len(PLANTED):
            (source, target, port), protocol, number, direction = PLANTED[flow - 601], "TCP", "6", "original"
        if port and flow > 400 and flow % 10 == 8:  # this sensor leaves ports in network byte order
            flows.append((flow, "host", source, target, number, port % 256 * 256 + port // 256, direction))
            if flow % 40 == 8:
                continue
        if flow % 3 != 0:
            flows.append((flow, "core", source, target, protocol, port, direction))
        if flow % 3 != 1:
            flows.append((flow, "edge", "::ffff:" + source, "::ffff:" + target, number, port, direction))
    return {
        "fw.version": pd.DataFrame(VERSIONS, columns=["version", "status"]),
        "fw.rule": pd.DataFrame(
            rules, columns=["version", "rule_id", "outline", "sources", "destinations", "services", "action", "state"]
        ),
        "fw.object_group": pd.DataFrame(
            [(v, n, m and m.split()) for v, n, m in GROUPS], columns=["version", "name", "members"]
        ),
        "fw.dnat": pd.DataFrame(DNAT, columns=["public_ip", "protocol", "public_port", "private_ip", "private_port"]),
        "ods.flow": pd.DataFrame(
            flows, columns=["flow_id", "sensor", "src_ip", "dst_ip", "protocol", "dst_port", "direction"]
        ),
        "dim.subnet_owner": pd.DataFrame({"cidr": ["10.1.0.0/16", "10.2.0.0/16"], "team": ["web", "data"]}),
    }
