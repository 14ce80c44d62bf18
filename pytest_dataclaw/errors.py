"""Errors that are shown as a message, without a traceback. Each names its cause and, where there is one, the cure."""


class DceError(Exception):
    """Base of the errors below. Raised inside a trial, it makes that trial "not judged"."""


class SetupError(DceError):
    """Something that every trial needs is missing or wrong (a key, a program, an option). It stops the run."""


class TaskError(DceError):
    """A task is broken. The message starts with the file at fault."""


class HarnessError(DceError):
    """A sandbox, an engine, an install or a model's provider failed, through no act of the agent."""
