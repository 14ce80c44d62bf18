"""The tools that an agent calls. The harness executes and logs each call; `claw` is their client in the sandbox."""

from pytest_dataclaw.toolbox.box import Toolbox
from pytest_dataclaw.toolbox.tool import Call, Param, Reply, Request, Tool

__all__ = ["Call", "Param", "Reply", "Request", "Tool", "Toolbox"]
