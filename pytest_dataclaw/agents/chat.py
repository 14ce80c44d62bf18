"""One model behind a Chat Completions endpoint, asked from the host."""

import ssl
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any, Self

from pytest_dataclaw.agents.credentials import AZURE, Endpoint, request_retries
from pytest_dataclaw.agents.faults import ModelError
from pytest_dataclaw.agents.network import Address, certificate_file, outer_proxy
from pytest_dataclaw.agents.transcript import read_object
from pytest_dataclaw.settings import Settings

SILENT_SECONDS = 600
"""A connection that carries nothing for this long counts as lost."""
BROKEN_OFF = ("error", "insufficient_system_resource")


class Chat:
    def __init__(self, settings: Settings, endpoint: Endpoint) -> None:
        import openai

        self.waited_in_vain = 0.0
        """The seconds given to a request that was not answered in them."""
        url, environ = endpoint.url, settings.environ
        http = openai.DefaultHttpxClient(
            proxy=outer_proxy(environ, url.partition(":")[0].lower(), Address.of(url)),
            verify=ssl.create_default_context(cafile=certificate_file(environ)),
            trust_env=False,
            follow_redirects=False,
        )
        options: dict[str, Any] = {
            "api_key": endpoint.key,
            "http_client": http,
            "timeout": SILENT_SECONDS,
            "max_retries": request_retries(settings),
        }
        azure = endpoint.variable in AZURE.keys and "/openai/v1" not in url
        if azure and (version := environ.get("AZURE_API_VERSION", "").strip()):
            self._client: openai.OpenAI = openai.AzureOpenAI(azure_endpoint=url, api_version=version, **options)
        else:
            self._client = openai.OpenAI(base_url=f"{url}/openai/v1" if azure else url, **options)
        # The library takes these from the process's environment, and would send them to any provider.
        self._client.organization = self._client.project = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def ask(self, body: Mapping[str, Any], seconds: float) -> dict[str, Any] | ModelError:
        """The provider's answer, which has a message. Raises `TimeoutError`, however the bytes trickle in."""
        answer: Future[dict[str, Any] | ModelError] = Future()

        def send() -> None:
            try:
                answer.set_result(self._send(body))
            except Exception as error:
                answer.set_exception(error)

        threading.Thread(target=send, daemon=True).start()
        try:
            return answer.result(seconds)
        except TimeoutError:
            self.waited_in_vain = seconds
            raise

    def _send(self, body: Mapping[str, Any]) -> dict[str, Any] | ModelError:
        import openai

        rest = {name: value for name, value in body.items() if name not in ("model", "messages")}
        try:
            create = self._client.chat.completions.with_raw_response.create
            text = create(model=body["model"], messages=body["messages"], extra_body=rest).text
        except openai.APIStatusError as error:
            return ModelError(error.status_code, error.response.text)
        except openai.APIConnectionError as error:
            return ModelError(None, f"{self._client.base_url.host}: {error.__cause__ or error}")
        answer = read_object(text) or {}
        choices = answer.get("choices")
        choice = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
        # A gateway that has already sent 200 can only report a failure in the body.
        failure = answer.get("error") or choice.get("error")
        if choice.get("finish_reason") == "content_filter":
            return ModelError(200, f"no answer in: {text}")
        if failure or choice.get("finish_reason") in BROKEN_OFF or not isinstance(choice.get("message"), dict):
            code = str(failure.get("code")) if isinstance(failure, dict) else ""
            return ModelError(int(code) if len(code) == 3 and code.isdecimal() else None, f"no answer in: {text}")
        return answer
