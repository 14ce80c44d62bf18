"""Made-up records. No agent or model produced them."""

import json
import random

from pytest_dataclaw.results.prices import Price
from pytest_dataclaw.results.record import Mistake, Objective, Record, Timings, Usage
from pytest_dataclaw.results.store import new_run_name, write_trial

HOSTILE = (
    "</script></pre><img src=x onerror=window.hacked=1><script>window.hacked=1</script> {{ 7*7 }} "
    "[link](http://localhost/) **bold** | \x1b[2J\x1b]0;title\x07\r\u202e\n```\n# heading <b>订单</b>"
)


def record(task="t1", score=1.0, **fields):
    """A score of None makes a trial that was not judged."""
    defaults = {
        "task_id": task,
        "task_hash": "h1",
        "category": "offline-compute/MySQL",
        "kind": "pipeline",
        "engine": "mysql",
        "agent": "codex",
        "model": "a",
        "repeat": 1,
        "seed": 0,
        "status": "not_judged" if score is None else "scored",
        "overall_score": score,
        "artifact_score": score,
        "solved": score == 1,
        "isolation": "bubblewrap",
        "replay": "hidden",
        "started_at": "2026-01-01T10:00:00+00:00",
        "run": new_run_name("a", 1),
    }
    return Record(**defaults | fields)


def planned(*records):
    return [{"task_id": r.task_id, "agent": r.agent, "model": r.model, "repeat": r.repeat} for r in records]


def save(output, *records):
    for one in records:
        write_trial(output, one, {})
    return output


def trial_files(prompt="统计每个店铺的净收入。", solution="SELECT '华东' AS region", said="先看表结构。", calls=1):
    call = {"tool": "sql", "arguments": {"query": solution}, "ok": True, "output": said, "seconds": 0.1}
    step = {
        "source": "agent",
        "message": said,
        "tool_calls": [{"tool_call_id": "1", "function_name": "shell", "arguments": {"command": "claw tables"}}],
        "observation": {"results": [{"source_call_id": "1", "content": "ods.orders"}]},
    }
    files = {
        "prompt.md": prompt,
        "solution.sql": solution,
        "workspace/solution.sql": solution,
        "tools.jsonl": (json.dumps(call) + "\n") * calls,
        "trajectory.json": json.dumps({"steps": [{"source": "user", "message": prompt}, *[step] * calls]}),
    }
    return {name: text.encode() for name, text in files.items()}


def experiment(models, tasks, repeats):
    rng = random.Random(0)
    engines = ["pyspark", "mysql", "hivesql", "prestosql", "flinksql"]
    ease = [rng.random() for _ in range(tasks)]
    for m in range(models):
        for t in range(tasks):
            for repeat in range(1, repeats + 1):
                solved = rng.random() < ease[t] + 0.3 - 0.5 * m / models
                yield record(
                    f"{engines[t % 5]}_{t:03}",
                    1.0 if solved else round(rng.uniform(0.1, 0.9), 3),
                    model=f"made-up-{m}",
                    repeat=repeat,
                    engine=engines[t % 5],
                    category=f"compute/{engines[t % 5]}",
                    language=["en", "zh"][t % 2],
                    reason=None
                    if solved
                    else "dws.revenue: 2 of 40 rows differ\nshop  expected  actual\n华东  12.5  13",
                    usage=Usage(input_tokens=rng.randrange(10**5) + 30_000 * (m * 7 % 11), output_tokens=4000),
                    tool_calls=rng.randrange(5, 30),
                )


def varied():
    """Records, a plan and prices that use every column and note of a report."""
    rng = random.Random(1)
    classes = ["join fan-out", "late correction", "time boundary", None]

    def vary(one):
        changes = {"timings": Timings(agent=rng.uniform(20, 400)), "replay": rng.choice(["hidden"] * 9 + ["sampled"])}
        if not one.solved:
            changes["mistake"] = Mistake(name="counts-refunds", why="Keeps refunds.", category=rng.choice(classes))
        if one.engine == "hivesql":
            goal = Objective(name="bytes_read", value=3e6, baseline=9e7, best_known=1e6, progress=one.overall_score)
            changes |= {"family": "tune", "objective": goal}
        if one.engine == "flinksql":
            changes |= {"kind": "prep", "isolation": "none" if one.model == "made-up-1" else "bubblewrap"}
        if one.model == "made-up-2" and rng.random() < 0.1:
            changes |= {"status": "not_judged", "overall_score": None, "solved": False, "mistake": None}
        return one.model_copy(update=changes)

    records = [vary(one) for one in experiment(models=4, tasks=16, repeats=2)]
    prices = {f"made-up-{n}": Price(input=1 + n, output=15) for n in range(3)}
    return records[:-1], [*planned(*records)], prices
