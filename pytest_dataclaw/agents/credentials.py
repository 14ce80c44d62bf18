"""Where a model is and which key goes there, from `settings.environ` alone.

A key goes to the provider that issued it, or to a URL that the user named. It never goes to another provider.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pytest_dataclaw.agents.network import Address, checked_url
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.settings import Settings

GATEWAY_KEY = "DCE_API_KEY"
NO_KEY = "no-key-needed"
SHORTEST_SECRET = 8
"""A shorter value is a placeholder such as `EMPTY`, and hiding it would garble ordinary text."""


@dataclass(frozen=True)
class Provider:
    keys: tuple[str, ...]
    url: str | None
    url_variable: str | None = None
    models: str = "$^"
    """A pattern for the model names that are taken to be this provider's when several have keys."""
    domains: tuple[str, ...] = ()
    """Its hosts besides that of `url`, with their subdomains."""

    def owns(self, url: str) -> bool:
        host = Address.of(url).host
        domains = (*self.domains, *([Address.of(self.url).host] if self.url else []))
        return any(f".{host}".endswith(f".{domain}") for domain in domains)


_GPT = r"gpt|o\d|codex"
_VENDOR_AND_MODEL = r"[^/]+/"
OPENAI = Provider(("OPENAI_API_KEY", "CODEX_API_KEY"), "https://api.openai.com/v1", "OPENAI_BASE_URL", _GPT)
ANTHROPIC = Provider(
    ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"), "https://api.anthropic.com/v1", "ANTHROPIC_BASE_URL", "claude"
)
CODEBUDDY = Provider(
    ("CODEBUDDY_API_KEY", "CODEBUDDY_AUTH_TOKEN"),
    "https://www.codebuddy.ai/v2",
    "CODEBUDDY_BASE_URL",
    domains=("copilot.tencent.com", "codebuddy.cn"),
)
OPENROUTER = Provider(("OPENROUTER_API_KEY",), "https://openrouter.ai/api/v1", "OPENROUTER_BASE_URL", _VENDOR_AND_MODEL)
AZURE = Provider(("AZURE_API_KEY",), None, "AZURE_API_BASE", _GPT, ("azure.com",))
GEMINI = Provider(("GEMINI_API_KEY",), "https://generativelanguage.googleapis.com/v1beta/openai", models="gemini")
TOGETHER = Provider(("TOGETHER_API_KEY",), "https://api.together.xyz/v1", None, _VENDOR_AND_MODEL, ("together.ai",))
GROQ = Provider(("GROQ_API_KEY",), "https://api.groq.com/openai/v1", models=f"llama|{_VENDOR_AND_MODEL}")
HUGGING_FACE = Provider(("HF_TOKEN",), "https://router.huggingface.co/v1", models=_VENDOR_AND_MODEL)
PROVIDERS = (OPENAI, AZURE, GEMINI, ANTHROPIC, OPENROUTER, TOGETHER, GROQ, HUGGING_FACE, CODEBUDDY)


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(repr=False)
    variable: str | None
    """The variable that the key came from; None for a server on loopback that was given none."""


def find_endpoint(settings: Settings, model: str | None, providers: Sequence[Provider]) -> Endpoint:
    """The endpoint for an agent that can use these providers. The first is its maker."""
    if settings.base_url:
        return named_endpoint(settings, checked_url(settings.base_url, "--dce-base-url"), providers[0].keys)
    for provider in sorted(providers, key=lambda p: not re.match(p.models, model or "", re.IGNORECASE)):
        if variable := _first_set(settings, provider.keys):
            url = _own_url(settings, provider)
            if url is None:
                raise SetupError(f"{variable} is set without {provider.url_variable}: set that to the endpoint's URL")
            return _endpoint(settings, url, variable)
    names = " or ".join(name for provider in providers for name in provider.keys)
    raise SetupError(
        f"no key for the model: set {names}, in the environment or in .env. "
        "For a server of your own, pass --dce-base-url=URL"
    )


def named_endpoint(settings: Settings, url: str, keys: Sequence[str], *, paired: Sequence[str] = ()) -> Endpoint:
    """`keys` may go to a gateway but not to another provider. `paired` keys were set for this very URL."""
    owners = [provider for provider in PROVIDERS if provider.owns(url)]
    fronted = [p for p in PROVIDERS if (own := _own_url(settings, p)) and Address.of(own) == Address.of(url)]
    own_keys = [name for provider in (*owners, *fronted) for name in provider.keys]
    names = list(dict.fromkeys([GATEWAY_KEY, *own_keys, *paired, *(() if owners else keys)]))
    if variable := _first_set(settings, names):
        return _endpoint(settings, url, variable)
    if Address.of(url).loopback:
        return Endpoint(url, NO_KEY, None)
    raise SetupError(
        f"no key for {Address.of(url).host}: set {' or '.join(names)}, in the environment or in .env "
        "(to any word, if the server asks for no key)"
    )


def secrets_in(settings: Settings) -> list[str]:
    """Every provider's key, and each variable passed on with --dce-env whose name says that it is a secret."""
    names = [GATEWAY_KEY, *(name for provider in PROVIDERS for name in provider.keys)]
    names += [name for name in settings.inherit if re.search("key|token|secret|passw|credential", name, re.IGNORECASE)]
    values = {settings.environ.get(name, "").strip() for name in names}
    return sorted((value for value in values if len(value) >= SHORTEST_SECRET), key=len, reverse=True)


def request_retries(settings: Settings) -> int:
    """How often an agent may repeat one request itself, on its own clock, before the trial starts again."""
    text = settings.environ.get("DCE_REQUEST_RETRIES", "").strip() or "0"
    if not text.isdecimal():
        raise SetupError(f"DCE_REQUEST_RETRIES is {text!r}: set it to a whole number, 0 or more")
    return int(text)


def _own_url(settings: Settings, provider: Provider) -> str | None:
    if provider.url_variable and (url := settings.environ.get(provider.url_variable, "").strip()):
        return checked_url(url, provider.url_variable)
    return provider.url


def _first_set(settings: Settings, names: Sequence[str]) -> str | None:
    return next((name for name in names if settings.environ.get(name, "").strip()), None)


def _endpoint(settings: Settings, url: str, variable: str) -> Endpoint:
    key = settings.environ[variable].strip()
    if not (key.isascii() and key.isprintable()):
        raise SetupError(f"{variable} holds a character that no key has: copy the key again")
    return Endpoint(url, key, variable)
