import json
from datetime import datetime, timedelta

import pandas as pd

SERVICES = ["订单", "订单", "订单", "搜索", "搜索", "支付", "库存", "消息"]
FORMATS = [
    ("旧", "$.rid", "请求 ID"),
    ("旧", "$.upstream", "后端服务"),
    ("旧", "$.code", "HTTP 状态码"),
    ("旧", "$.cost", "耗时，秒，三位小数"),
    ("旧", "$.time", "请求时间，北京时间"),
    ("新", "$.v", "固定为 2，旧格式没有此字段"),
    ("新", "$.req.id", "请求 ID"),
    ("新", "$.req.service", "后端服务"),
    ("新", "$.resp.status", "HTTP 状态码"),
    ("新", "$.resp.ms", "耗时，毫秒"),
    ("新", "$.ts", "请求时间，Unix 毫秒时间戳"),
]
DAY = timedelta(days=1)


def generate(rng, params):
    today = datetime.fromisoformat(params["bizdate"])
    logs, history = [], []
    ids = iter(rng.permutation(9000))

    def request(age, second=None):
        at = today - age * DAY + timedelta(seconds=int(rng.integers(86400)) if second is None else second)
        status = int(rng.choice([200] * 8 + [404, 502]))
        return f"r{next(ids):05}", str(rng.choice(SERVICES)), status, int(rng.integers(3, 2500)), at

    def log(rid, service, status, ms, at, new, arrival=today, cut=False):
        if new:
            epoch = int((at - datetime(1970, 1, 1, 8)).total_seconds()) * 1000 + int(rng.integers(1000))
            record = {"v": 2, "req": {"id": rid, "service": service}, "resp": {"status": status, "ms": ms}, "ts": epoch}
        else:
            record = {"rid": rid, "upstream": service, "code": str(status), "time": str(at), "cost": f"{ms / 1000:.3f}"}
        line = json.dumps(record, ensure_ascii=False)
        logs.append((len(logs) + 1, line[:-4] if cut else line, str(arrival.date())))

    for i in range(300):
        age = i % 3 + 1
        row = request(age)
        history.append((*row[:4], str(row[4]), str(row[4].date()), str(row[4].date())))
        if age == 1:
            log(*row, i % 2, arrival=today - DAY)
        if i % 10 == 0:  # 隔天重发
            log(*row, i % 20)
    for i in range(500):
        row = request(int(rng.choice([0] * 8 + [1, 2])))
        if i % 50 == 0:
            log(*row, i % 100, cut=True)
        log(*row, i % 2)
        if i % 25 == 0:  # 重发时耗时被重新计过
            log(*row[:3], row[3] + 40, row[4], i % 2)
    for new in (False, True):
        for age in (-1, 0, 2, 3):
            log(*request(age, 0), new)
            log(*request(age, 86399), new)
        log("", *request(0)[1:], new)
        log(None, *request(0)[1:], new)
        log(*request(0), new, cut=True)
        log(*request(0), new, arrival=today + DAY)

    return {
        "ods.gateway_log": pd.DataFrame(logs, columns=["log_offset", "line", "ingest_dt"]),
        "dim.gateway_log_format": pd.DataFrame(FORMATS, columns=["format_name", "json_path", "meaning"]),
        "dim.gateway_site": pd.DataFrame({"site": ["hz1", "cd2"], "city": ["杭州", "成都"]}),
        "dwd.gateway_request": pd.DataFrame(
            history, columns=["request_id", "service", "status", "latency_ms", "request_time", "ingest_dt", "dt"]
        ),
    }
