from datetime import datetime, timedelta

import pandas as pd


def generate(rng, params):
    start = datetime(2024, 5, 1)
    posts = [(p, p - 8 if 8 < p <= 24 else None, "下架" if p in (3, 10) else "正常") for p in range(1, 29)]
    authors = [f"o{n:02}{letter}" for n in range(20) for letter in "xX"]
    states = [(a, start, "封禁") for a in authors[::7]] + [
        (a, start + timedelta(days=2), "正常") for a in authors[::14]
    ]
    # Sanctions that were made or lifted from the mini program's console.
    states += [
        (f"mp:{authors[7]}", start + timedelta(days=9), "正常"),
        (f"mp:{authors[10]}", start + timedelta(days=10), "封禁"),
        (f"mp:{authors[17]}", start + timedelta(days=11), "封禁"),
        (authors[17], start + timedelta(days=12), "正常"),
    ]
    comments, logs = [], []
    ids = iter((rng.permutation(4000) + 1).tolist())

    def review(comment, action, hour, undoes=None, reviewer=None):
        who = reviewer or ["ops01", "ops02", "bot-a"][comment % 3]
        logs.append((len(logs) + 1, comment, action, start + timedelta(days=20, hours=hour), undoes, who))

    for post in range(1, 27):
        for thread in range(3 + 16 // post):
            chain, at = [], start + timedelta(hours=int(rng.integers(200)))
            for n in range(int(rng.integers(4, 9))):
                comment = next(ids)
                parent = chain[-1 if n < 4 else rng.integers(n)] if chain else 9000 + post if thread == 1 else None
                at += timedelta(minutes=int(rng.integers(1, 50)))
                gone = (
                    at + timedelta(hours=1)
                    if thread == 0 and n < 2
                    else datetime(1970, 1, 1)
                    if comment % 3 == 0
                    else None
                )
                comments.append((comment, post, parent, authors[rng.integers(40)], at, gone))
                chain.append(comment)
                case = len(comments) % 24
                if case < 5:
                    review(comment, ["引战", "广告"][len(logs) % 2], 2)
                if case == 1:
                    review(comment, "撤销", 3, undoes=len(logs))
                elif case == 2:
                    review(comment, "抽检", 4)
                elif case == 3:
                    review(comment, "通过", 1 + len(comments) // 24 % 2)
                elif case == 4:
                    review(comment, "通过", 5)
                    review(comment, "撤销", 6, undoes=len(logs))
    for n, (comment, post, parent, author, *times) in enumerate(comments):
        if n % 12 == 11:  # bot-b only logs its opinion until noon
            review(comment, ["引战", "通过", "广告", "通过"][n // 12 % 4], 8, reviewer="bot-b")
        elif n % 36 == 8:
            review(comment, "广告", 14, reviewer="bot-b")
        if comment > 400 and times[0] >= start + timedelta(days=2) and n % 2:
            comments[n] = (comment, post, parent, f"mp:{author}", *times)
    # Appeals: each record after the first undoes the one before it.
    appeals = [["ops02", "ops01"], ["ops02", "ops01", "ops02"], ["bot-b"], ["ops02", "bot-b"]] * 2
    for n, reviewers in enumerate(appeals):
        comment = next(ids)
        comments.append((comment, 25 + n % 2, None, authors[1 + n % 5], start + timedelta(hours=150 + n), None))
        review(comment, ["广告", "引战"][n // 4], 2, reviewer="ops01")
        for step, reviewer in enumerate(reviewers):
            review(comment, "撤销", 3 + step, undoes=len(logs), reviewer=reviewer)
    releases = [
        (start - timedelta(days=40), "机审 bot-a 全量接入处置"),
        (start - timedelta(days=9), "点赞数改为异步汇总"),
        (start + timedelta(days=2), "小程序开放评论，沿用开放平台账号登录"),
        (start + timedelta(days=11), "评论列表每页由 20 条改为 30 条"),
        (start + timedelta(days=19), "机审 bot-b 旁路试跑，只出结论"),
        (start + timedelta(days=20, hours=12), "机审 bot-b 接入处置，存量不回刷"),
    ]
    actions = [("通过", "正常"), ("广告", "本条隐藏"), ("引战", "整楼移除"), ("抽检", None), ("撤销", None)]
    return {
        "post": pd.DataFrame(posts, columns=["post_id", "merged_into", "state"]),
        "cmt_comment": pd.DataFrame(
            comments, columns=["comment_id", "post_id", "parent_id", "author", "created_at", "deleted_at"]
        ),
        "cmt_action": pd.DataFrame(actions, columns=["action", "effect"]),
        "cmt_review_log": pd.DataFrame(
            logs, columns=["log_id", "comment_id", "action", "acted_at", "undoes_log_id", "reviewer"]
        ),
        "ops_release": pd.DataFrame(releases, columns=["released_at", "note"]),
        "user_state_log": pd.DataFrame(states, columns=["author", "changed_at", "state"]),
        "cmt_like": pd.DataFrame([(c[0], c[0] % 9) for c in comments[::5]], columns=["comment_id", "likes"]),
    }
