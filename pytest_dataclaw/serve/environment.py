"""One interface to both sorts of episode: a cleaning table that the server holds itself, and a whole trial."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import HTTPException
from pydantic import BaseModel, Field, ValidationError

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.serve.episodes import OpenEpisodes
from pytest_dataclaw.serve.protocol import Json
from pytest_dataclaw.serve.trials import PREFIX, OpenTrials
from pytest_dataclaw.splits import Split, seed_in

_NO_TRIALS = "this server has the cleaning actions only: for trials, run `dce serve` on loopback or with a token"


class ResetRequest(BaseModel):
    task_id: str | None = None
    seed: Annotated[int, Field(ge=0, lt=2**63)] | None = None
    split: Split | None = None
    trial: bool = Field(False, description="Play a cleaning task as every other is: with tools, a shell and a record.")
    repeat: Annotated[int, Field(ge=1, le=10**9)] = 1


class Environment:
    def __init__(self, cleaning: OpenEpisodes, trials: OpenTrials | None = None, split: Split | None = None) -> None:
        self.cleaning, self.trials, self._split = cleaning, trials, split
        self.trial_tasks: Sequence[Task] = list(trials.tasks.values()) if trials else []

    async def start(self, options: Any, refusal: str | None, websocket: bool = False) -> tuple[str, Json]:
        """`refusal` says why this client may not run code, if it may not."""
        asked, seed = self._checked(options)
        known = self.cleaning.tasks | (self.trials.tasks if self.trials else {})
        task_id = asked.task_id or next(iter(known))
        if task_id in self.cleaning.tasks and not asked.trial:
            key, episode = self.cleaning.start(task_id, seed, websocket)
            return key, episode.result()
        if task_id not in known:
            choices = ", ".join(known) if len(known) <= 10 else "those that /tasks lists"
            hint = "" if self.trials else f" ({_NO_TRIALS})"
            raise HTTPException(404, f"there is no such task: choose from {choices}{hint}")
        if refusal or not self.trials:
            raise HTTPException(403, refusal if self.trials else _NO_TRIALS)
        return await self.trials.start(known[task_id], seed, asked.repeat)

    async def step(self, key: object, action: Any) -> Json:
        if trials := self._trials_of(key):
            return await trials.step(str(key), action)
        if key is None and isinstance(action, dict) and "tool" in action and "type" not in action:
            raise HTTPException(400, "a trial's step needs the session_id that /reset returned")
        return self.cleaning.find(key).step(action)

    def state(self, key: object) -> Json:
        trials = self._trials_of(key)
        return trials.find(str(key)).state() if trials else self.cleaning.find(key).state()

    def close(self, key: str, vanished: bool = False) -> None:
        if trials := self._trials_of(key):
            trials.close(key, vanished)
        else:
            self.cleaning.close(key)

    def _trials_of(self, key: object) -> OpenTrials | None:
        return self.trials if isinstance(key, str) and key.startswith(PREFIX) else None

    def _checked(self, options: Any) -> tuple[ResetRequest, int]:
        try:
            asked = ResetRequest.model_validate(options)
            if self._split and asked.split not in (None, self._split):
                raise SetupError(f"this server has the {self._split} split only")
            return asked, seed_in(asked.split or self._split, asked.seed or 0)
        except ValidationError as error:
            problem = error.errors()[0]
            raise HTTPException(422, f"{'.'.join(map(str, problem['loc'])) or 'reset'}: {problem['msg']}") from None
        except SetupError as error:
            raise HTTPException(422, str(error)) from None
