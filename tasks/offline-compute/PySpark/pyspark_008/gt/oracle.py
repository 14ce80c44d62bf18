from collections import defaultdict
from datetime import date

import pandas as pd


def expected(inputs, params):
    aliases = dict(zip(inputs["dim.topic_alias"]["alias"], inputs["dim.topic_alias"].topic, strict=True))
    boards = defaultdict(lambda: defaultdict(list))
    for post in inputs["ods.forum_post"].itertuples():
        if post.status == "正常" and 0 <= (date.fromisoformat(params["bizdate"]) - post.published_at.date()).days < 7:
            written = {text.strip().lower() for text in post.body.split("#")[1:-1:2]} - {""}
            for topic in {aliases.get(text, text) for text in written}:
                boards[post.board][topic].append(post.author_id)
    rows = []
    for board, topics in boards.items():
        ranked = sorted((-len(set(authors)), -len(authors), topic) for topic, authors in topics.items())
        rows += [(board, rank, topic, -authors, -posts) for rank, (authors, posts, topic) in enumerate(ranked[:5], 1)]
    return {"ads.board_hot_topic": pd.DataFrame(rows, columns=["board", "rank_no", "topic", "authors", "posts"])}
