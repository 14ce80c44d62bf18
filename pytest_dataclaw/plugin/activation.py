"""Set the plugin to work, once one of its options or ini keys is found."""

import os

import pytest

from pytest_dataclaw import progress
from pytest_dataclaw.errors import DceError
from pytest_dataclaw.plugin import fixtures
from pytest_dataclaw.plugin.collection import Collection
from pytest_dataclaw.plugin.experiment import read_experiment
from pytest_dataclaw.plugin.reporter import Reporter
from pytest_dataclaw.plugin.worker import WORKER, Worker


def activate(config: pytest.Config) -> None:
    _say_past_capture(config)
    try:
        experiment = read_experiment(config)
        worker_input = getattr(config, "workerinput", {}).get("dataclaw")
        if worker_input is None:
            reporter = Reporter(config, experiment)
            config.pluginmanager.register(reporter, "dataclaw-reporter")
            worker_input = reporter.for_workers
        else:
            from pytest_dataclaw.plugin.scheduling import Describer

            if worker_input["scheduled"]:
                config.pluginmanager.register(Describer(worker_input.get("schedule")), "dataclaw-describer")
    except DceError as error:
        raise pytest.UsageError(str(error)) from None
    worker = config.stash[WORKER] = Worker(experiment, worker_input)
    config.add_cleanup(worker.close)
    config.pluginmanager.register(worker, "dataclaw-worker")
    config.pluginmanager.register(Collection(config, worker), "dataclaw-collection")
    config.pluginmanager.register(fixtures, "dataclaw-fixtures")


def _say_past_capture(config: pytest.Config) -> None:
    # Capture is suspended while plugins are configured, so this is the terminal's own stream, in a worker too.
    stream = os.fdopen(os.dup(2), "w", errors="backslashreplace")
    config.add_cleanup(stream.close)
    if config.get_verbosity() >= 0:
        config.add_cleanup(progress.redirect(lambda line: print(f"\n{line}", end=" ", file=stream, flush=True)))
