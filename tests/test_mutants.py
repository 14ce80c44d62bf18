import pytest

from pytest_dataclaw import bundled
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds import load_task, task_hash
from pytest_dataclaw.kinds.mutants import CLASSES, Mutant, read_mutants
from pytest_dataclaw.kinds.pipeline.task import PipelineMutant
from pytest_dataclaw.settings import Settings
from tests.tiny import write_task


def test_every_built_in_mutant_has_a_class_and_every_class_is_used():
    files = sorted(bundled.TASKS.rglob("mutants.yaml"))
    mutants = [(file, mutant) for file in files for mutant in read_mutants(file, list[PipelineMutant])]
    assert [f"{file}: {mutant.name}" for file, mutant in mutants if mutant.category is None] == []
    assert {mutant.category for _, mutant in mutants} == set(CLASSES)


def test_a_class_is_optional_and_an_unknown_one_is_refused_with_the_list(tmp_path):
    file = tmp_path / "mutants.yaml"
    file.write_text("- {name: a, find: x, replace: y}\n- {name: b, class: wrong-key, find: x, replace: y}")
    assert [mutant.category for mutant in read_mutants(file, list[Mutant])] == [None, "wrong-key"]
    file.write_text("- {name: a, class: fanout, find: x, replace: y}")
    with pytest.raises(TaskError, match=r"mutants\.yaml: 0\.class: 'fanout' is not a class .* use join-fan-out, "):
        read_mutants(file, list[Mutant])


def test_a_class_leaves_the_tasks_hash_as_it_was_and_an_edit_does_not(tmp_path):
    def hashed(lines):
        task = write_task(tmp_path / "one", files={"gt/mutants.yaml": f"- name: a\n{lines}  find: x\n  replace: y\n"})
        return task_hash(load_task(task / "task.md", Settings()))

    assert hashed("") == hashed("  class: wrong-key\n") != hashed("  why: Because.\n")
