"""The DuckDB part of benchmarks/mistakes.py in small, in this process so that the runs of mutants can be counted."""

from collections import OrderedDict

import pytest

from benchmarks import mistakes
from pytest_dataclaw.kinds import load_task
from pytest_dataclaw.kinds.pipeline.mistakes import outputs
from tests.support import TASKS
from tests.tiny import write_task


@pytest.fixture
def plays(monkeypatch):
    """The source and scenario of each run of a mutant."""
    seen, play = [], outputs.play

    def counted(scenario, program, *args, **options):
        seen.append((program.files[program.entry], scenario.name))
        return play(scenario, program, *args, **options)

    monkeypatch.setattr(outputs, "_cache", OrderedDict())
    monkeypatch.setattr(outputs, "play", counted)
    return seen


def test_reworded_mutants_are_named_and_none_is_played_twice(plays):
    task = load_task(TASKS / "offline-compute/DuckDB/duckdb_001/task.md", mistakes.SETTINGS)
    assert "min(scanned_at) AS" not in mistakes.reworded(task, task.reference.read_text())
    assert mistakes.measure([task]) == {"mutants": 4, "mutants right": 4, "references": 1, "references right": 1}
    assert len(plays) == len(set(plays)) > 0


def test_a_solved_trial_plays_no_mutant_and_the_cache_keeps_to_its_limit(plays, tmp_path, monkeypatch):
    monkeypatch.setattr(outputs, "MAX_CACHED_BYTES", 5000)
    folder = write_task(tmp_path / "one", files={"gt/mutants.yaml": "- {name: m, find: NOT void, replace: 'true'}"})
    with mistakes.EnginePool(mistakes.open_runtime(mistakes.SETTINGS)) as pool:
        trials = mistakes.trials(load_task(folder / "task.md", mistakes.SETTINGS), pool)
        assert next(trials)[1].solved
        assert plays == []
        assert next(trials)[1].mistake.name == "m"
    assert (len(plays), len(outputs._cache)) == (2, 1)
