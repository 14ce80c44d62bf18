"""The one table that says whose fault a failed request to a model is, and what follows from it.

An agent fills in a `ModelError` from the provider's response or from its program's own error event. Nothing that a tool
printed or that the model said comes here, so "429" in a task's rows or in an answer decides nothing.
"""

import re
from dataclasses import dataclass
from typing import Literal

from pytest_dataclaw.agents.base import Fault

Action = Literal["retry", "stop the run", "not judged", "score", "tell the model"]
"""Only `api` can tell the model. A program that gives up over such an error is scored on what it left."""

LONGEST_WAIT = 300
"""A provider that asks for a longer wait, in seconds, has run out of quota rather than limited the rate."""


@dataclass(frozen=True)
class ModelError:
    status: int | None
    """The HTTP status, or None if no whole answer came."""
    message: str
    """The provider's error, with its code where the program passes that on."""
    retry_after: float | None = None
    """The seconds that the provider asks to wait."""


@dataclass(frozen=True)
class Rule:
    statuses: tuple[int | None, ...]
    action: Action
    cause: str
    cure: str = ""
    code: str = ""
    """A pattern for the provider's error, where the status does not say enough."""


_OVERFLOW = (
    r"context[_ ](length|window|size)|(prompt|input) is too long|maximum number of tokens allowed"
    r"|maximum prompt length|exceeded model token limit|prompt exceeds max length|range of input length should be"
)
# Groq's code, Ollama's parsers for JSON and for XML, and llama.cpp's parser.
_BAD_CALL = (
    r"tool_use_failed|error parsing tool call|XML syntax error|expected element type"
    r"|failed to parse (input at|tool call)|model produced output that does not match"
)
_CUT_OFF = r"reason: max_output_tokens|exceeded the \d+ output token maximum"
_SPENT = r"insufficient_quota|credit balance|specified API usage limits|key limit exceeded|usage_limit_exceeded"
_NO_TOOLS = r"enable-auto-tool-choice|does not support tools|requires --jinja|no endpoints found that support tool"
_NO_MODEL = r"model_not_found|not a valid model|invalid model|model not exist|unknown model"

_KEY = "Check the key in the environment or in .env."
_CREDIT = "Add credit or raise the limit, then finish the run with --dce-resume."
_LATER = "Finish the run later with --dce-resume."
_TOOLS = "Choose a model that has tools. vLLM needs --enable-auto-tool-choice and --tool-call-parser."
_NAMES = "Check --model and --dce-base-url. If the server speaks another protocol, `api` takes --dce-api."
_AUTHORITY = "If your company signs it, name that authority's PEM file in SSL_CERT_FILE or NODE_EXTRA_CA_CERTS."
_TIER = "Use an account with a higher limit of tokens per minute."
_RESPONSES = "Pass --dce-api=responses."
_FIELD = "Correct --dce-agent-args."

_DAILY_QUOTA = Rule((429,), "not judged", "the account's quota is spent for now", _LATER, "per[ _-]?day")
_RATE_LIMIT = Rule((429,), "retry", "the provider limited the rate", f"Run fewer trials at once. {_LATER}")
RULES = (
    Rule((400, 500, None), "tell the model", "the model wrote a malformed tool call", code=_BAD_CALL),
    Rule((400, None), "score", "the model's answers were cut off", code=_CUT_OFF),
    Rule((413,), "not judged", "one request is over the account's rate limit", _TIER, "tokens per min"),
    Rule((400, 413, 422, None), "score", "the agent filled the model's context", code=_OVERFLOW),
    Rule((402,), "stop the run", "the account has no credit", _CREDIT),
    Rule((400, 403, 429), "stop the run", "the account has no credit", _CREDIT, _SPENT),
    Rule((401,), "stop the run", "the provider rejected the key", _KEY),
    Rule((400, 403), "stop the run", "the provider rejected the key", _KEY, r"api[_ ]key|authenticat"),
    Rule((400, 404, 500), "stop the run", "the server does not let this model call tools", _TOOLS, _NO_TOOLS),
    Rule((400,), "stop the run", "this model needs the Responses protocol", _RESPONSES, r"use /v1/responses"),
    Rule((400,), "not judged", "the model refuses a field", _FIELD, r"unsupported[_ ](parameter|value)"),
    Rule((404, 405), "stop the run", "the provider knows no such model or path", _NAMES),
    Rule((400,), "stop the run", "the provider knows no such model or path", _NAMES, _NO_MODEL),
    Rule((None,), "stop the run", "the server's certificate is not trusted", _AUTHORITY, "certificate"),
    _DAILY_QUOTA,
    _RATE_LIMIT,
    Rule((408, 409, *range(500, 600)), "retry", "the provider failed", _LATER),
    Rule((None,), "retry", "the connection to the model failed", f"Check the base URL and the network. {_LATER}"),
)
_OTHERWISE = Rule((), "not judged", "the provider refused a request", "Check that the model supports this agent.")


def rule_for(error: ModelError) -> Rule:
    matching = (r for r in RULES if error.status in r.statuses and re.search(r.code, error.message, re.IGNORECASE))
    rule = next(matching, _OTHERWISE)
    # The wait that is asked for tells the two apart, except that Gemini asks for a short one for its daily quotas too.
    if rule in (_DAILY_QUOTA, _RATE_LIMIT) and error.retry_after is not None and "PerDay" not in error.message:
        return _DAILY_QUOTA if error.retry_after > LONGEST_WAIT else _RATE_LIMIT
    return rule


def fault_of(error: ModelError, *, answered: bool) -> Fault | None:
    """None if the failure is the agent's own. A full context is not, before the model has `answered` once."""
    rule = rule_for(error)
    if rule.action in ("score", "tell the model"):
        if answered or rule.code != _OVERFLOW:
            return None
        rule = Rule((), "not judged", "the task does not fit the model's context", "Give the model a longer context.")
    status = f"HTTP {error.status}: " if error.status else ""
    reason = f"{rule.cause} ({status}{' '.join(error.message.split())[:2000]}). {rule.cure}"
    return Fault(reason, retry=rule.action == "retry", stop_run=rule.action == "stop the run", cause=rule.cause)


def silence(seconds: float) -> Fault:
    """A time limit that passed without one answer says nothing about the agent."""
    reason = f"the model did not answer once in {seconds:g} s. Check the server, or raise --dce-timeout."
    return Fault(reason, cause="the model did not answer")


def stall(waited: float, limit: float) -> Fault | None:
    """The time limit came while the agent `waited` for an answer. None if the model may only be slow.

    A wait of over half the limit is longer than all earlier ones together, which no model of steady pace gives.
    """
    if waited <= limit / 2:
        return None
    cause = "the model stopped answering"
    reason = f"{cause} for the last {waited:.0f} s of {limit:g} s. Check the server, or raise --dce-timeout. {_LATER}"
    return Fault(reason, retry=True, cause=cause)
