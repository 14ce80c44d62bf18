"""When two numbers are equal. docs/comparing.md states the rule, and `number_sql` applies it to whole columns."""

from decimal import Decimal
from fractions import Fraction

NOISE = 1e-9
"""The share of their size by which two numbers may differ, unless both are whole."""
FLOAT32_NOISE = 1.2e-7
CAP = 0.001
"""Noise never excuses a larger difference than this."""
FLOAT64_CAP = 2e-12
"""The cap as a share of the size, where that is more and the expected value is a 64-bit float or was read from text."""
FLOAT64_WHOLE, FLOAT32_WHOLE = 2**53, 2**24
"""Above these every float is whole, so it says nothing that an expected one is."""

Number = int | float | Decimal


def noise_near_zero(has_zero: bool, largest_expected: float) -> float:
    """How far from each other two numbers of a column may be, however small they are."""
    return 1e-9 if has_zero and largest_expected < 1e-14 else min(1e-9, 1e-12 * largest_expected)


def same_number(expected: Number, actual: Number, tolerance: float = 0.0, *, from_text: bool = False) -> bool:
    """Whether `actual` is right. `from_text` says that the expected value was read from a text file."""
    one, other = Decimal(str(expected)), Decimal(str(actual))
    if not (one.is_finite() and other.is_finite()):
        return str(one) == str(other)
    if one == other:
        return True
    # Exact arithmetic on 1e999999999 would not end, and no column holds such a number.
    if max(abs(one.adjusted()), abs(other.adjusted())) > 1000:
        return False
    # A float stands for the number that it prints as, or for the one that it holds.
    return any(
        abs(Fraction(one) - value) <= max(Fraction(str(tolerance)), _noise(expected, value, from_text))
        for value in (Fraction(other), Fraction(actual))
    )


def _noise(expected: Number, actual: Fraction, from_text: bool) -> Fraction:
    wanted, is_float = Fraction(expected), isinstance(expected, float)
    size = max(abs(wanted), abs(actual))
    if wanted.denominator == actual.denominator == 1 and not (is_float and size > FLOAT64_WHOLE):
        return Fraction(0)
    cap = max(Fraction(CAP), Fraction(FLOAT64_CAP) * size) if is_float or from_text else Fraction(CAP)
    floor = noise_near_zero(0 in (wanted, actual), float(min(abs(wanted), Fraction(1000))))
    return max(min(Fraction(NOISE) * size, cap), Fraction(floor))
