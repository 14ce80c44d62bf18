from functools import cache
from ipaddress import ip_address, ip_network

import pandas as pd

PROTOCOLS = {"1": "icmp", "6": "tcp", "17": "udp"}


@cache
def covers(entry, value):
    if entry == "any":
        return True
    if isinstance(value, tuple):
        protocol, _, ports = entry.partition("/")
        ends = ports.split("-")
        return protocol == value[0] and (not ports or int(ends[0]) <= value[1] <= int(ends[-1]))
    if "-" in entry:
        low, high = map(ip_address, entry.split("-"))
        return low <= ip_address(value) <= high
    return ip_address(value) in ip_network(entry)


class Policy:
    def __init__(self, inputs, statuses):
        rules, self.groups = {}, {}
        for status in statuses:
            for version in sorted(v.version for v in inputs["fw.version"].itertuples() if v.status == status):
                rules |= {r.rule_id: r for r in inputs["fw.rule"].itertuples() if r.version == version}
                for g in inputs["fw.object_group"].itertuples():
                    if g.version == version:
                        self.groups["@" + g.name] = list(g.members) if pd.api.types.is_list_like(g.members) else []
        rules = [r for r in rules.values() if r.state == "enabled" and r.action != "log"]
        self.rules = sorted(rules, key=lambda r: [int(n) for n in r.outline.split(".")])

    def holds(self, entry, value, path=()):
        if not entry.startswith("@"):
            return covers(entry, value)
        members = self.groups.get(entry)
        return bool(members) and entry not in path and self.matches(members, value, (*path, entry))

    def matches(self, entries, value, path=()):
        plain = [e for e in entries if e[0] != "!"] or ["any"]
        return any(self.holds(e, value, path) for e in plain) and not any(
            self.holds(e[1:], value, path) for e in entries if e[0] == "!"
        )

    def decide(self, *values):
        for rule in self.rules:
            if all(map(self.matches, (rule.sources, rule.destinations, rule.services), values)):
                return rule.rule_id, rule.action == "allow"
        return None, False


def expected(inputs, params):
    live, draft = Policy(inputs, ["published"]), Policy(inputs, ["published", "draft"])
    dnat = {
        (n.public_ip, n.protocol, None if pd.isna(n.public_port) else n.public_port): n
        for n in inputs["fw.dnat"].itertuples()
    }
    rows = []
    for flow in inputs["ods.flow"].query("direction == 'original'").drop_duplicates("flow_id").itertuples():
        source, target = flow.src_ip.removeprefix("::ffff:"), flow.dst_ip.removeprefix("::ffff:")
        protocol = PROTOCOLS.get(flow.protocol, flow.protocol.lower())
        port = None if pd.isna(flow.dst_port) else flow.dst_port
        if flow.sensor == "host" and port is not None:
            port = int.from_bytes(int(port).to_bytes(2, "big"), "little")
        if entry := dnat.get((target, protocol, port)) or dnat.get((target, protocol, None)):
            target, port = entry.private_ip, port if pd.isna(entry.private_port) else entry.private_port
        (old, was), (new, now) = (policy.decide(source, target, (protocol, port)) for policy in (live, draft))
        rows.append(
            (flow.flow_id, old, new, "unchanged" if was == now else "newly_allowed" if now else "newly_blocked")
        )
    decided = {rule.rule_id: [row[3] for row in rows if row[2] == rule.rule_id] for rule in draft.rules}
    usage = [(rule, len(effects), len(effects) - effects.count("unchanged")) for rule, effects in decided.items()]
    return {
        "sec.flow_verdict": pd.DataFrame(rows, columns=["flow_id", "live_rule_id", "draft_rule_id", "effect"]),
        "sec.draft_rule_usage": pd.DataFrame(usage, columns=["rule_id", "flow_cnt", "changed_cnt"]),
    }
