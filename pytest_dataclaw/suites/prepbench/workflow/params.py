"""What the parameters of all nodes are made of. Unknown ones are refused."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic_core import PydanticCustomError

Name = Annotated[str, Field(min_length=1)]
Count = Annotated[int, Field(ge=0)]
Names = Annotated[list[Name], Field(min_length=1)]
OneOrMore = Annotated[Names, BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
Character = Annotated[str, Field(min_length=1, max_length=1)]
Dtype = Literal["string", "int64", "float64", "bool", "datetime64[ns]"]
Errors = Literal["raise", "null"]


class Params(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


def require(holds: object, code: str, field: str, message: str) -> None:
    if not holds:
        raise PydanticCustomError("rule", "{message}", {"message": message, "code": code, "field": field})
