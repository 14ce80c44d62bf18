from datetime import datetime, timedelta

import pandas as pd

BOARDS = ["户外", "数码", "美食", "职场", "亲子", "摄影"]
TOPICS = [
    "露营",
    "CityWalk",
    " 露营 ",
    "AI绘画",
    "城市漫步",
    "野营",
    "ai绘画",
    "减脂餐",
    "citywalk",
    "周末去哪",
    "开箱",
    "早八",
    " ",
]
ALIASES = [("野营", "露营"), ("citywalk", "城市漫步"), ("减肥餐", "减脂餐")]


def generate(rng, params):
    today = datetime.fromisoformat(params["bizdate"])
    posts = []

    def post(board, body, at, status="正常"):
        posts.append((len(posts) + 1, board, int(150 * rng.random() ** 2), body, status, at))

    for _ in range(900):
        tags = [f"#{TOPICS[int(13 * rng.random() ** 1.5)]}#" for _ in range(int(rng.integers(4)))]
        body = (
            "今天分享"
            + str(rng.choice(["", "，还有"])).join(tags)
            + str(rng.choice(["欢迎交流", "\n求推荐", "坐标3#楼"]))
        )
        at = today + timedelta(seconds=int(rng.integers(-8 * 86400, 2 * 86400)))
        post(BOARDS[int(6 * rng.random() ** 1.4)], body, at, str(rng.choice(["正常"] * 8 + ["已删除", "审核中"])))
    for board in BOARDS:
        post(board, "#露营##野营#装备清单", today + timedelta(hours=23, minutes=59))
        post(board, "#露营#出发", today - timedelta(days=6))
    post("公告", "#社区公约##新人必读#", today)

    return {
        "ods.forum_post": pd.DataFrame(
            posts, columns=["post_id", "board", "author_id", "body", "status", "published_at"]
        ),
        "dim.topic_alias": pd.DataFrame(ALIASES, columns=["alias", "topic"]),
        "ods.post_like": pd.DataFrame({"post_id": rng.integers(1, 900, 400), "user_id": rng.integers(150, size=400)}),
    }
