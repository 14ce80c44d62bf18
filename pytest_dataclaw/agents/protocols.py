"""The four protocols in which the host speaks to a model, as pydantic-ai's model classes.

That library takes seconds to import, so this module is imported only when a request is about to be sent. Each SDK gets
its key and its HTTP client from here, and none from the process's environment.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any, cast

import httpx2
from openai import AsyncAzureOpenAI, AsyncOpenAI
from openai.types.chat import ChatCompletion, ChatCompletionMessageParam
from openai.types.responses import ResponseOutputMessage, ResponseOutputText
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models import Model
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.azure import AzureProvider
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider
from pydantic_ai.settings import ModelSettings

from pytest_dataclaw.agents.credentials import Endpoint
from pytest_dataclaw.agents.request_fields import portable_settings

AZURE_RESPONSES_SINCE = "2025-03-01"
ECHOED = ("reasoning", "reasoning_content", "reasoning_details", "extra_content")
"""The fields in which servers send a model's reasoning. Strict ones refuse any other field that comes back."""


def open_model(
    name: str, endpoint: Endpoint, fields: Mapping[str, Any], http: httpx2.AsyncClient
) -> tuple[Model[Any], ModelSettings]:
    """The model, and the settings of each request. `fields` are the user's, in Chat Completions' words."""
    opener = {"chat": _chat, "responses": _responses, "messages": _messages, "gemini": _gemini}[endpoint.api]
    settings = {"extra_body": dict(fields)} if endpoint.api == "chat" else portable_settings(fields, endpoint.api)
    model, defaults = opener(name, endpoint, http)
    return model, cast(ModelSettings, defaults | settings)


_Opened = tuple[Model[Any], dict[str, Any]]


def _chat(name: str, endpoint: Endpoint, http: httpx2.AsyncClient) -> _Opened:
    # Any server may stand behind a URL, so nothing is assumed from the model's name.
    client = _openai(endpoint, endpoint.azure_version, http)
    provider = OpenAICompatibleProvider("chat", openai_client=client, profile=lambda _: OpenAIModelProfile())
    return _CompatibleChat(name, provider=provider), {}


def _responses(name: str, endpoint: Endpoint, http: httpx2.AsyncClient) -> _Opened:
    version = endpoint.azure_version if endpoint.azure_version >= AZURE_RESPONSES_SINCE else ""
    client = _openai(endpoint, version, http)
    provider = (AzureProvider if endpoint.azure else OpenAIProvider)(openai_client=cast(Any, client))
    profile = OpenAIModelProfile(openai_supports_encrypted_reasoning_content=True)
    return _Responses(name, provider=provider, profile=profile), {"openai_store": False}


def _messages(name: str, endpoint: Endpoint, http: httpx2.AsyncClient) -> _Opened:
    from anthropic import AsyncAnthropic, omit
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    # The SDK sends any key as a bearer token, while some gateways read only x-api-key.
    headers: dict[str, Any] = {} if endpoint.bearer else {"X-Api-Key": endpoint.key, "Authorization": omit}
    root = endpoint.url.removesuffix("/v1")
    client = AsyncAnthropic(
        base_url=root, auth_token=endpoint.key, default_headers=headers, http_client=http, max_retries=0
    )
    model = AnthropicModel(name, provider=AnthropicProvider(anthropic_client=client))
    return model, {"anthropic_cache_instructions": True, "anthropic_cache_messages": True}


def _gemini(name: str, endpoint: Endpoint, http: httpx2.AsyncClient) -> _Opened:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    root = endpoint.url.removesuffix("/openai").removesuffix("/v1beta").removesuffix("/v1")
    provider = GoogleProvider(api_key=endpoint.key, base_url=root, http_client=http)
    return GoogleModel(name.removeprefix("models/"), provider=provider), {}


def _openai(endpoint: Endpoint, azure_version: str, http: httpx2.AsyncClient) -> AsyncOpenAI:
    options: dict[str, Any] = {"api_key": endpoint.key, "http_client": http, "max_retries": 0}
    client: AsyncOpenAI
    if not endpoint.azure or "/openai/v1" in endpoint.url:
        client = AsyncOpenAI(base_url=endpoint.url, **options)
    elif azure_version:
        client = AsyncAzureOpenAI(azure_endpoint=endpoint.url, api_version=azure_version, **options)
    else:
        client = AsyncOpenAI(base_url=f"{endpoint.url}/openai/v1", **options)
    # The SDK takes these from the process's environment, and would send them to any provider.
    client.organization = client.project = None
    return client


class _Responses(OpenAIResponsesModel):
    """Asks for encrypted reasoning until the model refuses, since a deployment's name need not say that it reasons."""

    _reasons = True

    async def request(self, *arguments: Any, **named: Any) -> ModelResponse:
        try:
            return await super().request(*arguments, **named)
        except ModelHTTPError as error:
            if not (self._reasons and error.status_code == 400 and "encrypted" in str(error.body).lower()):
                raise
        self._reasons = False
        return await super().request(*arguments, **named)

    def _build_include(self, *arguments: Any, **named: Any) -> list[Any]:
        return super()._build_include(*arguments, **named) if self._reasons else []

    def _map_output_message(self, item: ResponseOutputMessage, model_settings: Any) -> Iterator[TextPart]:
        for content in item.content:
            if isinstance(content, ResponseOutputText):
                # Some gateways leave this list out.
                content.annotations = content.annotations or []
        return super()._map_output_message(item, model_settings)


class _CompatibleChat(OpenAIChatModel):
    """Takes the answers of servers that follow the protocol loosely, and returns reasoning exactly as it came.

    The library drops an empty `reasoning_content`, which DeepSeek insists on, and OpenRouter's `reasoning_details`.
    """

    def validate_completion(self, response: ChatCompletion) -> Any:
        body = response.model_dump(warnings=False)
        choice = body["choices"][0]
        message = choice["message"] | {"role": "assistant"}
        message["tool_calls"] = [_mended(call) for call in message.get("tool_calls") or ()]
        whole = {"id": "", "created": 0, "model": self.model_name, "object": "chat.completion"}
        whole["choices"] = [{"index": 0, "finish_reason": choice["finish_reason"], "message": message}]
        return super().validate_completion(ChatCompletion.model_construct(None, **whole))

    def _process_provider_details(self, response: ChatCompletion) -> dict[str, Any]:
        extra = response.choices[0].message.model_extra or {}
        echoed = {name: extra[name] for name in ECHOED if extra.get(name) is not None}
        return {**(super()._process_provider_details(response) or {}), "echoed": echoed}

    def _map_model_response(self, message: ModelResponse) -> ChatCompletionMessageParam | None:
        mapped = super()._map_model_response(message)
        echoed = (message.provider_details or {}).get("echoed", {})
        return mapped and cast(ChatCompletionMessageParam, {**mapped, **echoed})


def _mended(call: dict[str, Any]) -> dict[str, Any]:
    function = call.get("function") or {}
    arguments = function.get("arguments") or "{}"
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    named = {"name": str(function.get("name") or ""), "arguments": text}
    return {**call, "id": str(call.get("id") or ""), "type": "function", "function": named}
