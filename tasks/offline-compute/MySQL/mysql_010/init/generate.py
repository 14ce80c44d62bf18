from datetime import date, timedelta

import pandas as pd

WORDS = ["café 加盟", "cafe 加盟", "rosé 香槟", "rose 香槟", "iphone 手机壳", "上海 搬家", "spa 团购", "雅思 网课"]
ALIASES = {"EXACT": ["精确", "精确匹配", "exact"], "PHRASE": ["短语", "词组"]}


def generate(rng, params):
    today = date.fromisoformat(params["batch_date"])
    groups = [(g, 150 + 10 * g, 30 + 5 * g, int(g % 7 == 0)) for g in range(1, 16)]
    history, uploads = [], []
    for group in range(1, 17):
        for n, (word, match) in enumerate((w, m) for w in WORDS for m in ALIASES):
            if group < 16 and (group + n) % 3:
                created = today - timedelta(days=int(rng.integers(20, 90)))
                history.append(
                    (
                        group,
                        word,
                        match,
                        int(rng.integers(120, 900)),
                        "暂停" if n % 3 else "启用",
                        created,
                        created + timedelta(days=5),
                    )
                )
            for _ in range((group * 3 + n) % 4):
                text = [word, word.upper(), f" {word}\u3000", word.replace(" ", "\u3000  ")][rng.integers(4)]
                bid = [None, "", "0.2", f"{rng.integers(100, 900) / 100:.2f}"][rng.integers(4)]
                state = [None, "", "启用", "暂停"][rng.integers(4)]
                uploads.append((today, group, text, str(rng.choice(ALIASES[match])), bid, state))
        uploads += [(today, group, "\u3000", "精确", "1.00", None), (today, group, WORDS[0], "智能", "2.00", None)]
        uploads.append((today + timedelta(days=1), group, WORDS[5], "精确", "9.99", "暂停"))
    rows = [(uploads[i][0], n + 1, *uploads[i][1:]) for n, i in enumerate(rng.permutation(len(uploads)))]
    return {
        "sem_group": pd.DataFrame(groups, columns=["group_id", "default_bid_fen", "floor_bid_fen", "is_deleted"]),
        "sem_match_alias": pd.DataFrame([(a, m) for m in ALIASES for a in ALIASES[m]], columns=["alias", "match_type"]),
        "sem_upload": pd.DataFrame(
            rows, columns=["batch_date", "row_no", "group_id", "keyword", "match_text", "bid", "state"]
        ),
        "sem_negative_word": pd.DataFrame([(1, "免费")], columns=["group_id", "word"]),
        "sem_keyword": pd.DataFrame(
            history, columns=["group_id", "keyword", "match_type", "bid_fen", "state", "created_on", "updated_on"]
        ),
    }
