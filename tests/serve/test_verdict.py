from pytest_dataclaw.results.record import Mistake, Objective, Record
from pytest_dataclaw.serve.protocol import verdict

IDENTITY = {"task_id": "t", "task_hash": "", "category": "c", "kind": "pipeline", "engine": None, "agent": "a"}
SCORED = Record(**IDENTITY, model=None, repeat=1, seed=0, status="scored", overall_score=0.5, artifact_score=0.25)


def test_the_reward_is_the_progress_where_there_is_an_objective():
    objective = Objective(name="seconds", value=1, baseline=5, best_known=3, progress=2)
    assert verdict(SCORED, reveal=False)["reward"] == 0.25
    assert verdict(SCORED.model_copy(update={"objective": objective}), reveal=False)["reward"] == 2


def test_only_reveal_shows_the_reason_the_mistake_and_the_warnings():
    secrets = {"reason": "canary 1", "mistake": Mistake(name="canary 2", why="canary 3"), "warnings": ["canary 4"]}
    record = SCORED.model_copy(update=secrets)
    assert all(f"canary {n}" in str(verdict(record, reveal=True)) for n in range(1, 5))
    for status in ("scored", "not_judged"):
        assert "canary" not in str(verdict(record.model_copy(update={"status": status}), reveal=False))
