"""The parameters of each kind of node, with their defaults."""

from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, field_validator, model_validator

from pytest_dataclaw.suites.prepbench.workflow.map_schema import Map
from pytest_dataclaw.suites.prepbench.workflow.params import (
    Character,
    Count,
    Dtype,
    Errors,
    Name,
    Names,
    OneOrMore,
    Params,
    require,
)

MAX_SCRIPT = 1500


class Input(Params):
    path: Name | None = None
    mode: Literal["csv", "line"] = "csv"
    delimiter: Name = ","
    encoding: OneOrMore = ["utf-8"]
    na_values: list[str] | None = None
    keep_default_na: bool = True
    parse_dates: list[str] | None = None
    dtype: dict[str, str] | None = None
    skiprows: Count = 0
    header: Count | list[Count] | None = 0
    on_bad_lines: Literal["error", "warn", "skip"] = "error"
    quotechar: Character = '"'
    escapechar: Character | None = None
    data: list[dict[str, Any]] | dict[str, list[Any]] | None = None
    source_type: Literal["inline"] | None = None

    @model_validator(mode="after")
    def _source(self) -> Self:
        if self.data is None:
            require(not self.source_type, "missing_param", "data", "an inline input needs data")
            require(self.path, "missing_param", "path", "give a path, or inline data")
            parts = (self.path or "").removeprefix("./").split("/")
            inside = len(parts) > 1 and parts[0] == "inputs" and ".." not in parts
            require(inside, "invalid_path", "path", "the path must be inputs/<file>")
        return self


class Compute(Params):
    target: Name = Field(alias="as")
    expr: Name


class Cast(Params):
    col: Name
    dtype: Dtype
    errors: Errors = "raise"


class Expand(Params):
    keys: list[Name]
    from_col: Name
    expand_col: Name
    keep_from_col: bool = True
    to_col: Name | None = None
    to_value: int | str | None = None
    to_value_expr: Name | None = None

    @model_validator(mode="after")
    def _end(self) -> Self:
        one = [self.to_col, self.to_value, self.to_value_expr].count(None) == 2
        require(one, "invalid_param", "to_col", "give exactly one of to_col, to_value and to_value_expr")
        return self


class Project(Params):
    promote_row_to_header: Count | None = None
    select: list[str] | None = None
    rename: dict[str, str] = {}
    compute: list[Compute] = []
    cast: list[Cast] = []
    map: list[Map] = []
    expand: Expand | None = None
    on_error: Literal["error", "keep", "null", "tag"] = "error"
    error_cols: list[Name] = []

    @model_validator(mode="after")
    def _tags(self) -> Self:
        require(self.on_error != "tag" or self.error_cols, "missing_param", "error_cols", "tag needs error_cols")
        return self


class Filter(Params):
    predicate: Name
    null_as_false: bool = True


class Cardinality(Params):
    mode: Literal["1:1", "1:m", "m:1", "m:m"]
    on_fail: Literal["error", "tag"] = "error"
    error_col: Name = "_join_error"


class Join(Params):
    how: Literal["inner", "left", "right", "full", "semi", "anti"] = "inner"
    on: OneOrMore | None = None
    left_on: OneOrMore | None = None
    right_on: OneOrMore | None = None
    null_equal: bool = False
    suffixes: Annotated[list[str], Field(min_length=2, max_length=2)] = ["_x", "_y"]
    select_left: list[Name] | None = None
    select_right: list[Name] | None = None
    cardinality: Cardinality | None = Field(None, alias="validate")
    fuzzy_match: bool = False

    @model_validator(mode="after")
    def _keys(self) -> Self:
        left, right = self.left_on or [], self.right_on or []
        paired = not (left or right) if self.on else left and len(left) == len(right)
        require(paired, "join_keys", "on", "give either on, or left_on and right_on of one length")
        simple = len(self.on or left) == 1 and self.how in ("inner", "left")
        require(simple or not self.fuzzy_match, "invalid_param", "fuzzy_match", "it needs one key, and inner or left")
        return self


class Union(Params):
    distinct: bool | None = None
    align: Literal["by_name"] = "by_name"
    fill_missing: Literal["null", "error"] = "null"
    type_coerce: Literal["error"] = "error"

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        require(self.distinct is not None, "union_distinct_required", "distinct", "set distinct to true or false")
        return self


class Measure(Params):
    target: Name = Field(alias="as")
    func: Literal["sum", "count", "min", "max", "avg", "count_distinct", "prod"]
    expr: Name | None = None
    distinct: bool = False

    @model_validator(mode="after")
    def _expr(self) -> Self:
        require(self.expr or self.func == "count", "missing_param", "expr", "only count may go without expr")
        return self


class Aggregate(Params):
    group_keys: list[Name] = []
    aggs: Annotated[list[Measure], Field(min_length=1)]
    having: Name | None = None
    null_group: bool = True


class Order(Params):
    expr: Name
    asc: bool = True
    nulls: Literal["first", "last"] = "last"


class Dedup(Params):
    keys: Names | None = None
    output: Literal["all_cols", "keys_only"] = "all_cols"
    keep: Literal["first", "last", "none"] = "first"
    order_by: list[Order] = []

    @model_validator(mode="after")
    def _tiebreaker(self) -> Self:
        chooses = self.keys and self.output == "all_cols" and self.keep != "none"
        require(self.order_by or not chooses, "dedup_missing_tiebreaker", "order_by", "say which row comes first")
        return self


class Sort(Params):
    order_by: Annotated[list[Order], Field(min_length=1)]
    stable: bool = True
    limit: Count | None = None
    partition_by: list[Name] = []
    limit_per_group: Count | None = None


class Longer(Params):
    mode: str
    id_cols: list[str]
    value_vars: list[str]
    names_to: Name
    values_to: Name


class Wider(Params):
    mode: str
    index: Names
    columns: Names
    values: Names
    agg: Literal["sum", "count", "min", "max", "avg"] = "sum"
    fill_value: Any = 0


class LongerFromRows(Params):
    mode: str
    row_key_pattern: Names
    column_pattern: Names
    names_to: Name = "key"
    data_offset: Count = 2
    drop_contains: list[str] = []
    numeric_fields: list[Name] = []


class LongerPaired(Params):
    mode: str
    key_row: Count
    pair_size: Annotated[int, Field(ge=1)]
    key_col_offset: Count = 0
    value_cols: Names
    key_col: Name = "key"
    skip_empty_keys: bool = True
    skip_cols: Count = 0
    id_cols: list[Name] | None = None

    @model_validator(mode="after")
    def _fits(self) -> Self:
        fits = self.key_col_offset + len(self.value_cols) <= self.pair_size
        require(fits, "invalid_param", "value_cols", "from key_col_offset on, they must fit into pair_size")
        return self


class Columns(Params):
    columns: list[str] | None = None
    order: list[str] | None = None
    dtype: dict[str, str] = {}


class Output(Params):
    path: Name
    write_order: bool = True
    schema_enforce: bool = False
    shape: Columns | None = Field(None, alias="schema")
    datetime_format: dict[str, Name] = {}
    encoding: Name = "utf-8"
    lineterminator: Name = "\n"

    @field_validator("path")
    @classmethod
    def _file_name(cls, path: str) -> str:
        *folders, name = path.split("/")
        plain = name.lower().endswith(".csv") and name.isprintable() and ".." not in folders and "" not in folders
        require(plain, "invalid_path", "", "give a file name such as output_01.csv")
        return name

    @model_validator(mode="after")
    def _shape(self) -> Self:
        require(self.shape or not self.schema_enforce, "missing_param", "schema", "schema_enforce needs a schema")
        return self


class Script(Params):
    inline_code: Annotated[str, Field(min_length=1, max_length=MAX_SCRIPT)]
    deterministic: bool = True
    side_effects: bool = False


PIVOTS: dict[str, type[Params]] = {
    "pivot_longer": Longer,
    "pivot_wider": Wider,
    "pivot_longer_from_rows": LongerFromRows,
    "pivot_longer_paired": LongerPaired,
}


class Pivot(Params):
    """Its mode chooses the other parameters."""

    model_config = ConfigDict(extra="ignore")
    mode: Literal["pivot_longer", "pivot_wider", "pivot_longer_from_rows", "pivot_longer_paired"]


NODE_KINDS: dict[str, type[Params]] = {
    shape.__name__.lower(): shape
    for shape in (Input, Project, Filter, Join, Union, Aggregate, Dedup, Sort, Pivot, Output, Script)
}
