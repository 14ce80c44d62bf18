import re

import pandas as pd


def solve(inputs):
    articles = pd.read_csv(inputs / "input_01.csv").dropna(subset="tags")
    aliases = dict(pd.read_csv(inputs / "input_02.csv").to_numpy())
    rows = []
    for article in articles[articles["status"] != "draft"].itertuples():
        typed = [" ".join(part.split()) for part in re.split("[,;|]", article.tags.lower())]
        tags = {aliases.get(tag, tag) for tag in typed if tag}
        rows += [(tag, 1, article.views) for tag in tags]
    table = pd.DataFrame(rows, columns=["Tag", "Articles", "Views"])
    return {"output_01.csv": table.groupby("Tag", as_index=False).sum()}
