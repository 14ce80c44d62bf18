"""Looks each string up as the application would."""

import re
from collections import Counter, defaultdict

import pandas as pd

CLASSES = ["own_cnt", "fallback_cnt", "broken_cnt", "missing_cnt"]


def placeholders(text):
    return set(re.findall(r"\{\w+\}", text))


def expected(inputs, params):
    revisions = list(inputs["ods.source_string"].sort_values("revision").itertuples())
    english = {(r.module, r.string_key, r.revision): r.english for r in revisions}
    saved = inputs["ods.translation"].sort_values("saved_at").itertuples()
    approved = {(t.module, t.string_key, t.locale): t for t in saved if t.state == "approved"}
    views = {(v.module, v.string_key): v.daily_views for v in inputs["dws.string_views"].itertuples()}
    launched = [locale for locale in inputs["dim.locale"].itertuples() if locale.is_launched]

    def usable(string, text, locale):
        found = approved.get((*string, locale))
        if not found or not found.translated.strip():
            return False
        return english[*string, found.source_revision] == text and placeholders(found.translated) == placeholders(text)

    cells = defaultdict(Counter)
    for string, source in {(r.module, r.string_key): r for r in revisions}.items():
        for locale in [] if source.is_deleted else launched:
            shown = [usable(string, source.english, name) for name in (locale.locale, locale.fallback_locale)]
            cell = cells[source.module, locale.locale]
            cell[CLASSES[[*shown, (*string, locale.locale) in approved, True].index(True)]] += 1
            cell["views"] += views.get(string, 1)
            cell["covered"] += views.get(string, 1) * any(shown)
    rows = [(*key, *(c[name] for name in CLASSES), round(c["covered"] / c["views"], 4)) for key, c in cells.items()]
    return {"ads.translation_coverage": pd.DataFrame(rows, columns=["module", "locale", *CLASSES, "coverage"])}
