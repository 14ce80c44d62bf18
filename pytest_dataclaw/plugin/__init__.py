"""The pytest entry point. In a project that does not ask for it, it adds its options and does nothing else."""

import os
from collections.abc import Generator
from pathlib import Path

import pytest

from pytest_dataclaw.plugin import options


def pytest_addoption(parser: pytest.Parser) -> None:
    options.declare(parser)


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(parser: pytest.Parser, args: list[str]) -> Generator[None, None, None]:
    result = yield
    options.declare_short_names(parser, args)
    return result


def pytest_configure(config: pytest.Config) -> None:
    if options.given(config):
        from pytest_dataclaw.plugin.activation import activate

        activate(config)


@pytest.hookimpl(tryfirst=True)
def pytest_ignore_collect(collection_path: Path) -> bool | None:
    # A saved trial holds an agent's files. No run may import them: not even one with --doctest-modules.
    return os.path.exists(f"{collection_path}/.dce-trial") or None
