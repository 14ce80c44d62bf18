"""Engines whose server is wiped by booting it again, since its logs keep what was dropped."""

from abc import abstractmethod
from typing import Generic, Protocol, TypeVar

from pytest_dataclaw.engines.base import Engine


class Server(Protocol):
    def answers(self) -> bool: ...

    def empty(self) -> None:
        """Boot again, with nothing of earlier work."""


S = TypeVar("S", bound=Server)


class Rebooting(Engine, Generic[S]):
    _server: S
    _used = False
    """Set by whatever reaches the server. An unused one is not booted again."""

    @abstractmethod
    def _new_server(self) -> S: ...

    def start(self) -> None:
        self._server = self._new_server()

    def healthy(self) -> bool:
        return self._server.answers()

    def wipe(self) -> None:
        if self._used:
            self._server.empty()
        self._used = False
