"""The environment over HTTP: the Data Cleaning benchmark's routes, and OpenEnv's.

Every handler runs on the event loop and awaits nothing once it holds an episode, so steps never interleave.
"""

import json
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response, WebSocket

from pytest_dataclaw.kinds.cleaning.actions import Action
from pytest_dataclaw.kinds.cleaning.episode import HIGHEST, LOWEST, Episode, Json
from pytest_dataclaw.kinds.cleaning.sessions import Refusal, ResetRequest, Sessions

MAX_BODY = 256 * 1024
NAME = "dataclaw-cleaning"
ABOUT = "Clean a messy table through seven actions. The grade compares it with the clean table."


def create_app(sessions: Sessions) -> FastAPI:
    app = FastAPI(title=NAME, description=ABOUT, version="1.0.0")
    tasks = [{"id": t.id, "difficulty": t.difficulty, "max_steps": t.keys.max_steps} for t in sessions.tasks.values()]
    an_action, a_reset = (_request_body(model.model_json_schema()) for model in (Action, ResetRequest))

    @app.exception_handler(Refusal)
    async def refused(request: Request, refusal: Refusal) -> Response:
        return _reply({"detail": str(refusal)}, refusal.status)

    @app.post("/step", openapi_extra=an_action)
    async def step(request: Request, session_id: str | None = None) -> Response:
        """Take an action, given flat or under `action`."""
        body = await _body(request)
        return _reply(sessions.find(body.get("session_id") or session_id).step(body.get("action", body)))

    @app.post("/step/{session_id}", openapi_extra=an_action)
    async def step_in_session(request: Request, session_id: str) -> Response:
        body = await _body(request)
        return _reply(sessions.find(session_id).step(body.get("action", body)))

    @app.post("/reset", openapi_extra=a_reset)
    async def reset(request: Request) -> Response:
        """Start an episode."""
        key, episode = sessions.start(await _body(request))
        return _reply({"session_id": key, **episode.result()})

    @app.get("/state")
    async def state(session_id: str | None = None) -> Response:
        """The episode so far, with the whole table."""
        return _reply(sessions.find(session_id).state())

    @app.get("/state/{session_id}")
    async def state_of_session(session_id: str) -> Response:
        return _reply(sessions.find(session_id).state())

    @app.get("/observe")
    async def observe(
        session_id: str | None = None, column: str | None = None, offset: int = 0, limit: int | None = None
    ) -> Response:
        """A page of rows, or of a column's distinct values. It takes no step."""
        try:
            return _reply(sessions.find(session_id).look(column, offset, limit))
        except ValueError as error:
            raise Refusal(422, str(error)) from None

    @app.delete("/session/{session_id}")
    async def delete(session_id: str) -> Response:
        sessions.find(session_id)
        sessions.close(session_id)
        return _reply({"deleted": session_id})

    @app.get("/health")
    async def health() -> Response:
        return _reply({"status": "healthy"})

    @app.get("/tasks")
    async def list_tasks() -> Response:
        return _reply({"tasks": tasks})

    about = {"name": NAME, "version": version("pytest-dataclaw"), "description": ABOUT, "tasks": tasks}

    @app.get("/metadata")
    async def metadata() -> Response:
        return _reply(about | {"score_range": {"min": LOWEST, "max": HIGHEST}})

    schemas = _schemas(Episode(next(iter(sessions.tasks.values())), 0))

    @app.get("/schema")
    async def schema() -> Response:
        return _reply(schemas)

    @app.post("/mcp")
    async def mcp(request: Request) -> Response:
        """OpenEnv asks for a JSON-RPC reply here. The environment has no MCP tools: use `/ws` or `/step`."""
        body = await _body(request)
        unknown = {"error": {"code": -32601, "message": "no such method: play through /ws or /step"}}
        answer = {"result": {"tools": []}} if body.get("method") == "tools/list" else unknown
        return _reply({"jsonrpc": "2.0", "id": body["id"] if isinstance(body.get("id"), str | int) else None, **answer})

    @app.websocket("/ws")
    async def websocket(socket: WebSocket) -> None:
        await socket.accept()
        connection = _Connection(sessions)
        try:
            while (event := await socket.receive())["type"] == "websocket.receive":
                if (reply := connection.answer(event.get("text") or event.get("bytes") or "")) is None:
                    await socket.close()
                    return
                await socket.send_text(json.dumps(reply))
        finally:
            sessions.close(connection.key)

    return app


class _Connection:
    """OpenEnv's WebSocket protocol: one episode at a time, which ends with the connection."""

    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        self.key = ""

    def answer(self, text: str | bytes) -> Json | None:
        try:
            message = _parse(text)
        except Refusal as refusal:
            return _error("INVALID_JSON", str(refusal))
        kind, data = message.get("type"), message.get("data") or {}
        try:
            if kind == "reset":
                self._sessions.close(self.key)
                self.key, episode = self._sessions.start(data, private=True)
                return _observation(episode.result())
            if kind == "step":
                return _observation(self._sessions.find(self.key).step(data))
            if kind == "state":
                return {"type": "state", "data": {"episode_id": self.key, **self._sessions.find(self.key).state()}}
        except Refusal as refusal:
            other = "VALIDATION_ERROR" if kind == "reset" else "EXECUTION_ERROR"
            return _error("CAPACITY_REACHED" if refusal.status == 429 else other, str(refusal))
        return None if kind == "close" else _error("UNKNOWN_TYPE", "type must be reset, step, state or close")


def _observation(result: Json) -> Json:
    return {"type": "observation", "data": {**result, "metadata": result["info"]}}  # OpenEnv's client drops `info`.


def _error(code: str, message: str) -> Json:
    return {"type": "error", "data": {"message": message, "code": code}}


def _reply(content: Json, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")


async def _body(request: Request) -> Json:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            raise Refusal(413, f"a request may be {MAX_BODY // 1024} KB at most")
    return _parse(bytes(body.strip() or b"{}"))


def _parse(text: str | bytes) -> Json:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        raise Refusal(422, "the body is not JSON") from None
    if not isinstance(value, dict | None):
        raise Refusal(422, "the body must be a JSON object")
    return value or {}


def _request_body(schema: Json) -> Json:
    return {"requestBody": {"content": {"application/json": {"schema": schema}}}}


def _schemas(example: Episode) -> Json:
    """What the server sends is described from a real episode, so that the two cannot drift apart."""
    names = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object"}

    def of(sent: dict[str, Any]) -> Json:
        types = {key: ["number", "null"] if value is None else names[type(value)] for key, value in sent.items()}
        return {
            "type": "object",
            "properties": {key: {"type": kind} for key, kind in types.items()},
            "required": [*sent],
        }

    return {
        "action": Action.model_json_schema(),
        "reset_request": ResetRequest.model_json_schema(),
        "observation": of(example.look()),
        "step_result": of(example.result(0.0)),
        "state": of(example.state()),
    }
