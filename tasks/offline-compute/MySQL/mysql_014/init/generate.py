import json

import pandas as pd


def generate(rng, params):
    titles, inbox, locks = [], [], []

    def patch(kind):
        n = int(rng.integers(80, 180))
        return json.dumps(
            [
                {"name": f"Night Train {n}", "runtime": n},
                {"ratings": {"us": None, "de": f"FSK {n % 3 * 6}"}, "genres": ["thriller"]},
                {"ratings": None, "runtime": n},
                {"ratings": {"fr": "TP"}, "artwork": {"poster": f"p{n}.jpg", "banner": None}},
                {"genres": ["comedy", "family"], "name": None},
            ][kind % 5]
        )

    for title in range(1, 121):
        version = 0 if title % 4 == 0 else int(rng.integers(1, 9))
        if version:
            doc = {
                "name": f"Film {title}",
                "runtime": int(rng.integers(80, 180)),
                "genres": ["drama"],
                "ratings": {"us": "PG", "gb": "12"},
            }
            titles.append((title, version, json.dumps(doc)))
            inbox.append((title, version, patch(0)))
            locks += [(title, field) for field in ["name", "ratings"][: title % 3]]
        for step in range(1, 1 + title % 6):
            if title % 7 == 0 and step == 1 + title % 3:
                continue
            body = patch(title + step)
            if (title + step) % 9 == 0:
                body = [body[:-4], "[]", "null"][title % 3]
            if (title + step) % 8 == 0:
                inbox.append((title, version + step, patch(title + step + 2)))
            inbox.append((title, version + step, body))
    inbox.sort(key=lambda p: (p[0] * 7 + p[1] * 3) % 11)
    inbox = [(n + 1, *p) for n, p in enumerate(inbox)]
    return {
        "cat_patch_inbox": pd.DataFrame(inbox, columns=["delivery_id", "title_id", "patch_no", "body"]),
        "cat_locked_field": pd.DataFrame(locks, columns=["title_id", "field"]),
        "cat_studio": pd.DataFrame([("Northlight", "feeds@northlight.example")], columns=["studio", "contact"]),
        "cat_title": pd.DataFrame(titles, columns=["title_id", "version", "doc"]),
    }
