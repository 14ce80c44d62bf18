"""The environment over HTTP: the Data Cleaning benchmark's routes, and OpenEnv's.

Every handler runs on the event loop, and a cleaning step awaits nothing, so the steps of an episode never interleave.
"""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI, HTTPException, Request, Response, WebSocket
from fastapi.requests import HTTPConnection
from starlette.requests import ClientDisconnect

from pytest_dataclaw.kinds.cleaning import actions
from pytest_dataclaw.kinds.cleaning.episode import HIGHEST, LOWEST, Episode
from pytest_dataclaw.serve.access import foreign, has_token
from pytest_dataclaw.serve.environment import Environment, ResetRequest
from pytest_dataclaw.serve.protocol import Action, Json, result
from pytest_dataclaw.serve.websocket import Connection, parse

MAX_BODY = 256 * 1024
_CLEANING = (
    "dataclaw-cleaning",
    "Clean a messy table through seven actions. The grade compares it with the clean table.",
)
_TRIALS = ("dataclaw", "Data-engineering tasks on real engines. An action is a tool call, a shell command or finish.")


def create_app(environment: Environment, token: str | None = None) -> FastAPI:
    """With a token, only the routes that describe the server answer without it."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        if environment.trials:
            await environment.trials.leases.close()

    def admit(client: HTTPConnection) -> None:
        if token and not has_token(client.headers, token):
            raise HTTPException(401, "send the header `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"})

    def refusal(client: HTTPConnection) -> str | None:
        return None if token else foreign(client.headers)

    cleaning = environment.cleaning
    name, description = _CLEANING if cleaning.tasks else _TRIALS
    app = FastAPI(title=name, description=description, version="1.0.0", lifespan=lifespan)
    schemas = _schemas(environment)
    action_body, reset_body = (
        {"requestBody": {"content": {"application/json": {"schema": schemas[key]}}}}
        for key in ("action", "reset_request")
    )

    @app.post("/step/{session_id}", openapi_extra=action_body)
    @app.post("/step", openapi_extra=action_body)
    async def step(request: Request, session_id: str | None = None) -> Response:
        """Take an action, given flat or under `action`."""
        admit(request)
        body = await _body(request)
        key = request.path_params.get("session_id") or body.get("session_id") or session_id
        return _reply(await environment.step(key, body.get("action", body)))

    @app.post("/reset", openapi_extra=reset_body)
    async def reset(request: Request) -> Response:
        """Start an episode."""
        admit(request)
        key, first = await environment.start(await _body(request), refusal(request))
        if await request.is_disconnected():  # Nobody would ever learn the id.
            environment.close(key, vanished=True)
        return _reply({"session_id": key, **first})

    @app.get("/state/{session_id}")
    @app.get("/state")
    async def state(request: Request, session_id: str | None = None) -> Response:
        """The episode so far. A cleaning episode's has the whole table."""
        admit(request)
        return _reply(environment.state(session_id))

    @app.get("/observe")
    async def observe(
        request: Request,
        session_id: str | None = None,
        column: str | None = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> Response:
        """A page of a cleaning episode's rows, or of a column's distinct values. It takes no step."""
        admit(request)
        try:
            return _reply(cleaning.find(session_id).observe(column, offset, limit))
        except ValueError as error:
            raise HTTPException(422, str(error)) from None

    @app.delete("/session/{session_id}")
    async def delete(request: Request, session_id: str) -> Response:
        admit(request)
        environment.state(session_id)
        environment.close(session_id)
        return _reply({"deleted": session_id})

    tasks = [{"id": t.id, "difficulty": t.difficulty, "max_steps": t.keys.max_steps} for t in cleaning.tasks.values()]
    trials = [
        {"id": task.id, "kind": task.kind, "difficulty": task.difficulty, "markers": task.all_markers}
        for task in environment.trial_tasks
    ]

    @app.get("/tasks")
    async def list_tasks(request: Request) -> Response:
        """`tasks` take the cleaning actions, and `trials` take tool calls."""
        admit(request)
        return _reply({"tasks": tasks, "trials": trials})

    about = {"name": name, "version": version("pytest-dataclaw"), "description": description, "tasks": tasks}
    score_range = {"min": LOWEST, "max": HIGHEST} if tasks else {"min": 0, "max": 1}
    _serve_constant(app, "health", {"status": "healthy"})
    _serve_constant(app, "metadata", about | {"score_range": score_range})
    _serve_constant(app, "schema", schemas)

    @app.post("/mcp")
    async def mcp(request: Request) -> Response:
        """OpenEnv asks for a JSON-RPC reply here. The environment has no MCP tools: use `/ws` or `/step`."""
        body = await _body(request)
        unknown = {"error": {"code": -32601, "message": "no such method: play through /ws or /step"}}
        answer = {"result": {"tools": []}} if body.get("method") == "tools/list" else unknown
        return _reply({"jsonrpc": "2.0", "id": body["id"] if isinstance(body.get("id"), str | int) else None, **answer})

    @app.websocket("/ws")
    async def websocket(socket: WebSocket) -> None:
        if token and not has_token(socket.headers, token):
            await socket.close()
        else:
            await Connection(environment, refusal(socket)).serve(socket)

    return app


def _reply(content: Json) -> Response:
    return Response(json.dumps(content), media_type="application/json")


async def _body(request: Request) -> Json:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY:
                raise HTTPException(413, f"a request may be {MAX_BODY // 1024} KB at most")
    except ClientDisconnect:
        raise HTTPException(400, "the body was cut short") from None
    return parse(bytes(body.strip() or b"{}"))


def _serve_constant(app: FastAPI, name: str, content: Json) -> None:
    @app.get(f"/{name}", name=name)
    async def constant() -> Response:
        return _reply(content)


def _schemas(environment: Environment) -> Json:
    """Those of the default task, with a trial's under `trial`. A cleaning episode's are derived from a real one."""
    first = {"task_id": "", "kind": "", "seed": 0, "split": ""}
    observation = first | {"prompt": "", "tools": [], "seconds_left": 0, "output": "", "ok": True}
    trial = {
        "action": Action.model_json_schema(),
        "observation": _schema_of(observation) | {"required": []},
        "step_result": _schema_of(result({}, None)),
        "state": _schema_of(first | result({}, None) | {"step_count": 0}),
    }
    default = trial
    if environment.cleaning.tasks:
        example = Episode(next(iter(environment.cleaning.tasks.values())), 0)
        default = {
            "action": actions.Action.model_json_schema(),
            "observation": _schema_of(example.observe()),
            "step_result": _schema_of(example.result(0.0)),
            "state": _schema_of(example.state()),
        }
    return {**default, "reset_request": ResetRequest.model_json_schema(), "trial": trial}


def _schema_of(sent: Json) -> Json:
    names = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object"}
    types = {key: ["number", "null"] if value is None else names[type(value)] for key, value in sent.items()}
    return {"type": "object", "properties": {key: {"type": kind} for key, kind in types.items()}, "required": [*sent]}
