from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 7, 26, 0, 0)
# 每个机房的阈值：生效的分钟、告警线、恢复线。
LINES = {
    "亦庄一号": [(0, 32, 28), (50, 36, 32)],
    "南沙二号": [(12, 34, 30), (70, 30, 26)],
    "张北三号": [(0, 32, 28)],
}
# 一分钟一个字符：H 热，C 凉，m 居中，= 正好压告警线，x 自检失败，. 断报。
PHRASES = [
    "HHHHmCmHHHmCC",
    "HHmHH=HHCC",
    "HxHHHCxCm",
    "HH...HHmCC",
    "H..HHmC...CmHCC",
    "HHHCCHHHHCCm",
    "mCCmmCCCmmCCmmCC",
]
CHANGES = [
    ("BG-0711", "张北三号更换精密空调滤网，不涉及采集。"),
    ("BG-0724", "采集网关改为每分钟定时上报，数值取自网关缓存里各传感器最近一次的应答。"),
    ("BG-0725", "传感器固件 3.1 灰度：改用原厂海外版的测温驱动，报文模板未改。"),
    ("BG-0726", "传感器固件 3.2 灰度：基于 3.0 修复看门狗误重启的问题。"),
]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    readings, changes = [], []
    for room, lines in LINES.items():
        for minute, alarm, recover in lines:
            change = {"room_name": room, "alarm_line": alarm, "recover_line": recover}
            changes.append({**change, "effect_time": START + timedelta(minutes=minute), "arrives": minute})
    for n in range(14):
        room = list(LINES)[n % 2 if n < 12 else 2]
        story = "".join(PHRASES[i] for i in rng.permutation(len(PHRASES))) + ("HHHHmCm" if n % 3 == 0 else "mCC")
        story = ("HHHHH" if n % 4 == 1 else "m" * int(rng.integers(0, 6))) + story
        # 两个传感器在五分钟里重启了两次，采样计数各从头数起。
        reboots = [story.index("HHHCCHHHHCCm") + wait for wait in (0, 5)] if n in (2, 8) else []
        if n >= 12:  # 这个机房没有告警，只是传感器自检失败后紧接着断报。
            story = ("m" * int(rng.integers(25, 45)) + "Hx.H").ljust(60, "m")
        sample_no, upgraded = int(rng.integers(1000, 9000)), int(rng.integers(15, 30))
        for minute, letter in enumerate(story):
            stamp = {
                "collect_time": START + timedelta(minutes=minute),
                "arrives": minute * 60 + int(rng.integers(0, 170)),
            }
            if letter == ".":  # 传感器没有应答，网关把上一次采样换个时间再报一遍，不带自检结果。
                readings.append(readings[-1] | stamp | {"self_check": None})
                continue
            sample_no = 1 if minute in reboots else sample_no + 1
            # 固件 3.1 报的是华氏度，单位却仍写 C。
            firmware = "3.0" if minute < upgraded or n % 5 == 2 else ["3.1", "3.2", "3.0"][n % 3]
            _, alarm, recover = max((line for line in LINES[room] if line[0] <= minute), default=LINES[room][0])
            swing = int(rng.integers(1, 8)) / 2
            celsius = {"H": alarm + swing, "C": recover - swing, "m": recover + swing, "=": alarm, "x": 85}[letter]
            fahrenheit = n % 5 == 2
            readings.append(
                {
                    "room_name": room,
                    "rack_id": f"R{n:02d}",
                    "firmware": firmware,
                    "sample_no": sample_no,
                    "temp_value": f"{celsius * 1.8 + 32 if fahrenheit or firmware == '3.1' else celsius:.1f}",
                    "temp_unit": "F" if fahrenheit else "C",
                    "self_check": "失败" if letter == "x" else None if n % 4 == 3 and minute % 2 else "通过",
                    **stamp,
                }
            )
    return {
        "ods_rack_temp": in_arrival_order(readings),
        "ods_room_threshold": in_arrival_order(changes),
        "ops_change_log": pd.DataFrame(CHANGES, columns=["change_no", "summary"]),
        "dim_room": pd.DataFrame({"room_name": [*LINES, "贵安四号"], "city": ["北京", "广州", "张家口", "贵阳"]}),
    }
