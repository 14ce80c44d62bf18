"""The controls, which have no model: one shows that a task can be solved, the other that doing nothing scores 0."""

from pytest_dataclaw.agents.base import Agent, Job, Outcome
from pytest_dataclaw.errors import TaskError


class Reference(Agent):
    name = "reference"
    control = True

    def work(self, job: Job) -> Outcome:
        script = job.reference()
        done = script.run(job.sandbox, job.env, job.timeout)
        if done.code and not done.timed_out:
            raise TaskError(f"{script.source}: the reference failed: {done.stderr.decode(errors='replace').strip()}")
        return Outcome("timeout" if done.timed_out else "finished", log=done.stdout + done.stderr)


class Noop(Agent):
    name = "noop"
    control = True

    def work(self, job: Job) -> Outcome:
        return Outcome("finished")
