"""Where a model is and which key goes there, from `settings.environ` alone.

A key goes to the provider that issued it, or to a URL that the user named. It never goes to another provider.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal
from urllib.parse import urlsplit

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.sandbox.egress.network import Address, checked_url
from pytest_dataclaw.settings import Settings

GATEWAY_KEY = "DCE_API_KEY"
NO_KEY = "no-key-needed"
SUBSCRIPTION_TOKEN = "CLAUDE_CODE_OAUTH_TOKEN"
SHORTEST_SECRET = 8
"""A shorter value is a placeholder such as `EMPTY`, and hiding it would garble ordinary text."""

Protocol = Literal["responses", "messages", "gemini", "chat"]


@dataclass(frozen=True)
class Provider:
    keys: tuple[str, ...]
    url: str | None
    url_variables: tuple[str, ...] = ()
    models: str = "$^"
    """A pattern for the model names that are taken to be this provider's when several have keys."""
    domains: tuple[str, ...] = ()
    """Its hosts besides that of `url`, with their subdomains."""
    api: Protocol = "chat"

    def owns(self, url: str) -> bool:
        host = Address.of(url).host
        domains = (*self.domains, *([Address.of(self.url).host] if self.url else []))
        return any(f".{host}".endswith(f".{domain}") for domain in domains)


_GPT = r"gpt|o\d|codex"
_VENDOR_AND_MODEL = r"[^/]+/"
_AZURE_URLS = ("AZURE_API_BASE", "AZURE_OPENAI_ENDPOINT")
OPENAI = Provider(
    ("OPENAI_API_KEY", "CODEX_API_KEY"), "https://api.openai.com/v1", ("OPENAI_BASE_URL",), _GPT, api="responses"
)
ANTHROPIC = Provider(
    ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    "https://api.anthropic.com/v1",
    ("ANTHROPIC_BASE_URL",),
    "claude",
    api="messages",
)
CLAUDE_SUBSCRIPTION = Provider((SUBSCRIPTION_TOKEN,), ANTHROPIC.url, ANTHROPIC.url_variables)
CODEBUDDY = Provider(
    ("CODEBUDDY_API_KEY", "CODEBUDDY_AUTH_TOKEN"),
    "https://www.codebuddy.ai/v2",
    ("CODEBUDDY_BASE_URL",),
    domains=("copilot.tencent.com", "codebuddy.cn"),
)
OPENROUTER = Provider(
    ("OPENROUTER_API_KEY",), "https://openrouter.ai/api/v1", ("OPENROUTER_BASE_URL",), _VENDOR_AND_MODEL
)
AZURE = Provider(("AZURE_API_KEY",), None, _AZURE_URLS, _GPT, ("azure.com",), "responses")
AZURE_OPENAI = replace(AZURE, keys=("AZURE_OPENAI_API_KEY",), url_variables=_AZURE_URLS[::-1])
GEMINI = Provider(
    ("GEMINI_API_KEY",), "https://generativelanguage.googleapis.com/v1beta/openai", models="gemini", api="gemini"
)
TOGETHER = Provider(("TOGETHER_API_KEY",), "https://api.together.xyz/v1", (), _VENDOR_AND_MODEL, ("together.ai",))
GROQ = Provider(("GROQ_API_KEY",), "https://api.groq.com/openai/v1", models=f"llama|{_VENDOR_AND_MODEL}")
HUGGING_FACE = Provider(("HF_TOKEN",), "https://router.huggingface.co/v1", models=_VENDOR_AND_MODEL)
PROVIDERS = (OPENAI, AZURE, GEMINI, ANTHROPIC, OPENROUTER, TOGETHER, GROQ, HUGGING_FACE, AZURE_OPENAI, CODEBUDDY)
"""Those whose keys any client may use. A Claude subscription is for Claude Code alone."""


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(repr=False)
    variable: str | None
    """The variable that the key came from, or None for a server on loopback that was given no key."""
    api: Protocol = "chat"
    azure_version: str = ""

    @property
    def host(self) -> str:
        return Address.of(self.url).host

    @property
    def azure(self) -> bool:
        return self.variable in (*AZURE.keys, *AZURE_OPENAI.keys)

    @property
    def subscription(self) -> bool:
        return self.variable == SUBSCRIPTION_TOKEN

    @property
    def bearer(self) -> bool:
        """Whether the Messages protocol sends the key as a bearer token, as gateways want, and not as x-api-key."""
        if self.variable in ANTHROPIC.keys:
            return self.variable == "ANTHROPIC_AUTH_TOKEN"
        return not ANTHROPIC.owns(self.url)


def find_endpoint(settings: Settings, model: str | None, providers: Sequence[Provider]) -> Endpoint:
    """The endpoint for an agent that can use these providers. The first is its maker."""
    if settings.base_url:
        url = checked_url(settings.base_url, "--dce-base-url")
        subscribed = CLAUDE_SUBSCRIPTION in providers and ANTHROPIC.owns(url)
        return named_endpoint(settings, url, providers[0].keys, paired=CLAUDE_SUBSCRIPTION.keys if subscribed else ())
    for provider in sorted(providers, key=lambda p: not re.match(p.models, model or "", re.IGNORECASE)):
        if variable := _first_set(settings, provider.keys):
            own = _own_url(settings, provider)
            if own is None:
                raise SetupError(
                    f"{variable} is set without {provider.url_variables[0]}: set that to the endpoint's URL"
                )
            # Any server may stand behind a URL that the user gave, and nearly all of them speak Chat Completions.
            given = provider.url and _first_set(settings, provider.url_variables)
            return replace(_endpoint(settings, own, variable), api="chat" if given else provider.api)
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
    names = [GATEWAY_KEY, SUBSCRIPTION_TOKEN, *(name for provider in PROVIDERS for name in provider.keys)]
    names += [name for name in settings.inherit if re.search("key|token|secret|passw|credential", name, re.IGNORECASE)]
    values = {settings.environ.get(name, "").strip() for name in names}
    return sorted((value for value in values if len(value) >= SHORTEST_SECRET), key=len, reverse=True)


def _own_url(settings: Settings, provider: Provider) -> str | None:
    variable = _first_set(settings, provider.url_variables)
    if not variable:
        return provider.url
    url = checked_url(settings.environ[variable].strip(), variable)
    # Anthropic's own clients take this variable without the version.
    if variable == "ANTHROPIC_BASE_URL" and not re.search(r"/v\d", urlsplit(url).path):
        return f"{url}/v1"
    return url


def _first_set(settings: Settings, names: Sequence[str]) -> str | None:
    return next((name for name in names if settings.environ.get(name, "").strip()), None)


def _endpoint(settings: Settings, url: str, variable: str) -> Endpoint:
    key = settings.environ[variable].strip()
    if not (key.isascii() and key.isprintable()):
        raise SetupError(f"{variable} holds a character that no key has: copy the key again")
    version = _first_set(settings, ("AZURE_API_VERSION", "OPENAI_API_VERSION"))
    return Endpoint(url, key, variable, azure_version=settings.environ[version].strip() if version else "")
