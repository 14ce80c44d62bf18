import pandas as pd

ENDPOINTS = ["GET /home", "GET /home", "GET /search", "POST /cart", "POST /checkout"]
SERVICES = ["gateway", "catalog", "pricing", "stock", "payments", "postgres", "redis", "mailer"]
BRIDGED = ("pricing", "payments", "postgres")  # their tracer keeps only the low 64 bits of a trace id
EPOCH_US = 1_717_236_000_000_000


def generate(rng, params):
    spans, updated = [], []
    trace_ids = [rng.bytes(16).hex() for _ in range(128)]

    def span(trace, parent, service, start, end, failed=False, kind="SERVER", span_id=None):
        """Times are in milliseconds from the start of the trace."""
        origin = EPOCH_US + trace * 7_000_000
        span_id = span_id or f"{len(spans) * 37 % 251:02x}"
        record = {
            "trace_id": trace_ids[trace][16:].zfill(32) if service in BRIDGED else trace_ids[trace],
            "span_id": span_id,
            "parent_id": parent,
            "name": f"{service}.call" if parent else str(rng.choice(ENDPOINTS)),
            "kind": kind,
            "start_us": origin + 1000 * int(start),
            "end_us": origin + 1000 * int(end),
            "status": "ERROR" if failed else str(rng.choice(["OK", "UNSET"])),
            "attributes": {"sample.weight": str(rng.choice([5, 20]))} if rng.random() < 0.4 else {"zone": "a"},
        }
        if service == "gateway" and trace >= 70 and (weight := record["attributes"].pop("sample.weight", None)):
            record["attributes"]["sampler.probability"] = str(1 / int(weight))  # the upgraded gateway
        if service == "stock" and parent:  # its tracer drops the leading zeros of the id that it was called with
            record["parent_id"] = f"{int(parent, 16):x}"
        spans.append((service, record))
        return span_id

    def grow(trace, parent, start, end, depth, failed):
        for _ in range(int(rng.integers(depth == 1, 4)) if depth < 4 and end - start > 8 else 0):
            opens = int(rng.integers(start - 3, end))
            closes = opens + int(rng.integers(1, (end - start) * 2 // 3))
            fails = rng.random() < (0.6 if failed else 0.1)
            kind = "CONSUMER" if rng.random() < 0.08 else "SERVER"
            child = span(trace, parent, SERVICES[int(rng.integers(depth, 8))], opens, closes, fails, kind)
            grow(trace, child, opens, closes, depth + 1, fails)

    for trace in range(120):
        end, failed = int(rng.integers(100, 900)), trace % 3 == 0
        root = span(trace, [None, ""][trace % 2], "gateway", 0, end, failed)
        if trace % 20 == 1:  # exported early, and again once it had ended
            updated.append(("gateway", {**spans[-1][1], "end_us": spans[-1][1]["end_us"] + 50_000, "status": "ERROR"}))
        grow(trace, root, 0, end, 1, failed)
        if trace % 20 == 2:
            span(trace, "fe", "stock", 5, 60, True)  # its parent was lost
        if trace % 40 == 6:
            span(trace, None, "gateway", 10, 50)
    for trace in range(120, 124):
        root = span(trace, None, "gateway", 0, 300, True)
        recovered = span(trace, root, "catalog", 10, 100)
        span(trace, span(trace, recovered, "pricing", 20, 90, True), "redis", 30, 40, True)
        slow = span(trace, root, "payments", 100, 340, True)
        span(trace, slow, "postgres", 250, 330, True)
        span(trace, slow, "stock", 120, 260)
        span(trace, slow, "redis", 310, 320, True)
        span(trace, root, "mailer", 50, 300, kind="CONSUMER")
    for trace in range(124, 128):
        root = span(trace, None, "gateway", 0, 400, True, span_id="c4")
        span(trace, root, "catalog", 10, 150, trace % 2 == 0, span_id="0b")
        span(trace, "0b", "stock", 20, rng.integers(60, 140), True, span_id="5e")
        span(trace, root, "pricing", 160, rng.integers(300, 390), trace % 2 == 1, span_id="71")
        on_old_host = spans[-1][1]  # which writes milliseconds
        on_old_host.update({name: on_old_host[name] // 1000 for name in ("start_us", "end_us")})
        span(trace, "71", "redis", 170, 200, span_id="9a")

    batches = []
    for exported in (spans, spans[::17], updated):
        for service in SERVICES:
            own = [record for name, record in exported if name == service]
            for i in range(0, len(own), 12):
                batches.append((len(batches) + 1, {"service.name": service, "env": "prod"}, own[i : i + 12]))
    return {
        "ods.otel_batch": pd.DataFrame(batches, columns=["batch_id", "resource", "spans"]),
        "dim.service_owner": pd.DataFrame({"service": SERVICES, "team": rng.choice(["edge", "commerce", "data"], 8)}),
    }
