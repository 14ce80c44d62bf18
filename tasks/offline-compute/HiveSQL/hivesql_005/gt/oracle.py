"""Counts article by article, with a set of topics for each."""

from collections import Counter

import pandas as pd


def expected(inputs, params):
    synonyms = inputs["dim.tag_synonym"].set_index("tag")["topic"].to_dict()
    views = inputs["dws.kb_article_views"].groupby("article_id")["views"].sum()
    latest = inputs["ods.kb_article_revision"].sort_values("revision").drop_duplicates("article_id", keep="last")
    articles, viewed = Counter(), Counter()
    for article in latest[latest["status"] == "published"].itertuples():
        typed = "" if pd.isna(article.tags) else article.tags
        tags = {tag.strip().lower() for tag in typed.replace(";", ",").split(",")} - {""}
        for topic in {synonyms.get(tag, tag) for tag in tags} or {"(untagged)"}:
            articles[article.section, topic] += 1
            viewed[article.section, topic] += int(views.get(article.article_id, 0))
    rows = [(*key, count, viewed[key]) for key, count in articles.items()]
    return {"ads.topic_article_stats": pd.DataFrame(rows, columns=["section", "topic", "article_cnt", "view_cnt"])}
