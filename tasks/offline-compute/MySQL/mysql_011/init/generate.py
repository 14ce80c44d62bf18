from collections import defaultdict
from datetime import date, timedelta

import pandas as pd

TITLES = {
    "Crème Brûlée, Step by Step": "creme-brulee-step-by-step",
    "Salt & Pepper Squid": "salt-and-pepper-squid",
    "What's in Season?": "whats-in-season",
    "  Weißwurst: a Guide ": "weisswurst-a-guide",
    "Search": "search",
    "Top 10": "top-10",
    "ÉCLAIRS!": "eclairs",
    "About": "about",
}


def generate(rng, params):
    today = date.fromisoformat(params["publish_date"])
    titles = list(TITLES)
    articles, revisions, slugs, used = [], [], [], defaultdict(int)

    def issue(site, title, article, canonical):
        base = TITLES[title]
        used[site, base] += 1 + (used[site, base] == 2)  # a migration left gaps
        n = used[site, base] + (base in ("search", "about"))
        slugs.append(
            (
                site,
                base if n == 1 else f"{base}--{n}",
                base,
                article,
                canonical,
                today - timedelta(days=int(rng.integers(5, 300))),
            )
        )

    for article in range(1, 181):
        site = ["food", "food", "travel", "kids"][article % 4]
        first, second, third = (titles[i] for i in rng.permutation(8)[:3])
        articles.append((article, site))
        case = article % 7
        if case < 4 and site != "kids":
            issue(site, second, article, 1)
            if case == 1:
                issue(site, first, article, 0)
        revisions.append((article, 1, second, today - timedelta(days=3) if case < 4 else today))
        if case:
            revisions.append((article, 2, second.upper().replace("SS", "ß") if case == 2 else first, today))
            revisions.append((article, 3, third, None if article % 2 else today + timedelta(days=1)))
    letters = [("è", "e"), ("é", "e"), ("û", "u"), ("ß", "ss"), ("&", "and"), ("'", "")]
    return {
        "cms_article": pd.DataFrame(articles, columns=["article_id", "site"]),
        "cms_revision": pd.DataFrame(revisions, columns=["article_id", "revision", "title", "published_on"]),
        "cms_translit": pd.DataFrame(letters, columns=["letter", "replacement"]),
        "cms_reserved": pd.DataFrame(
            [(None, "search"), ("food", "about"), ("kids", "top-10")], columns=["site", "slug"]
        ),
        "cms_slug": pd.DataFrame(slugs, columns=["site", "slug", "base", "article_id", "is_canonical", "created_on"]),
    }
