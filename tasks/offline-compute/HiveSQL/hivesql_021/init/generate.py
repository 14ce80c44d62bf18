"""Strings that are reworded, reverted and deleted, and translations that reorder, repeat or spoil placeholders."""

import pandas as pd

MODULES = ["checkout", "inbox", "settings", "search", "onboarding"]
LOCALES = [
    ("de", None, True),
    ("de-CH", "de", True),
    ("pt", None, False),
    ("pt-BR", "pt", True),
    ("fr", None, True),
    ("ko", None, True),
]
# Each locale's stand-in for the wording, and the share of strings that it has translated.
WORDING = {
    "de": ("Hinweis", 0.9),
    "de-CH": ("Mitteilig", 0.3),
    "pt": ("Aviso", 0.7),
    "pt-BR": ("Alerta", 0.6),
    "fr": ("Avis", 0.8),
}
PLACEHOLDERS = [[], ["{name}"], ["{count}", "{item_2}"], ["{name}", "{date}", "{count}"]]


def generate(rng, params):
    sources, translations, views = [], [], []
    for n in range(260):
        module, key, marks = MODULES[n % 5], f"notice.{n // 5}", PLACEHOLDERS[n % 4]
        wordings = [["Note"], ["Note"], ["Note", "Note"], ["Note", "Notice"], ["Note", "Notice", "Note"], ["Note"] * 2][
            n % 6
        ]
        for revision, wording in enumerate(wordings, 1):
            sources.append((module, key, revision, " ".join([wording, *marks]), n % 12 == 5 and revision == 2))
        if n % 9:
            views.append((module, key, 1 + int(rng.lognormal(3, 1.3))))
        for locale, (word, share) in WORDING.items():
            for nth in range(int(rng.integers(1, 3)) if rng.random() < share else 0):
                slips = [marks, marks[::-1], marks + marks[:1], marks[1:], [mark.title() for mark in marks]]
                text = " ".join([word, *slips[int(rng.choice(5, p=[0.5, 0.2, 0.1, 0.1, 0.1]))]])
                state = str(rng.choice(["approved", "draft", "rejected"], p=[0.8, 0.12, 0.08]))
                seen, saved = (
                    int(rng.integers(1, len(wordings) + 1)),
                    f"2024-0{3 + nth}-{rng.integers(10, 29)} 12:00:00",
                )
                translations.append((module, key, locale, seen, "  " if rng.random() < 0.04 else text, state, saved))
    return {
        "ods.source_string": pd.DataFrame(
            sources, columns=["module", "string_key", "revision", "english", "is_deleted"]
        ),
        "ods.translation": pd.DataFrame(
            translations,
            columns=["module", "string_key", "locale", "source_revision", "translated", "state", "saved_at"],
        ),
        "dim.locale": pd.DataFrame(LOCALES, columns=["locale", "fallback_locale", "is_launched"]),
        "dws.string_views": pd.DataFrame(views, columns=["module", "string_key", "daily_views"]),
    }
