from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 9, 3, 12, 0)
VERDICTS = [("V0", "正常", "放行"), ("V1", "设备农场", "拦截"), ("V2", "疑似误触", "放行"), ("V3", "脚本点击", "拦截")]
ADVERTISERS = ["青禾教育", "云途旅行", "小满茶饮", "北辰汽车", "拾光影像", "山海户外"]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    shows, clicks = [], []

    def click(ad, second, verdict):
        price, time = int(rng.integers(200, 3000)), START + timedelta(seconds=second)
        arrives = second + int(rng.integers(0, 25))
        clicks.append({**ad, "price_li": price, "verdict_cd": verdict, "click_time": time, "arrives": arrives})

    for i in range(600):
        second = i * 6 + int(rng.integers(0, 6))
        for slot in range(1, 2 + (i % 3 == 0)):
            ad = {"request_id": f"q{i:04d}", "slot_no": slot}
            campaign = "C5" if i % 50 == 49 else f"C{min(int(rng.geometric(0.4)) - 1, 4)}"
            show = {**ad, "campaign_id": campaign, "show_time": START + timedelta(seconds=second)}
            shows += [{**show, "arrives": second + int(rng.integers(0, 25))} for _ in range(1 + (i % 16 == 0))]
            if campaign == "C5" or slot == 2:
                continue
            if i % 20 == 0:
                click(ad, second + [0, 300, 301, -3][i // 20 % 4], "V0")
            elif i % 20 == 1:
                for offset, verdict in [(4, "V3"), (9, None), (15, "V0")]:
                    click(ad, second + offset, verdict)
            elif rng.random() < 0.3:
                verdict = ["V0", "V0", "V0", "V1", "V2", None][int(rng.integers(6))]
                click(ad, second + int(rng.integers(1, 380)), verdict)
    click({"request_id": "q9999", "slot_no": 1}, 700, "V0")
    return {
        "dwd_ad_impression": in_arrival_order(shows),
        "dwd_ad_click": in_arrival_order(clicks),
        "dim_spam_verdict": pd.DataFrame(VERDICTS, columns=["verdict_cd", "verdict_name", "handling"]),
        "dim_campaign": pd.DataFrame({"campaign_id": [f"C{n}" for n in range(6)], "advertiser": ADVERTISERS}),
    }
