import json
from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 10, 19, 19, 0)
CLASSES = [
    ("K1", "函数与导数", 5, 35),
    ("K2", "文言文精读", 10, 40),
    ("K3", "电磁感应", 30, 55),
    ("K4", "竞赛答疑", 45, 55),
]
# 账号并入了哪个账号。被并入的账号自己也可能再并入别的。
MERGES = {203: 253, 253: 3, 206: 256, 256: 286, 286: 6, 207: 9, 208: 8, 209: 259, 259: 4}
# 这两台设备的 ext 里没有 did。
WITHOUT_DID = ["pad-43", "pad-44"]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def as_reported(signals, rng):
    """web-2.0 的设备号是个常量，真的只留在 ext 里；hd-5.3 把“心跳”和“离开”报反了。最早上线的设备都是旧版。"""
    versions = ["hd-5.2", "web-2.0", "hd-5.3", "web-1.9"]
    devices = signals["device_id"].unique()
    players = {device: versions[k % 4 if k >= 8 else k % 2 * 3] for k, device in enumerate(devices)}
    players |= dict.fromkeys(WITHOUT_DID, "hd-5.2")
    serials = dict(zip(devices, (f"d{n:06x}" for n in rng.choice(16**6, len(devices), replace=False)), strict=True))
    player, serial, kind = signals["device_id"].map(players), signals["device_id"].map(serials), signals["signal_type"]
    extras = [
        {"buffer_ms": int(rng.integers(200, 4000))} | ({} if device in WITHOUT_DID else {"did": serials[device]})
        for device in signals["device_id"]
    ]
    return signals.assign(
        player=player,
        ext=[json.dumps(extra) for extra in extras],
        device_id=serial.mask(player == "web-2.0", "d41d8cd"),
        signal_type=kind.mask(player == "hd-5.3", kind.replace({"心跳": "离开", "离开": "心跳"})),
    )


def generate(rng, params):
    rows = []

    def signal(device, user, course, kind, second, delay=None):
        delay = int(rng.integers(0, 100)) if delay is None else delay
        who = {"device_id": device, "user_id": user, "class_id": course, "signal_type": kind}
        rows.append({**who, "signal_time": START + timedelta(seconds=second), "arrives": second + delay})

    def watch(device, user, course, second, beats, leaves):
        signal(device, user, course, "进入", second)
        for k in range(beats):
            second += 200 if (k + user) % 19 == 0 else 60
            signal(device, user, course, "心跳", second, 300 if (k + user) % 13 == 0 else None)
        if leaves == "同一秒":
            signal(device, user, course, "离开", second, 101)
        elif leaves:
            second += int(rng.integers(1, 50))
            signal(device, user, course, "离开", second)
        return second

    for user in range(1, 43):
        course, _, begin, end = CLASSES[user % 3]
        second = begin * 60 + (int(rng.integers(-3, 5)) * 60 if user % 4 == 0 else int(rng.integers(-200, 500)))
        beats = int(rng.integers(8, end - begin))
        leaves = "同一秒" if user % 7 == 3 else user % 2 == 0 and user % 5 > 0
        last = watch(f"pad-{user}", user, course, second, beats, leaves)
        if user % 5 == 0:  # 不发“离开”就换课，或者换了账号。
            other = user + 100 if user % 10 == 0 else user
            watch(f"pad-{user}", other, CLASSES[(user + 1) % 3][0], last + int(rng.integers(5, 40)), 6, True)
        if user % 6 == 1:
            watch(f"phone-{user}", user, course, second + int(rng.integers(100, 400)), 9, False)
    watch("pc-900", 900, "K1", 200, 28, True)
    watch("pc-901", 900, "K3", 2200, 10, True)
    watch("pad-77", 77, "K2", 100, 2, True)
    for user, course in [(203, "K1"), (206, "K1"), (207, "K1"), (209, "K2")]:
        watch(f"pad-{user}", user, course, int(rng.integers(700, 1000)), 10, True)
    watch("pad-43", 43, "K2", int(rng.integers(1300, 1500)), 4, True)
    watch("pad-44", 44, "K3", int(rng.integers(2100, 2300)), 4, True)
    staff = [("K1", 900, "主讲"), ("K1", 900, "场控"), ("K2", 4, "助教"), ("K3", 901, "主讲"), ("K3", 208, "助教")]
    merges = MERGES | {user: user - 100 for user in range(150, 176, 2)}
    students = [(user, ["高一", "高二", "高三"][user % 3], merges.get(user)) for user in range(1, 301)]
    return {
        "dwd_class_signal": as_reported(in_arrival_order(rows), rng),
        "dim_class": pd.DataFrame(
            [(key, name, START + timedelta(minutes=a), START + timedelta(minutes=b)) for key, name, a, b in CLASSES],
            columns=["class_id", "class_name", "begin_time", "end_time"],
        ),
        "dim_class_staff": pd.DataFrame(staff, columns=["class_id", "user_id", "staff_role"]),
        "dim_student": pd.DataFrame(students, columns=["user_id", "grade_name", "merged_into"], dtype=object),
    }
