"""The controller's part: the header, the score table and the reports. It works from test reports alone."""

import base64
import tempfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from pytest_dataclaw.agents import agent_class
from pytest_dataclaw.errors import DceError
from pytest_dataclaw.kinds.base import Finding
from pytest_dataclaw.plugin import fixtures
from pytest_dataclaw.plugin.experiment import Experiment
from pytest_dataclaw.plugin.worker import WorkerReport
from pytest_dataclaw.results.disk import writing
from pytest_dataclaw.results.plan import Planned
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.report import check_formats, load_prices, write_plan, write_reports
from pytest_dataclaw.results.store import identity, load_records, write_trial
from pytest_dataclaw.results.table import counted, printable, score_table
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.trial.run import prepare_agent


class Reporter:
    def __init__(self, config: pytest.Config, experiment: Experiment) -> None:
        self._config = config
        self._experiment = experiment
        self._output = experiment.settings.output
        self._formats = check_formats([experiment.report] if experiment.report else [])
        self._prices = load_prices(experiment.prices) if experiment.prices else None
        self._session: pytest.Session | None = None
        self._plan: dict[str, dict[str, Any]] = {}
        self._plan_written = False
        self._records: dict[str, Record] = {}
        self._findings: dict[str, list[Finding]] = {}
        self._resumed = self._tokens = 0
        self._lines: list[str] = []

        earlier = load_records(self._output) if experiment.resume and self._output.is_dir() else []
        finished = {identity(record): record.model_dump() for record in earlier if record.status == "scored"}
        outages = tempfile.TemporaryDirectory(prefix="dce-outages-")
        config.add_cleanup(outages.cleanup)
        self._schedule = Path(outages.name, "schedule")
        self.for_workers: dict[str, Any] = {"finished": finished, "ledger": None, "outages": outages.name}
        if experiment.max_tokens:
            ledger = tempfile.NamedTemporaryFile(prefix="dce-tokens-")  # noqa: SIM115
            config.add_cleanup(ledger.close)
            self.for_workers["ledger"] = ledger.name
        if getattr(config.option, "maxschedchunk", 0) is None:
            config.option.maxschedchunk = 1  # xdist's own chunks would pile slow trials on one worker.

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Stop once, before any worker or engine starts, if a key, a program or the output folder is missing."""
        self._session = session
        settings = self._experiment.settings
        real = [
            (agent_class(name), model) for name, model in self._experiment.entrants if not agent_class(name).control
        ]
        if not real or self._experiment.check or self._config.option.collectonly:
            return
        try:
            runtime = open_runtime(settings)
            for cls, model in real:
                prepare_agent(cls(settings, model), runtime)
            with writing(self._output):
                self._output.mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=self._output).close()
        except DceError as error:
            raise pytest.UsageError(str(error)) from None

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        is_local = node.gateway.spec.popen and not node.gateway.spec.chdir
        self._schedule.mkdir(exist_ok=True)
        own = {"schedule": str(self._schedule)} if is_local else {"remote": True, "ledger": None, "outages": None}
        node.workerinput["dataclaw"] = self.for_workers | own | {"scheduled": node.config.getvalue("dist") == "load"}

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> Any:
        from pytest_dataclaw.plugin.scheduling import TrialScheduling

        if config.getvalue("dist") != "load":
            return None
        earlier = []
        with suppress(DceError):  # Earlier records only say which tasks are long.
            earlier = load_records(self._output)
        return TrialScheduling(config, log, self._schedule, earlier)

    def pytest_report_header(self) -> str:
        def entrant(name: str, model: str | None) -> str:
            return f"{name} (a control, not a model)" if agent_class(name).control else f"{name} {model or ''}".strip()

        experiment = self._experiment
        who = "checking tasks" if experiment.check else ", ".join(entrant(*pair) for pair in experiment.entrants)
        plugins = self._config.pluginmanager.get_plugins() - {fixtures}
        if not experiment.check and any(isinstance(one, ModuleType) and "dce_agent" in vars(one) for one in plugins):
            who = f"the dce_agent fixture's agent, or else {who}"
        return printable(f"dataclaw: {who}; seed {experiment.settings.seed}; runtime {experiment.settings.runtime}")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        sent = WorkerReport.model_validate(vars(report).pop("dataclaw", {}))
        self._plan = self._plan or sent.plan
        self._findings |= sent.findings
        if (record := sent.record) is None:
            return
        self._records[report.nodeid] = record
        if record.kind != "unknown":
            self._rename_entrant(report.nodeid, record)
        if sent.stopped and sent.stopped not in self._lines:
            self._lines.append(sent.stopped)
        self._resumed += sent.resumed
        self._tokens += 0 if sent.resumed else record.usage.total or 0
        try:
            if sent.files is not None:
                write_trial(self._output, record, {name: base64.b64decode(data) for name, data in sent.files.items()})
            if not self._plan_written:
                self._plan_written = True
                write_plan(self._output, self._planned(whole=True))
        except DceError as error:
            sent.save_error = str(error)
        if sent.save_error:
            self._stop(f"a record could not be saved: {sent.save_error}")
        elif (budget := self._experiment.max_tokens) and self._tokens >= budget and self._unfinished():
            self._stop("the token budget is spent; --dce-resume finishes the run")

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._records:
            try:
                records = list(self._records.values())
                written = write_reports(records, self._output, self._formats, self._planned(), self._prices)
                self._lines += [f"records: {self._output}", *(f"report: {path}" for path in written)]
            except DceError as error:
                self._lines.append(f"the reports could not be written: {error}")
                session.exitstatus = pytest.ExitCode.INTERRUPTED

    def pytest_terminal_summary(self, terminalreporter: Any, exitstatus: int) -> None:
        lines = self._check_summary() if self._findings else []
        has_tasks = self._experiment.settings.suites or terminalreporter.stats.get("deselected")
        if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and not has_tasks:
            lines.append("no task was chosen. Outside a checkout, the built-in ones need --dce-suite=builtin")
        if self._records:
            lines += score_table(self._records.values(), self._planned(), self._prices)
            lines += [f"{counted(self._resumed, 'trial')} kept from earlier runs"] if self._resumed else []
        if lines:
            terminalreporter.write_sep("=", "dataclaw")
            for line in (*lines, *self._lines):
                terminalreporter.write_line(printable(line))

    def _rename_entrant(self, nodeid: str, record: Record) -> None:
        """A fixture may supply another agent than the options named, and an agent may take its model from `.env`."""
        asked = self._plan.get(nodeid)
        if asked and (old := (asked["agent"], asked["model"])) != (record.agent, record.model):
            for other, entry in self._plan.items():
                if other == nodeid or (other not in self._records and (entry["agent"], entry["model"]) == old):
                    entry.update(agent=record.agent, model=record.model)

    def _planned(self, whole: bool = False) -> list[Planned]:
        return [Planned.model_validate(entry) for entry in self._plan.values() if whole or entry["ours"]]

    def _unfinished(self) -> bool:
        return any(entry["ours"] and nodeid not in self._records for nodeid, entry in self._plan.items())

    def _stop(self, reason: str) -> None:
        running: Any = self._config.pluginmanager.get_plugin("dsession") or self._session
        running.shouldstop = running.shouldstop or reason

    def _check_summary(self) -> list[str]:
        found = [(task, finding) for task in sorted(self._findings) for finding in self._findings[task]]
        rejected = sum((finding.rule, finding.status) == ("mutant-rejected", "held") for _, finding in found)
        broken = {task for task, finding in found if finding.status == "broken"}
        unproven = defaultdict(list)
        for task, finding in found:
            if finding.status == "unproven":
                unproven[finding.rule, finding.note].append(task)
        lines = [f"{counted(len(self._findings), 'task')} checked, {len(broken)} broken"]
        lines[0] += f"; {counted(rejected, 'mutant')} rejected"
        for (rule, note), ids in unproven.items():
            more = f" and {len(ids) - 5} more" if len(ids) > 5 else ""
            lines.append(f"unproven [{rule}] {note}: {', '.join(ids[:5])}{more}")
        return lines + [
            f"warning [{each.rule}] {task}: {each.note}" for task, each in found if each.status == "warning"
        ]
