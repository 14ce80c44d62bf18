"""The seven actions. Those on a column are pure functions of its values; an invalid one raises `ValueError`."""

import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, Field, StrictInt, StrictStr, ValidationError

from pytest_dataclaw.kinds.cleaning.values import LARGEST, Value, as_number, converted, is_day_first

ActionType = Literal[
    "fill_missing", "standardize_values", "remove_duplicates", "remove_row", "convert_type", "clip_outliers", "submit"
]
TYPES: tuple[str, ...] = get_args(ActionType)

GUIDE = """\
| type | Fields | Does |
|---|---|---|
| fill_missing | column, strategy (mean, median, mode, constant), value | fills nulls, from the column as it is now |
| standardize_values | column, mapping | replaces whole values; map one to null to make it missing |
| remove_duplicates | | keeps the first of rows that are equal in every column |
| remove_row | row_id | removes that row; the other ids stay |
| convert_type | column, target_type (float, int, str, datetime) | converts what it can; dates become YYYY-MM-DD |
| clip_outliers | column, lower, upper | moves numbers outside the bounds onto them |
| submit | | ends the episode |"""

_Number = Annotated[float, Field(strict=True, ge=-LARGEST, le=LARGEST, allow_inf_nan=False)]
_Text = Annotated[StrictStr, Field(max_length=500)]
_Cell = _Text | Annotated[StrictInt, Field(ge=-LARGEST, le=LARGEST)] | _Number | None


class Action(BaseModel):
    type: ActionType
    column: _Text | None = None
    row_id: int | None = None
    strategy: Literal["mean", "median", "mode", "constant"] | None = None
    value: _Cell = None
    mapping: Annotated[dict[_Text, _Cell], Field(max_length=2000)] | None = None
    target_type: Literal["float", "int", "str", "datetime"] | None = None
    lower: _Number | None = None
    upper: _Number | None = None


def parse(raw: Any) -> Action:
    try:
        return Action.model_validate(raw)
    except ValidationError as error:
        problem = error.errors()[0]
        raise ValueError(f"{problem['loc'][0] if problem['loc'] else 'the action'}: {problem['msg']}") from None


def on_column(action: Action, values: Sequence[Value]) -> list[Value]:
    change = {"fill_missing": _fill, "standardize_values": _map, "convert_type": _convert, "clip_outliers": _clip}
    return change[action.type](action, values)


def _fill(action: Action, values: Sequence[Value]) -> list[Value]:
    present = [value for value in values if value is not None]
    filler: Value
    if action.strategy is None or (action.strategy == "constant" and action.value is None):
        raise ValueError("fill_missing needs a strategy, and a value if that is constant")
    if action.strategy == "constant":
        filler = action.value
        if isinstance(filler, str) and not any(isinstance(value, str) for value in present):
            filler = filler if (number := as_number(filler)) is None else number  # Many clients send "0" for 0.
    elif not present:
        raise ValueError(f"{action.column} has no values to take a {action.strategy} of")
    elif action.strategy == "mode":
        filler = Counter(present).most_common(1)[0][0]
    else:
        numbers = _numbers(action, present)
        filler = statistics.fmean(numbers) if action.strategy == "mean" else statistics.median(numbers)
    return [filler if value is None else value for value in values]


def _map(action: Action, values: Sequence[Value]) -> list[Value]:
    if action.mapping is None:
        raise ValueError("standardize_values needs a mapping")
    # A JSON key is always text, so it stands for the number too.
    mapping: dict[Value, Value] = {n: new for old, new in action.mapping.items() if (n := as_number(old)) is not None}
    mapping.update(action.mapping.items())
    return [mapping.get(value, value) for value in values]


def _convert(action: Action, values: Sequence[Value]) -> list[Value]:
    if action.target_type is None:
        raise ValueError("convert_type needs a target_type")
    day_first = action.target_type == "datetime" and is_day_first(values)
    results = [converted(value, action.target_type, day_first) for value in values]
    if all(result is None for result in results):
        raise ValueError(f"no value of {action.column} can be read as {action.target_type}")
    return [value if result is None else result for value, result in zip(values, results, strict=True)]


def _clip(action: Action, values: Sequence[Value]) -> list[Value]:
    lower = -LARGEST if action.lower is None else action.lower
    upper = LARGEST if action.upper is None else action.upper
    if (action.lower is None and action.upper is None) or lower > upper:
        raise ValueError("clip_outliers needs lower, upper or both, with lower no greater than upper")
    _numbers(action, values)
    return [min(max(value, lower), upper) if isinstance(value, int | float) else value for value in values]


def _numbers(action: Action, values: Sequence[Value]) -> list[float]:
    for value in values:
        if isinstance(value, str):
            raise ValueError(f"{action.column} holds text, such as {value!r}: convert or map it first")
    return [value for value in values if isinstance(value, int | float)]
