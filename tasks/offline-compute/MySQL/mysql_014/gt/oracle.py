import json

import pandas as pd


def merge(target, patch):
    if not isinstance(patch, dict):
        return patch
    target = target if isinstance(target, dict) else {}
    merged = target | {key: merge(target.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in merged.items() if value is not None}


def expected(inputs, params):
    titles = {t.title_id: (t.version, json.loads(t.doc)) for t in inputs["cat_title"].itertuples()}
    bodies = {
        (p.title_id, p.patch_no): p.body for p in inputs["cat_patch_inbox"].sort_values("delivery_id").itertuples()
    }
    locked = set(map(tuple, inputs["cat_locked_field"].values))
    for (title, number), body in sorted(bodies.items()):
        version, doc = titles.get(title, (0, {}))
        if number == version + 1:
            try:
                patch = json.loads(body)
            except ValueError:
                patch = None
            if isinstance(patch, dict):
                doc = merge(doc, {k: v for k, v in patch.items() if (title, k) not in locked})
            titles[title] = number, doc
    rows = [(title, version, as_mysql_prints(doc)) for title, (version, doc) in titles.items()]
    return {"cat_title": pd.DataFrame(rows, columns=["title_id", "version", "doc"])}


def as_mysql_prints(value):
    """A JSON column orders its keys by length, then by their bytes."""
    if not isinstance(value, dict):
        return json.dumps(value)
    return (
        "{" + ", ".join(f'"{k}": {as_mysql_prints(value[k])}' for k in sorted(value, key=lambda k: (len(k), k))) + "}"
    )
