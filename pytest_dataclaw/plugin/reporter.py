"""The controller's part: the header, the score table and the reports. It works from test reports alone."""

import base64
import tempfile
from collections import Counter, defaultdict
from types import ModuleType
from typing import Any

import pytest

from pytest_dataclaw.agents import agent_class
from pytest_dataclaw.errors import DceError
from pytest_dataclaw.plugin import fixtures
from pytest_dataclaw.plugin.experiment import Experiment
from pytest_dataclaw.results.disk import writing
from pytest_dataclaw.results.plan import Planned
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.report import check_formats, load_prices, write_plan, write_reports
from pytest_dataclaw.results.store import identity, load_records, write_trial
from pytest_dataclaw.results.table import counted, printable, score_table
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.trial import prepare_agent


class Reporter:
    def __init__(self, config: pytest.Config, experiment: Experiment) -> None:
        self._config = config
        self._experiment = experiment
        self._output = experiment.settings.output
        self._formats = check_formats(experiment.formats)
        self._prices = load_prices(experiment.prices) if experiment.prices else None
        self._session: pytest.Session | None = None
        self._plan: dict[str, dict[str, Any]] = {}
        self._plan_written = False
        self._records: dict[str, Record] = {}
        self._findings: list[dict[str, str]] = []
        self._resumed = self._tokens = 0
        self._lines: list[str] = []

        earlier = load_records(self._output) if experiment.resume and self._output.is_dir() else []
        finished = {identity(record): record.model_dump() for record in earlier if record.status == "scored"}
        self.for_workers: dict[str, Any] = {"finished": finished, "ledger": None}
        if experiment.max_tokens:
            ledger = tempfile.NamedTemporaryFile(prefix="dce-tokens-")  # noqa: SIM115
            config.add_cleanup(ledger.close)
            self.for_workers["ledger"] = ledger.name
        if getattr(config.option, "maxschedchunk", 0) is None:
            config.option.maxschedchunk = 1  # xdist's own chunks would pile slow trials on one worker.

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Stop once, before any worker or engine starts, if a key, a program or the output folder is wanting."""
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
        remote = {} if node.gateway.spec.popen and not node.gateway.spec.chdir else {"remote": True, "ledger": None}
        node.workerinput["dataclaw"] = self.for_workers | remote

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
        news = vars(report).pop("dataclaw", {})
        self._plan = self._plan or news.get("plan", {})
        self._findings += news.get("findings", [])
        if "record" not in news:
            return
        record = self._records[report.nodeid] = Record.model_validate(news["record"])
        if record.kind != "unknown":
            self._rename_entrant(report.nodeid, record)
        self._resumed += "resumed" in news
        self._tokens += 0 if "resumed" in news else record.usage.total or 0
        try:
            if "files" in news:
                write_trial(
                    self._output, record, {name: base64.b64decode(data) for name, data in news["files"].items()}
                )
            if not self._plan_written:
                self._plan_written = True
                write_plan(self._output, self._planned(whole=True))
        except DceError as error:
            news["unsaved"] = str(error)
        if "unsaved" in news:
            self._stop(f"a record could not be saved: {news['unsaved']}")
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

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        lines = self._check_summary() if self._findings else []
        if self._records:
            lines += score_table(self._records.values(), self._planned())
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
        held = Counter(finding["rule"] for finding in self._findings if finding["status"] == "held")
        tasks = {finding["task"] for finding in self._findings}
        broken = {finding["task"] for finding in self._findings if finding["status"] == "broken"}
        unproven = defaultdict(list)
        for finding in sorted(self._findings, key=lambda finding: finding["task"]):
            if finding["status"] == "unproven":
                unproven[finding["rule"], finding["note"]].append(finding["task"])
        lines = [f"{counted(len(tasks), 'task')} checked, {len(broken)} broken"]
        lines[0] += f"; {counted(held['mutant-rejected'], 'mutant')} rejected"
        for (rule, note), ids in unproven.items():
            lines.append(
                f"unproven [{rule}] {note}: {', '.join(ids[:5])}{f' and {len(ids) - 5} more' * (len(ids) > 5)}"
            )
        return lines
