from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 6, 7, 17, 0)
POSTS = 16
# After the posts with traffic come quiet ones, and then these reposts, each with what it reposts.
REPOSTS = {80: 3, 81: 7, 82: 81, 83: 5}
RELEASES = [
    ("8.0", "Dark mode. Impressions are sent only for posts that were fully on screen."),
    ("8.1", "New outbox for poor connections. Ids are now assigned as a request leaves the phone."),
    ("8.2", "Uses the system's share sheet. The event fires when the sheet closes, with the app picked, if any."),
]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def as_tracked(rows, rng):
    """From 8.1 each delivery of a comment has an id of its own. In 8.2 a dismissed share sheet is a share too."""
    tracked, salt = [], int(rng.integers(16**8))
    for k, original in enumerate(rows):
        updated = original["event_time"] >= START + timedelta(minutes=10)
        build = RELEASES[original["user_id"] % 3 if updated else 0][0]
        row = {**original, "app_build": build, "text_hash": None, "target": None}
        text = row.pop("text")
        tracked.append(row)
        if row["reaction"] == "comment":
            row["text_hash"] = f"{(salt + (text or row['comment_id']) * 2654435761) % 16**8:08x}"
            if build != "8.0":
                row["comment_id"] = 10000 + 2 * k
                if k % 3 == 0:
                    tracked.append({**row, "comment_id": row["comment_id"] + 1, "arrives": row["arrives"] + 8})
        elif build == "8.2" and row["reaction"] == "share":
            row["target"] = str(rng.choice(["messages", "mail", "whatsapp"]))
        elif build == "8.2" and row["reaction"] == "impression" and k % 3:
            row["reaction"] = "share"
    return tracked


def generate(rng, params):
    rows = []

    def react(post, user, reaction, second, delay, comment=None, text=None):
        what = {"post_id": post, "user_id": user, "reaction": reaction, "comment_id": comment, "text": text}
        rows.append({**what, "event_time": START + timedelta(seconds=second), "arrives": second + delay})

    # Posts 0 and 1, the most popular, have one author, and so on in pairs for the first six.
    authors = [500 + (post // 2 if post < 6 else post) for post in range(POSTS)]
    weights = 1 / (2 + pd.RangeIndex(POSTS).to_numpy())
    for i in range(720):
        post, second = int(rng.choice(POSTS, p=weights / weights.sum())), i * 10 + int(rng.integers(0, 10))
        user = authors[post] if i % 29 == 0 else int(rng.integers(1, 70))
        if post == 3 and i > 300 and i % 5 == 0:
            post = 80
        delay = int(rng.integers(700, 1500)) if i % 17 == 0 else int(rng.integers(0, 70))
        kind = str(rng.choice(["like", "comment", "share", "impression"], p=[0.5, 0.2, 0.1, 0.2]))
        react(post, user, kind, second, delay, i * 10 if kind == "comment" else None)
        if kind == "like" and i % 4 == 0:
            # The undo overtakes its like, shares its second, or comes much later.
            wait, lag = [(3, delay - 10), (0, delay + 1), (1000, 0)][i // 4 % 3]
            react(post, user, "unlike", second + wait, max(lag, 0))
        elif kind == "comment" and i % 3 == 0:
            react(post, user, kind, second, delay + 20, i * 10)
        elif kind == "comment" and i % 5 == 0:
            for k in range(1, 5):
                react(post, user, kind, second + 15 * k, 0, i * 10 + k)
        elif kind == "share" and i % 2:
            react(post, user, kind, second + 40, 0)
    for user in range(200, 200 + int(rng.integers(20, 30))):  # A pile-on, while the post is hidden.
        react(0, user, "share", 2600 + int(rng.integers(0, 300)), 0)
    # After the evening's traffic, three posts tie on score, and one has a high score from too few readers.
    for post, likes, shares in [(10, 5, 0), (11, 5, 0), (12, 0, 2), (13, 10, 0), (14, 5, 1)]:
        for user in range(likes + shares):
            react(post, 100 + user, "like" if user < likes else "share", 10300 + int(rng.integers(0, 200)), 0)
    # Later still, readers meet one post through a repost and a repost of that. Some react in two places.
    for post, users in [(7, [100, 101, 102]), (81, [100, 103, authors[7]]), (82, [101, 104, 105])]:
        for user in users:
            react(post, user, "share" if user % 2 else "like", 13300 + int(rng.integers(0, 200)), 0)
    # A reader may well say the same thing twice.
    for user in (100, 101, 102):
        for k in (0, 1):
            react(8, user, "comment", 13250 + 200 * k + int(rng.integers(0, 50)), 0, 8000 + 2 * user + k, text=9001)
    decisions = [
        (0, "hide", 30),
        (0, "label", 42),
        (0, "restore", 70),
        (2, "shadow_hide", 55),
        (2, "restore", 58),
        (2, "shadow_hide", 95),
        (4, "label", 20),
        (6, "hide", 200),
    ]
    posts = [
        (post, authors[post] if post < POSTS else 600 + post, None, START - timedelta(minutes=int(minutes) + 5))
        for post, minutes in enumerate(rng.permutation(600)[: min(REPOSTS)])
    ]
    posts += [(post, 600 + post, of, START - timedelta(seconds=200 - post)) for post, of in REPOSTS.items()]
    return {
        "post_reactions": in_arrival_order(as_tracked(rows, rng)),
        "posts": pd.DataFrame(posts, columns=["post_id", "author_id", "repost_of", "published_at"]).astype(
            {"repost_of": "Int64"}
        ),
        "moderation_decisions": pd.DataFrame(
            [(post, decision, START + timedelta(minutes=minute)) for post, decision, minute in decisions],
            columns=["post_id", "decision", "decided_at"],
        ),
        "app_releases": pd.DataFrame(RELEASES, columns=["app_build", "note"]),
        "follows": pd.DataFrame({"follower_id": range(1, 17), "author_id": authors}),
    }
