"""Numbers and names as text that is safe to show. `page/wording.js` writes the same numbers in the browser."""

import re
from collections.abc import Iterable

from pytest_dataclaw.results.record import Mistake
from pytest_dataclaw.results.statistics import NOISE, Estimate

# Control characters but tab and newline, the marks that reorder text, and surrogates, which cannot be encoded.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out what a terminal would obey, such as `\\x1b[2J`. Lines and tabs stay."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return re.sub(r"[\n\t]+", " ", printable(text))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str], most: int = 8) -> str:
    ordered = sorted(set(names))
    return ", ".join(ordered[:most]) + (f" and {len(ordered) - most} more" if len(ordered) > most else "")


def score(value: float | None, places: int = 3) -> str:
    """A score below 1 is never rounded up to 1, which would read as solved."""
    if value is None:
        return "-"
    return f"{min(value, 1 - 10**-places) if value < 1 - NOISE else value:.{places}f}"


def interval(estimate: Estimate | None) -> str:
    return f"[{estimate.low:.3f}, {estimate.high:.3f}]" if estimate else "-"


def tokens(amount: float) -> str:
    return f"{amount / 1e6:.2f}M" if amount >= 999_950 else f"{amount / 1e3:.1f}k" if amount >= 1e3 else f"{amount:.0f}"


def dollars(amount: float) -> str:
    return "<$0.0001" if 0 < amount < 0.0001 else f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def seconds(amount: float) -> str:
    return f"{amount:.1f} s"


def quantity(amount: float | None) -> str:
    """An objective's value, which may be a count of bytes or a share such as F1."""
    return "-" if amount is None else f"{amount:,.0f}" if abs(amount) >= 1000 else f"{amount:.4g}"


def mistake_text(mistake: Mistake) -> str:
    text = f"{mistake.name}: {mistake.why}" if mistake.name else mistake.why
    return f"{text} ({mistake.category})" if mistake.category else text
