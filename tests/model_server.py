"""A scripted model on loopback. It speaks OpenAI Responses, Anthropic Messages, Gemini's protocol and Chat Completions.

    with ModelServer([Shell("claw tables"), Use("sql", query="select 1"), Say("Done.")]) as model:
        run_pytest(tmp_path, "--agent=api", "--model=scripted", f"--dce-base-url={model.url}")

The step to play is the number of tool results in the request, so one server serves many trials at once and a
restarted trial starts from the top. After the last step it says "Done.". A step may be a function of the `Request`
that returns a step; so may the whole script. The test request before a run plays `preflight`, and is counted apart.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pytest_dataclaw.agents.preflight import PROMPT

SHELL_TOOLS = {"exec_command": "cmd", "Bash": "command", "shell": "command"}


@dataclass
class Say:
    text: str


@dataclass
class Shell:
    """Run a command through whichever shell tool the agent offers."""

    command: str


class Use:
    """Call a tool by name. `raw` is sent in place of the arguments' JSON."""

    def __init__(self, tool, /, raw=None, **arguments):
        self.tool, self.arguments = tool, json.dumps(arguments) if raw is None else raw


@dataclass
class Fail:
    """Answer with an HTTP error; after `times` of them, play `then`. Status 0 hangs up without an answer."""

    status: int
    times: float = float("inf")
    then: object = None
    message: str = "scripted failure"
    code: str = "scripted"
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    """Answer with exactly this body: text, or a value to write as JSON."""

    body: object
    status: int = 200


class Cut:
    """Begin an answer, and hang up half way through it."""


class Hang:
    """Never answer."""


def in_order(*steps):
    """A script that plays its steps request by request, whatever the requests hold."""
    remaining = iter(steps)
    return lambda request: next(remaining, Say("Done."))


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def key(self):
        named = [self.headers.get(name) for name in ("authorization", "x-api-key", "api-key", "x-goog-api-key")]
        return next(filter(None, named), "").removeprefix("Bearer ") or None

    @property
    def model(self):
        return self.body.get("model") or self.path.rpartition("/")[2].partition(":")[0]

    @property
    def tools(self):
        tools = [each for tool in self.body.get("tools", []) for each in tool.get("functionDeclarations", [tool])]
        return [tool.get("function", tool).get("name", tool.get("type")) for tool in tools]

    @property
    def is_preflight(self):
        return not self.tools and PROMPT in json.dumps(self.body)

    @property
    def results(self):
        """What the agent's tools have returned so far, as text."""
        parts = [part for content in self.body.get("contents", []) for part in content["parts"]]
        found = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
        for item in self.body.get("input") or self.body.get("messages", []):
            if item.get("type") in ("function_call_output", "custom_tool_call_output"):
                found.append(item["output"])
            elif item.get("role") == "tool":
                found.append(item["content"])
            elif isinstance(item.get("content"), list):
                found += [block["content"] for block in item["content"] if block.get("type") == "tool_result"]
        return [result if isinstance(result, str) else json.dumps(result) for result in found]


class ModelServer:
    """`requests` holds what was asked, and `usage` the sum of what was reported, in a record's terms."""

    def __init__(self, script, tls=None, preflight=None):
        self.script = script
        self.preflight = preflight or Say("OK.")
        self.preflights = []
        self.requests = []
        self.usage = {"input_tokens": 0, "cached_tokens": 0, "output_tokens": 0}
        self.usage_by_model = {}
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self._server.handle_error = lambda *_: None  # agents that are stopped hang up in mid-answer
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def _play(self, request):
        with self._lock:
            if request.is_preflight:
                self.preflights.append(request)
                return self.preflight(request) if callable(self.preflight) else self.preflight, 0, (10, 0, 2)
            self.requests.append(request)
            number, done = len(self.requests), len(request.results)
            step = self.script if callable(self.script) else [*self.script[done:], Say("Done.")][0]
            step = step(request) if callable(step) else step
            if isinstance(step, Fail):
                step.times -= 1
                step = step if step.times >= 0 else step.then
            if isinstance(step, Fail | Raw | Cut | Hang):
                return step, number, None
            if isinstance(step, Shell):
                tool = next(name for name in SHELL_TOOLS if name in request.tools)
                # Unless told to wait, codex returns to the model after ten seconds. It waits 30 at most.
                wait = {"yield_time_ms": 30_000} if tool == "exec_command" else {}
                step = Use(tool, **{SHELL_TOOLS[tool]: step.command}, **wait)
            tokens = (100 + 10 * done, 40 + done, 20 + 3 * done)
            by_model = self.usage_by_model.setdefault(request.model, dict.fromkeys(self.usage, 0))
            for name, count in zip(self.usage, tokens, strict=True):
                self.usage[name] += count
                by_model[name] += count
            return step, number, tokens


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self._send(200, "text/plain", f"hello from port {self.server.server_port}\n")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        route = self.path.partition("?")[0].rpartition("/")[2].rpartition(":")[2]
        whole = WHOLE.get(route)
        if whole is None:
            return self._send(404, "application/json", "{}")
        model, request = self.server.model, Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        step, number, tokens = model._play(request)
        speak = {"responses": _responses, "messages": _messages}.get(route, _chat)
        if isinstance(step, Hang):
            return model._closed.wait()
        if isinstance(step, Raw):
            text = step.body if isinstance(step.body, str) else json.dumps(step.body)
            return self._send(
                step.status, "text/event-stream" if text.startswith("event:") else "application/json", text
            )
        if isinstance(step, Fail):
            error = {"type": "error", "error": {"type": step.code, "code": step.code, "message": step.message}}
            return step.status and self._send(step.status, "application/json", json.dumps(error), headers=step.headers)
        if isinstance(step, Cut):
            events = speak(Say("Half of"), number, request.model, 10, 0, 1)
            start = stream(events[: len(events) // 2])
            return self._send(200, "text/event-stream" if body.get("stream") else "application/json", start, missing=99)
        if not body.get("stream"):
            return self._send(200, "application/json", json.dumps(whole(step, number, request.model, *tokens)))
        text = stream(speak(step, number, request.model, *tokens)) + ("data: [DONE]\n\n" if speak is _chat else "")
        return self._send(200, "text/event-stream", text)

    def _send(self, status, content_type, text, missing=0, headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode()) + missing))
        self.end_headers()
        self.wfile.write(text.encode())


def stream(events):
    return "".join((f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n" for e in events)


def _responses(step, number, model, fresh, cached, output):
    if isinstance(step, Say):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step.text}]}
    elif step.tool == "exec":  # the one tool that codex gives OpenAI's own models; it takes JavaScript
        item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": "exec", "input": step.arguments}
    else:
        namespace, _, name = step.tool.rpartition(".")
        item = {"type": "function_call", "call_id": f"call_{number}", "name": name, "arguments": step.arguments}
        item["namespace"] = namespace or None
    usage = {
        "input_tokens": fresh + cached,
        "input_tokens_details": {"cached_tokens": cached},
        "output_tokens": output,
        "total_tokens": fresh + cached + output,
    }
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        {"type": "response.output_item.done", "item": {"id": f"item_{number}", **item}},
        {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
    ]


def _whole_response(step, number, model, *tokens):
    _, done, completed = _responses(step, number, model, *tokens)
    head = {"object": "response", "created_at": 0, "model": model, "status": "completed"}
    return {**completed["response"], **head, "output": [done["item"]]}


def _whole_gemini(step, number, model, fresh, cached, output):
    if isinstance(step, Say):
        part = {"text": step.text}
    else:
        part = {"functionCall": {"name": step.tool, "args": json.loads(step.arguments)}}
    usage = {
        "promptTokenCount": fresh + cached,
        "cachedContentTokenCount": cached,
        "candidatesTokenCount": output - 5,
        "thoughtsTokenCount": 5,
        "totalTokenCount": fresh + cached + output,
    }
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": model}


def _whole_message(step, number, model, fresh, cached, output):
    if isinstance(step, Say):
        block = {"type": "text", "text": step.text}
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step.tool, "input": json.loads(step.arguments)}
    usage = {
        "input_tokens": fresh - 7,
        "cache_creation_input_tokens": 7,
        "cache_read_input_tokens": cached,
        "output_tokens": output,
    }
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": model, "usage": usage}
    return {**message, "content": [block], "stop_reason": "end_turn" if isinstance(step, Say) else "tool_use"}


def _messages(step, *details):
    whole = _whole_message(step, *details)
    if isinstance(step, Say):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}
    else:
        block = {**whole["content"][0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": step.arguments}
    start = {**whole, "content": [], "stop_reason": None, "usage": {**whole["usage"], "output_tokens": 1}}
    output = {"output_tokens": whole["usage"]["output_tokens"]}
    return [
        {"type": "message_start", "message": start},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": output},
        {"type": "message_stop"},
    ]


def _whole_chat(step, number, model, fresh, cached, output):
    if isinstance(step, Say):
        message = {"role": "assistant", "content": step.text}
    else:
        function = {"name": step.tool, "arguments": step.arguments}
        call = {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
        message = {"role": "assistant", "content": None, "tool_calls": [call]}
    usage = {
        "prompt_tokens": fresh + cached,
        "prompt_tokens_details": {"cached_tokens": cached},
        "completion_tokens": output,
        "total_tokens": fresh + cached + output,
    }
    choice = {"index": 0, "message": message, "finish_reason": "stop" if isinstance(step, Say) else "tool_calls"}
    head = {"id": f"chat_{number}", "object": "chat.completion", "created": 0, "model": model}
    return {**head, "choices": [choice], "usage": usage}


def _chat(step, *details):
    whole = {**_whole_chat(step, *details), "object": "chat.completion.chunk"}
    choice = whole["choices"][0]
    return [
        {**whole, "choices": [{"index": 0, "delta": choice["message"], "finish_reason": None}], "usage": None},
        {**whole, "choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]},
    ]


WHOLE = {
    "completions": _whole_chat,
    "responses": _whole_response,
    "messages": _whole_message,
    "generateContent": _whole_gemini,
}
"""By the last word of its path, each protocol's answer to a request that is not streamed."""
