"""The one table that says whose fault a failed request to a model is, and what follows from it.

An agent fills in a `ModelError` from its program's own error event. Nothing that a tool printed or that the model
said comes here, so "429" in a task's rows or in an answer decides nothing.
"""

import re
from dataclasses import dataclass
from typing import Literal

from pytest_dataclaw.agents.base import Fault

Action = Literal["retry", "stop the run", "not judged", "score"]


@dataclass(frozen=True)
class ModelError:
    status: int | None
    """The HTTP status; None if no whole answer came."""
    message: str
    """The provider's error, with its code where the program passes that on."""


@dataclass(frozen=True)
class Rule:
    statuses: tuple[int | None, ...]
    action: Action
    cause: str
    cure: str = ""
    code: str = ""
    """A pattern for the provider's error, where the status does not say enough."""


_OVERFLOW = r"context[_ ](length|window|size)|prompt is too long|input is too long|maximum number of tokens allowed"
_KEY = "Check the key in the environment or in .env."
_CREDIT = "Add credit, then finish the run with --dce-resume."
_LATER = "Finish the run later with --dce-resume."

RULES = (
    Rule((400, 413, None), "score", "the agent filled the model's context", code=_OVERFLOW),
    Rule((400,), "score", "the model wrote a malformed tool call", code="tool_use_failed"),
    Rule((401,), "stop the run", "the provider rejected the key", _KEY),
    Rule((400, 403), "stop the run", "the provider rejected the key", _KEY, code=r"api[_ ]key|authenticat"),
    Rule((402,), "stop the run", "the account has no credit", _CREDIT),
    Rule((400, 429), "stop the run", "the account has no credit", _CREDIT, code="insufficient_quota|credit balance"),
    Rule((404,), "stop the run", "the provider knows no such model or path", "Check --model and --dce-base-url."),
    Rule((429,), "retry", "the provider limited the rate", f"Run fewer trials at once. {_LATER}"),
    Rule((408, 409, *range(500, 600)), "retry", "the provider failed", _LATER),
    Rule((None,), "retry", "the connection to the model failed", f"Check the base URL and the network. {_LATER}"),
)
_OTHERWISE = Rule((), "not judged", "the provider refused a request", "Check that the model supports this agent.")


def fault_of(error: ModelError, *, answered: bool) -> Fault | None:
    """None if the failure is the agent's own. It cannot be that before the model has `answered` once."""
    matching = (r for r in RULES if error.status in r.statuses and re.search(r.code, error.message, re.IGNORECASE))
    rule = next(matching, _OTHERWISE)
    if rule.action == "score":
        if answered:
            return None
        rule = _OTHERWISE
    status = f"HTTP {error.status}: " if error.status else ""
    reason = f"{rule.cause} ({status}{' '.join(error.message.split())[:2000]}). {rule.cure}"
    return Fault(reason, retry=rule.action == "retry", stop_run=rule.action == "stop the run")


def silence(seconds: float) -> Fault:
    """A time limit that passed without one answer says nothing about the agent."""
    return Fault(f"the model did not answer once in {seconds:g} s. Check the server, or raise --dce-timeout.")


def stall(waited: float, limit: float) -> Fault | None:
    """The time limit came while the agent `waited` for an answer. None if the model may only be slow.

    A wait of over half the limit is longer than all earlier ones together, which no model of steady pace gives.
    """
    if waited <= limit / 2:
        return None
    cause = f"the model stopped answering for the last {waited:.0f} s of {limit:g} s"
    return Fault(f"{cause}. Check the server, or raise --dce-timeout. {_LATER}", retry=True)
