"""The rule of `numbers` as SQL.

A number is held as a DOUBLE, and also as its digits where a DOUBLE is too coarse to apply the rule.
"""

from dataclasses import dataclass

from pytest_dataclaw.tables import numbers

# Where a number comes from, as SQL literals. Inside a nested value this differs from one number to the next.
FLOAT32, FLOAT64, TEXT_FILE, EXACT = "'f'", "'d'", "'t'", "'x'"

_LARGE_WHOLE = 1e15
_LARGE_FRACTION = 1e9


@dataclass(frozen=True)
class Operand:
    """SQL for one side's number."""

    value: str
    digits: str
    origin: str


def digits(text: str, value: str, fractions: bool) -> str:
    """A large number's digits without needless zeros, or else null. `fractions` keeps those of smaller fractions."""
    wanted = f"abs({value}) >= {_LARGE_WHOLE} OR regexp_matches({text}, '\\.\\d*[1-9]')"
    return rf"""CASE WHEN abs({value}) >= {_LARGE_FRACTION if fractions else _LARGE_WHOLE} THEN
        CASE WHEN regexp_full_match({text}, '-?\d+(\.\d*)?') AND ({wanted})
             THEN regexp_replace({text}, '^(-?)0*(\d+)(?:(\.\d*[1-9])0*|\.0*)?$', '\1\2\3') END END"""


def is_inexact(number: Operand) -> str:
    """Whether the number might agree with one that has another value or other digits."""
    large = _by_origin(number.origin, {FLOAT32: str(numbers.FLOAT32_WHOLE)}, str(_LARGE_WHOLE))
    return f"({number.value} <> floor({number.value}) OR abs({number.value}) >= {large} OR {number.digits} IS NOT NULL)"


@dataclass(frozen=True)
class Allowance:
    """How far apart the numbers of one column may be."""

    tolerance: float = 0.0
    near_zero: float = 0.0
    printed: bool = False
    """Whether the expected numbers were rounded to nine decimals when they were written."""
    has_digits: bool = False
    """Whether any number of the column has its digits kept."""

    def agrees(self, expected: Operand, actual: Operand) -> str:
        """Whether two finite numbers are equal."""
        one, other = expected.value, actual.value
        limit = _by_origin(expected.origin, {FLOAT32: str(numbers.FLOAT32_WHOLE)}, str(numbers.FLOAT64_WHOLE))
        whole = f"{one} = floor({one}) AND {other} = floor({other}) AND abs({one}) <= {limit}"
        gap = f"abs({one} - {other})"
        if self.has_digits:
            whole = (
                f"coalesce('.' NOT IN {expected.digits}, {one} = floor({one}) AND abs({one}) <= {limit}) "
                f"AND coalesce('.' NOT IN {actual.digits}, {other} = floor({other}))"
            )
            either = f"coalesce({expected.digits}, {actual.digits})"
            kept = _by_origin(expected.origin, {EXACT: either}, expected.digits)
            gap = (
                f"CASE WHEN {expected.digits} = {actual.digits} THEN 0 "
                f"WHEN {kept} IS NOT NULL THEN {_exact_gap(expected, actual)} ELSE {gap} END"
            )
        return f"({gap} <= CASE WHEN {whole} THEN {self.tolerance!r}::DOUBLE ELSE {self.slack(expected, actual)} END)"

    def slack(self, expected: Operand, actual: Operand) -> str:
        """How far apart two numbers may be, unless both are whole."""
        size, cap = f"greatest(abs({expected.value}), abs({actual.value}))", f"{numbers.CAP!r}::DOUBLE"
        narrow = {FLOAT32: repr(numbers.FLOAT32_NOISE)}
        noise = _by_origin(expected.origin, narrow, _by_origin(actual.origin, narrow, repr(numbers.NOISE)))
        # 1.005 - 1.0 is a little over 0.005 in binary, and must still pass a tolerance of 0.005.
        rounding = _by_origin(expected.origin, {EXACT: f"1e-15 * least({size}, {_LARGE_FRACTION})"}, f"1e-15 * {size}")
        caps = {FLOAT32: "'inf'::DOUBLE", EXACT: f"{cap} + {rounding}"}
        cap = _by_origin(expected.origin, caps, f"greatest({cap} + 5e-7, {numbers.FLOAT64_CAP!r} * {size})")
        allowed = [f"least({noise} * {size}, {cap})", f"{self.near_zero!r}::DOUBLE"]
        if self.tolerance:
            allowed.append(f"{self.tolerance!r}::DOUBLE + {rounding}")
        if self.printed:
            allowed.append(f"if({size} >= 1e-9, 5.001e-10, 0e0)")
        return f"greatest({', '.join(allowed)})"


def _by_origin(origin: str, choices: dict[str, str], otherwise: str) -> str:
    if origin in (FLOAT32, FLOAT64, TEXT_FILE, EXACT):
        return choices.get(origin, otherwise)
    cases = " ".join(f"WHEN {known} THEN {choice}" for known, choice in choices.items())
    return f"CASE {origin} {cases} ELSE {otherwise} END"


def _exact_gap(expected: Operand, actual: Operand) -> str:
    """A 64-bit float stands for the number that it holds, or for the one that it prints as."""
    text = f"{actual.value}::VARCHAR"
    length = f"split_part({text}, '+', 2)::INTEGER + 1 + ({actual.value} < 0)::INTEGER"
    printed = f"if('e+' IN {text}, rpad(replace(split_part({text}, 'e', 1), '.', ''), {length}, '0'), {text})"
    wanted = f"coalesce({expected.digits}, printf('%.9f', {expected.value}))"
    given = f"if({actual.digits} IS NULL, [printf('%.9f', {actual.value}), {printed}], [{actual.digits}])"

    def whole(number: str) -> str:
        return f"try_cast(split_part({number}, '.', 1) AS BIGNUM)"

    def fraction(number: str) -> str:
        return f"try_cast(if({number}[1] = '-', '-0.', '0.') || split_part({number}, '.', 2) || '0' AS DOUBLE)"

    gap = f"abs(try(({whole(wanted)} - {whole('given')})::DOUBLE) + {fraction(wanted)} - {fraction('given')})"
    return f"coalesce(list_min(list_transform({given}, lambda given: {gap})), 'inf'::DOUBLE)"
