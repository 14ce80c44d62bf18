"""OpenEnv's WebSocket protocol: one episode at a time, which ends with the connection."""

import asyncio
import json
from contextlib import suppress

from fastapi import HTTPException, WebSocket, WebSocketDisconnect

from pytest_dataclaw.serve.environment import Environment
from pytest_dataclaw.serve.protocol import Json


class Connection:
    def __init__(self, environment: Environment, refusal: str | None) -> None:
        self._environment, self._refusal = environment, refusal
        self._key = ""

    async def serve(self, socket: WebSocket) -> None:
        """The socket is read during a step too, so that a long command ends when its client vanishes."""
        await socket.accept()
        incoming = asyncio.create_task(socket.receive())
        try:
            while (event := await incoming)["type"] == "websocket.receive":
                answer = asyncio.create_task(self._answer(event.get("text") or event.get("bytes") or ""))
                incoming = asyncio.create_task(socket.receive())
                await asyncio.wait([answer, incoming], return_when=asyncio.FIRST_COMPLETED)
                if incoming.done() and incoming.result()["type"] != "websocket.receive":
                    answer.cancel()
                    return
                reply = await answer
                with suppress(WebSocketDisconnect, RuntimeError):  # The client has just gone, as the next event says.
                    await (socket.close() if reply is None else socket.send_text(json.dumps(reply)))
                if reply is None:
                    return
        finally:
            incoming.cancel()
            self._environment.close(self._key, vanished=True)

    async def _answer(self, text: str | bytes) -> Json | None:
        try:
            message = parse(text)
        except HTTPException as error:
            return _error("INVALID_JSON", error.detail)
        environment, kind, data = self._environment, message.get("type"), message.get("data") or {}
        try:
            if kind in ("reset", "close"):
                environment.close(self._key)
            if kind == "reset":
                self._key, first = await environment.start(data, self._refusal, websocket=True)
                return _observation(first)
            if kind == "step":
                return _observation(await environment.step(self._key, data))
            if kind == "state":
                return {"type": "state", "data": {"episode_id": self._key, **environment.state(self._key)}}
        except HTTPException as error:
            other = "VALIDATION_ERROR" if kind == "reset" and error.status_code != 424 else "EXECUTION_ERROR"
            return _error("CAPACITY_REACHED" if error.status_code == 429 else other, error.detail)
        return None if kind == "close" else _error("UNKNOWN_TYPE", "type must be reset, step, state or close")


def parse(text: str | bytes) -> Json:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        raise HTTPException(422, "the body is not JSON") from None
    if not isinstance(value, dict | None):
        raise HTTPException(422, "the body must be a JSON object")
    return value or {}


def _observation(result: Json) -> Json:
    return {"type": "observation", "data": {**result, "metadata": result["info"]}}  # OpenEnv's client drops `info`.


def _error(code: str, message: str) -> Json:
    return {"type": "error", "data": {"message": message, "code": code}}
