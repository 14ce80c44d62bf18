from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 8, 10, 20, 0)
GIFTS = [("小心心", 1), ("棒棒糖", 9), ("墨镜", 99), ("跑车", 1200)]
CHANNELS = ["游戏", "唱跳", "户外"]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    rows = []

    def send(room, channel, sender, gift, combo, source, second, delay=0):
        rows.append(
            {
                "room_id": room,
                "anchor_id": 9000 + room,
                "channel": channel,
                "sender_id": sender,
                "gift_name": gift[0],
                "unit_coins": gift[1],
                "combo_cnt": combo,
                "pay_source": source,
                "send_time": START + timedelta(seconds=second),
                "arrives": second + delay,
            }
        )

    for i in range(1600):
        room = 100 + int(rng.zipf(1.2)) % 21
        gift = GIFTS[int(rng.choice(4, p=[0.4, 0.35, 0.22, 0.03]))]
        combo = None if i % 3 else int(rng.integers(2, 11))
        source = "背包" if i % 8 == 0 else str(rng.choice(["余额", "快捷支付"]))
        sender = 9000 + room if i % 31 == 0 else int(rng.integers(1, 260))
        send(room, CHANNELS[room % 3], sender, gift, combo, source, i * 3, int(rng.integers(0, 14)))
    for base in range(0, 4200, 600):
        # 压哨的大额礼物：一笔赶上发榜，一笔没赶上。
        for delay in (10, 90):
            room = int(rng.integers(100, 121))
            send(room, CHANNELS[room % 3], 777, GIFTS[3], 5, "余额", base + 597, delay)
        # 小频道里三个直播间金币相同。
        n = int(rng.integers(2, 9))
        for room, sender, combo in [(202, 1, 2 * n), (201, 2, 2 * n), (203, 3, n), (203, 4, n)]:
            send(room, "读书", sender, GIFTS[1], combo, "余额", base + int(rng.integers(0, 500)))
    rooms = [*range(100, 121), 201, 202, 203]
    return {
        "dwd_live_gift": in_arrival_order(rows),
        "dim_live_room": pd.DataFrame({"room_id": rooms, "room_name": [f"{room}号直播间" for room in rooms]}),
    }
