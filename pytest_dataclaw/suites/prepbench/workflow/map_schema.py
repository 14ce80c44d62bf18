"""The arguments of each map operation, with their defaults."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from pytest_dataclaw.suites.prepbench.workflow.params import Dtype, Errors, Name, OneOrMore, Params, require


class InPlace(Params):
    """The arguments of an operation that gives one value a row."""

    target: Name | None = Field(None, alias="as")
    when: Name | None = None


class RegexReplace(InPlace):
    pattern: str
    repl: str = ""


class Split(InPlace):
    pattern: Name
    regex: bool = True
    keep_empty: bool = False


class Tokenize(InPlace):
    pattern: Name
    to_lower: bool = True
    min_len: Annotated[int, Field(ge=1)] = 1
    keep_alnum: bool = True


class Fillna(InPlace):
    value: Any


class MapValues(InPlace):
    mapping: dict[str, Any]
    default: Any = None


class ParseDateMulti(InPlace):
    formats: list[Name] | None = None
    out_fmt: Name = "%d/%m/%Y"
    errors: Errors = "null"


class DateRange(InPlace):
    end_col: Name | None = None
    end: Name | None = None
    freq: Name = "D"

    @model_validator(mode="after")
    def _end(self) -> Self:
        require(self.end_col or self.end, "missing_param", "end_col", "give end_col or end")
        return self


class GroupCumcount(InPlace):
    by: OneOrMore
    start: int = 1
    sort: bool = False


class FormatNumber(InPlace):
    moving: bool = False


class RegexExtract(Params):
    pattern: Name
    group: int | str | list[int | str] | None = None
    target: OneOrMore | None = Field(None, alias="as")
    dtype: Dtype | None = None
    errors: Errors = "null"
    flags: int | str = 0


class Explode(Params):
    pos_col: Name | None = None


class CompleteCalendar(Params):
    format: Name | None = None
    normalize: bool = True
    freq: Name = "D"


_PLAIN = ("trim", "lower", "upper", "html_strip", "squeeze_whitespace", "date_range_to_start", "date_year_only")
MAP_OPERATIONS: dict[str, type[Params]] = {
    **dict.fromkeys(_PLAIN, InPlace),
    "regex_replace": RegexReplace,
    "regex_extract": RegexExtract,
    "split": Split,
    "tokenize": Tokenize,
    "explode": Explode,
    "fillna": Fillna,
    "map_values": MapValues,
    "complete_calendar": CompleteCalendar,
    "parse_date_multi": ParseDateMulti,
    "date_range": DateRange,
    "group_cumcount": GroupCumcount,
    "format_number": FormatNumber,
}


class Map(Params):
    col: Name
    op: str
    args: dict[str, Any] | None = None
    when: Name | None = None

    @model_validator(mode="after")
    def _arguments(self) -> Self:
        require(self.op in MAP_OPERATIONS, "unknown_op", "op", f"choose from {', '.join(MAP_OPERATIONS)}")
        given = self.args or {}
        if self.when:
            require(given.get("when", self.when) == self.when, "invalid_param", "when", "args has another `when`")
            given = {**given, "when": self.when}
        self.args = MAP_OPERATIONS[self.op].model_validate(given).model_dump()
        return self
