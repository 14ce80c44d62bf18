import re
from datetime import date
from itertools import count

import pandas as pd


def expected(inputs, params):
    today = date.fromisoformat(params["publish_date"])
    letters = str.maketrans(dict(inputs["cms_translit"].values))
    rows = inputs["cms_slug"].to_dict("records")
    work = inputs["cms_revision"].merge(inputs["cms_article"])
    work = (
        work[work.published_on == today]
        .sort_values(["article_id", "revision"])
        .drop_duplicates("article_id", keep="last")
    )
    for a in work.itertuples():
        base = "-".join(re.findall("[a-z0-9]+", a.title.lower().translate(letters)))
        own = [r for r in rows if r["article_id"] == a.article_id]
        for row in own:
            row["is_canonical"] = int(row["base"] == base)
        if not any(r["is_canonical"] for r in own):
            taken = {r["slug"] for r in rows if r["site"] == a.site}
            taken |= {slug for site, slug in inputs["cms_reserved"].values if pd.isna(site) or site == a.site}
            slug = next(s for s in (f"{base}--{n}" if n > 1 else base for n in count(1)) if s not in taken)
            rows.append(
                {
                    "site": a.site,
                    "slug": slug,
                    "base": base,
                    "article_id": a.article_id,
                    "is_canonical": 1,
                    "created_on": today,
                }
            )
    return {"cms_slug": pd.DataFrame(rows)}
