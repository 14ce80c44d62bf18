"""What tokens cost. The user gives the prices: none is built in, since they change and differ by gateway."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.disk import first_problem, read_json
from pytest_dataclaw.results.record import Record

_Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_CURE = "Write a line for each model, in dollars per million tokens: `my-model: {input: 3, cached: 0.3, output: 15}`."


class Price(BaseModel):
    """Dollars per million tokens. Cached tokens cost as much as input unless they have a price."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    input: _Amount
    output: _Amount
    cached: _Amount | None = None


Prices = Mapping[str, Price]


def load_prices(path: Path) -> dict[str, Price]:
    if path.suffix.lower() == ".json":
        return parse_prices(read_json(path, _CURE), path)
    import yaml

    try:
        # BaseLoader keeps every name as text, so that a model called 4.10 is not read as 4.1.
        return parse_prices(yaml.load(path.read_bytes(), yaml.BaseLoader), path)
    except OSError as error:
        raise SetupError(f"{path}: the prices cannot be read ({error.strerror}). {_CURE}") from error
    except yaml.YAMLError as error:
        raise SetupError(f"{path}: is not valid YAML in UTF-8 ({' '.join(str(error).split())}). {_CURE}") from error


def parse_prices(value: object, path: Path) -> dict[str, Price]:
    try:
        return TypeAdapter(dict[str, Price]).validate_python(value)
    except ValidationError as error:
        raise SetupError(f"{path}: bad prices ({first_problem(error)}). {_CURE}") from error


def cost(record: Record, prices: Prices) -> float | None:
    """None when the price or the tokens are unknown. An agent without a model is priced by its own name."""
    price, usage = prices.get(record.model or record.agent), record.usage
    if price is None or usage.input_tokens is None or usage.output_tokens is None:
        return None
    cached = (usage.cached_tokens or 0) * (price.input if price.cached is None else price.cached)
    return (usage.input_tokens * price.input + cached + usage.output_tokens * price.output) / 1e6
