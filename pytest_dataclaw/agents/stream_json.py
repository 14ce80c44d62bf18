"""The options and the `stream-json` events that claude-code and codebuddy share.

Neither the exit code nor `subtype` tells a failure: one exits with 0 after a 401, and the other calls it `success`.
"""

from typing import Any

from pytest_dataclaw.agents.faults import ModelError
from pytest_dataclaw.agents.program import Event
from pytest_dataclaw.agents.transcript import Transcript, Turn, read_usage, text_of
from pytest_dataclaw.results.record import Usage
from pytest_dataclaw.settings import Settings

QUIET = dict.fromkeys(("DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER", "DISABLE_ERROR_REPORTING"), "1")


def common_arguments(settings: Settings, model: str | None) -> list[str]:
    # codebuddy ignores a list of tools with commas.
    arguments = ["--disallowedTools", "WebSearch", "WebFetch", "-p", "--output-format", "stream-json", "--verbose"]
    arguments += ["--dangerously-skip-permissions", *(["--model", model] if model else [])]
    return [*arguments, *(["--max-turns", str(settings.max_turns)] if settings.max_turns else []), *settings.agent_args]


def read_turns(events: list[Event], *, input_includes_cached: bool) -> Transcript:
    """An answer comes as one event for each of its blocks. Messages that the program itself wrote are left out."""
    transcript = Transcript()
    turns: dict[str, Turn] = {}
    usages: dict[str, dict[str, Any]] = {}
    streaming = ""
    for event in events:
        message = event.get("message")
        if event.get("type") == "stream_event" and isinstance(part := event.get("event"), dict):
            if part.get("type") == "message_start":
                streaming = str(part["message"].get("id"))
            elif part.get("type") == "message_delta":
                _raise_counts(usages.setdefault(event.get("api_message_id") or streaming, {}), part.get("usage"))
        elif event.get("type") == "assistant" and isinstance(message, dict) and not _is_notice(event, message):
            name = str(message.get("id"))
            if name not in turns:
                turns[name] = Turn()
                transcript.turns.append(turns[name])
            _add_blocks(turns[name], _blocks(message))
            _raise_counts(usages.setdefault(name, {}), message.get("usage"))
    for block in tool_results(events):
        # codebuddy does not count a command that exits with an error as a failed call.
        failed = block.get("is_error") or block.get("_meta", {}).get("rawResponse", {}).get("exitCode")
        transcript.observe(str(block.get("tool_use_id")), text_of(block.get("content")), failed=bool(failed))
    for name, turn in turns.items():
        turn.usage = reported(usages[name], input_includes_cached=input_includes_cached)
    return transcript


def tool_results(events: list[Event]) -> list[Event]:
    messages = [event.get("message") for event in events if event.get("type") == "user"]
    blocks = [block for message in messages if isinstance(message, dict) for block in _blocks(message)]
    return [block for block in blocks if block.get("type") == "tool_result"]


def reported(usage: object, *, input_includes_cached: bool) -> Usage:
    """Both programs write zeros where the provider reported nothing."""
    if input_includes_cached and isinstance(usage, dict):
        # codebuddy calls all input that was not read from the cache a cache write, whatever the provider reported.
        usage = {**usage, "cached_input_tokens": usage.get("cache_read_input_tokens"), "cache_creation_input_tokens": 0}
    found = read_usage(usage)
    return found if found.total else Usage()


def last_result(events: list[Event]) -> Event | None:
    return next((event for event in reversed(events) if event.get("type") == "result"), None)


def model_error(status: object, *words: object) -> ModelError:
    """A status that is no HTTP error, such as that of a stream which broke after 200, counts as a lost connection."""
    message = ": ".join(str(word) for word in words if word)
    return ModelError(status if isinstance(status, int) and status >= 400 else None, message)


def _is_notice(event: Event, message: Event) -> bool:
    from_codebuddy_itself = "_requestId" in event and "_messageId" not in event
    return from_codebuddy_itself or message.get("model") == "<synthetic>"


def _blocks(message: Event) -> list[Event]:
    content = message.get("content")
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def _add_blocks(turn: Turn, blocks: list[Event]) -> None:
    for block in blocks:
        turn.message += text_of(block.get("text"))
        turn.reasoning += text_of(block.get("thinking"))
        if block.get("type") == "tool_use":
            arguments = block.get("input")
            call = (str(block.get("name")), arguments if isinstance(arguments, dict) else {"input": arguments})
            turn.calls[str(block.get("id"))] = call


def _raise_counts(counts: dict[str, Any], usage: object) -> None:
    """Keep the highest value of each count, because later events may repeat an old value or a zero."""
    for name, count in usage.items() if isinstance(usage, dict) else ():
        if isinstance(count, int):
            counts[name] = max(count, counts.get(name, 0))
        elif isinstance(count, dict):
            counts[name] = dict(counts.get(name) or {})
            _raise_counts(counts[name], count)
