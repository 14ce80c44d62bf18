"""What tokens cost: the user's own prices, or else the list prices that come with the genai-prices package."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.disk import first_problem, read_json
from pytest_dataclaw.results.record import Record

_Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_CURE = "Write a line for each model, in dollars per million tokens: `my-model: {input: 3, cached: 0.3, output: 15}`."
_LISTED_AS = {
    "input": "input_mtok",
    "output": "output_mtok",
    "cached": "cache_read_mtok",
    "cache_write": "cache_write_mtok",
}


class Price(BaseModel):
    """Dollars per million tokens. Reading from the cache and writing to it cost as much as input by default."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    input: _Amount
    output: _Amount
    cached: _Amount | None = None
    cache_write: _Amount | None = None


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


def price_of(record: Record, prices: Prices) -> Price | None:
    """The user's price, or else the list price. An agent without a model is priced by its own name."""
    if given := prices.get(record.model or record.agent):
        return given
    return _list_price(record.model, record.provider, record.started_at[:13]) if record.model else None


def cost(record: Record, prices: Prices) -> float | None:
    """Dollars, or None when the price or the tokens are unknown."""
    usage = record.usage
    if usage.input_tokens is None or usage.output_tokens is None or (price := price_of(record, prices)) is None:
        return None
    written = min(usage.cache_write_tokens or 0, usage.input_tokens)
    parts = [
        (usage.input_tokens - written, price.input),
        (written, price.cache_write),
        (usage.cached_tokens or 0, price.cached),
        (usage.output_tokens, price.output),
    ]
    return sum(tokens * (price.input if rate is None else rate) for tokens, rate in parts) / 1e6


@cache
def _list_price(model: str, provider: str | None, hour: str) -> Price | None:
    """The price at that hour: the provider's own if the package knows the provider, or else that of the model's maker.

    A record holds sums, not the size of each request, so the rate for requests of ordinary length applies.
    """
    from genai_prices import Usage, calc_price
    from genai_prices.types import TieredPrices

    try:
        when = datetime.fromisoformat(hour).replace(tzinfo=UTC)
    except ValueError:
        when = None
    for url in (provider and f"https://{provider}", None):
        with suppress(LookupError):
            listed = calc_price(Usage(), model, provider_api_url=url, genai_request_timestamp=when).model_price
            rates = {name: getattr(listed, key) for name, key in _LISTED_AS.items()}
            if rates["input"] is not None and rates["output"] is not None:
                return Price.model_validate({n: r.base if isinstance(r, TieredPrices) else r for n, r in rates.items()})
    return None
