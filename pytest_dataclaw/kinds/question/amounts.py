"""A number in an answer or a truth, and when the one is the other as rounded."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from functools import cached_property

from pytest_dataclaw.tables.numbers import same_number

_NUMBER = re.compile(
    r"(?P<sign>[+-]?)(?P<currency>[$€£¥]?)(?P<late_sign>[+-]?)"
    r"(?P<digits>(?:(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:e[+-]?\d{1,2})?) ?(?P<percent>%?)"
)
_DECADE = re.compile(r"[12]\d\d0s")
_EXACT = Context(prec=350)


@dataclass(frozen=True, order=True)
class Amount:
    value: Decimal
    unit: str = ""
    """Its currency or percent sign."""

    def __str__(self) -> str:
        digits = f"{self.value.normalize(_EXACT):f}" if self.value else "0"
        return f"{digits}%" if self.unit == "%" else f"{self.unit}{digits}"

    @property
    def written_whole(self) -> bool:
        return int(self.value.as_tuple().exponent) >= 0


@dataclass(frozen=True)
class TrueAmount:
    amount: Amount
    exact: bool
    """Whether its column holds only whole numbers, which no rounding can reach."""

    @cached_property
    def rounded(self) -> Amount:
        return Amount(_round(self.amount.value, self._places), self.amount.unit)

    def accepts(self, given: Amount) -> bool:
        true, places = self.amount.value, self._places
        if given.unit and self.amount.unit and given.unit != self.amount.unit:
            return False
        if same_number(true, given.value, from_text=True):
            return True
        if self.exact or not true:
            return False
        # Floating point, not the agent, decides whether 2.675 becomes 2.67 or 2.68.
        allowed = {_round(true, places), _round(true, places, ROUND_HALF_DOWN)}
        # 3.5449 is 3.545 at three decimals, which must not be rounded up a second time.
        return _round(given.value, places) in allowed or given.value == _round(true, places + 1)

    @cached_property
    def _places(self) -> int:
        """Two decimals if they leave two significant digits or the whole value, else as many as leave two."""
        value = self.amount.value
        cents = _round(value, 2)
        return 2 if abs(cents) >= Decimal("0.1") or cents == _denoised(value) else 1 - value.adjusted()


def read_amount(cell: str) -> Amount | None:
    """The number that a tidy cell holds, if it holds nothing else. Digits with a leading zero are a code."""
    if _DECADE.fullmatch(cell):
        return Amount(Decimal(cell[:-1]))
    parts = _NUMBER.fullmatch(cell) if len(cell) < 100 else None
    if parts is None or len(sign := parts["sign"] + parts["late_sign"]) > 1:
        return None
    return Amount(Decimal(sign + parts["digits"].replace(",", "")), parts["currency"] + parts["percent"])


def _denoised(value: Decimal) -> Decimal:
    """Without the last digits of a float: 2.6749999999999998 is 2.675."""
    return value.quantize(Decimal(1).scaleb(min(0, value.adjusted()) - 9), context=_EXACT)


def _round(value: Decimal, places: int, rounding: str = ROUND_HALF_UP) -> Decimal:
    return _denoised(value).quantize(Decimal(1).scaleb(-places), rounding, _EXACT)
