"""Article revisions with untidy tags."""

import pandas as pd

TAGS = ["Kubernetes", "k8s", "postgres", "PG", "SSO", "billing", "C++", "node.js", "rate limits", "API", "backup"]
SYNONYMS = [("k8s", "kubernetes"), ("kube", "kubernetes"), ("pg", "postgresql"), ("postgres", "postgresql")]
SECTIONS = [("how-to", "imani"), ("reference", "jonas"), ("troubleshooting", "mei")]


def tags_of(n, rng):
    if n % 8 == 0:
        return [None, "", " , ;"][n % 3]
    tags = [str(tag) for tag in rng.choice(TAGS, int(rng.integers(1, 4)))]
    if n % 8 == 1:
        tags += ["kube", "K8S "]
    return str(rng.choice([",", ", ", "; "])).join(tags) + ("," if n % 5 == 0 else "")


def generate(rng, params):
    revisions, views = [], []
    for n in range(340):
        section = SECTIONS[int(rng.choice(3, p=[0.6, 0.25, 0.15]))][0]
        count = 1 + n % 3
        for revision in range(1, count + 1):
            withdrawn = revision == count and n % 7 == 0
            status = str(rng.choice(["draft", "archived"])) if withdrawn else "published"
            revisions.append((100 + n, revision, section, status, tags_of(n + count - revision, rng)))
        if n % 13:
            views += [(100 + n, platform, int(rng.lognormal(5, 1.5))) for platform in ["web", "app"][: 1 + n % 2]]
    revisions.append((900, 1, "reference", "published", "webhooks"))  # A topic that has no views at all.
    return {
        "ods.kb_article_revision": pd.DataFrame(
            revisions, columns=["article_id", "revision", "section", "status", "tags"]
        ),
        "dws.kb_article_views": pd.DataFrame(views, columns=["article_id", "platform", "views"]),
        "dim.tag_synonym": pd.DataFrame(SYNONYMS, columns=["tag", "topic"]),
        "dim.kb_section": pd.DataFrame(SECTIONS, columns=["section", "editor"]),
    }
