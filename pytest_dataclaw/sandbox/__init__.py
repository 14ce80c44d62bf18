"""Sandboxes: places with no network and none of the host's files, where agents and engines run."""

from pytest_dataclaw.sandbox.client import Finished, Process, Sandbox, SandboxError
from pytest_dataclaw.sandbox.runtime import Runtime
from pytest_dataclaw.sandbox.selection import open_runtime
from pytest_dataclaw.sandbox.spec import BASE, Environment, Files, Spec

__all__ = [
    "BASE",
    "Environment",
    "Files",
    "Finished",
    "Process",
    "Runtime",
    "Sandbox",
    "SandboxError",
    "Spec",
    "open_runtime",
]
