"""dce engines, dce doctor, and the workflows that use them."""

import re

import pytest
import yaml
from filelock import FileLock

from pytest_dataclaw.engines import engine_class, engine_names
from pytest_dataclaw.sandbox import BASE
from pytest_dataclaw.sandbox.install import RECEIPT, install, prefix_of
from pytest_dataclaw.suites.dab.validator import VALIDATOR
from tests.support import ROOT, TASKS, run_dce, write_files


@pytest.fixture
def dce(tmp_path, no_docker_env):
    def run(*args, **env):
        return run_dce(*args, cwd=tmp_path, env={**no_docker_env, **env})

    return run


def test_list_says_what_is_installed_and_what_a_download_takes(dce, tmp_path):
    empty = dce("engines", "list", DCE_CACHE=str(tmp_path)).out
    for name in engine_names():
        assert re.search(rf"^{name} +{re.escape(engine_class(name).version)} +no .* \d+ MB$", empty, re.M), empty
    assert "duckdb is ready under local" in dce("engines", "install", "DuckDB").out
    assert re.search(r"^duckdb .* yes ", dce("engines", "list").out, re.M)


def test_install_fetches_what_a_validator_needs_too(runtime, dce, tmp_path):
    environments = tmp_path / "cache" / "environments"
    environments.mkdir(parents=True)
    (environments / prefix_of(BASE).name).symlink_to(install(BASE))
    run = dce("engines", "install", "sqlite", DCE_CACHE=str(tmp_path / "cache"))
    assert run.code == 0, run.out
    assert (environments / prefix_of(VALIDATOR).name / RECEIPT).exists()


def test_install_builds_the_image_under_docker(dce, docker_env):
    assert "mysql is ready under docker" in dce("engines", "install", "mysql", **docker_env).out
    assert re.search(r"^mysql .* yes +yes ", dce("engines", "list", **docker_env).out, re.M)


def test_an_unknown_engine_is_refused_before_anything_is_installed(dce, tmp_path):
    run = dce("engines", "install", "mysql", "oracle", DCE_CACHE=str(tmp_path / "cache"))
    assert run.code == 2
    assert "unknown engine 'oracle': choose from" in run.out
    assert not (tmp_path / "cache").exists()


def test_prune_removes_only_what_is_ours_and_out_of_date_unless_told_all(dce, tmp_path):
    current, cache = prefix_of(BASE).name, tmp_path / "cache"
    for name in (current, "base-linux-64-0000000000", "busy-linux-64-0000000000"):
        write_files(cache / "environments", {f"{name}/{RECEIPT}": "{}", f"{name}.lock": ""})
    write_files(
        cache, {"environments/mine/a": "", "programs/p/a": "", "programs/p.lock": "", "packages/.cache.lock": ""}
    )

    blank = "0123456789abcdef.tar.gz"
    write_files(cache / "mysql", {blank: "", "backup.tar.gz": ""})

    def left():
        return {path.name for path in [*cache.glob("*/*/"), *cache.glob("packages/"), *cache.glob("mysql/*")]}

    with FileLock(cache / "environments/busy-linux-64-0000000000.lock"):
        assert dce("engines", "prune", DCE_CACHE=str(cache)).code == 0
        assert left() == {current, "busy-linux-64-0000000000", "mine", "p", "packages", blank, "backup.tar.gz"}
    assert dce("engines", "prune", "--all", DCE_CACHE=str(cache)).code == 0
    assert left() == {"mine", "backup.tar.gz"}
    assert dce("engines", "prune", DCE_CACHE=str(cache)).out == "Nothing to remove\n"


def test_doctor_names_keys_without_showing_them_and_gives_cures(runtime, dce, tmp_path):
    write_files(tmp_path, {".env": "OPENAI_API_KEY=sk-CANARY-0123456789\n"})
    run = dce("doctor", PATH=str(tmp_path))
    assert run.code == 0, run.out
    assert "CANARY" not in run.out
    for line in (
        "ok +runtime +auto is local",
        "note +docker +no Docker daemon answers.*Start Docker",
        "ok +codex key +OPENAI_API_KEY is set",
        "note +claude-code key .*set ANTHROPIC_API_KEY",
    ):
        assert re.search(line, run.out), run.out


def test_doctor_finds_docker(dce, docker_env, tmp_path):
    assert re.search("ok +runtime +auto is docker", dce("doctor", PATH=str(tmp_path), **docker_env).out)


def test_doctor_fails_on_a_cache_that_cannot_be_written(dce, tmp_path):
    write_files(tmp_path, {"file": ""})
    run = dce("doctor", PATH=str(tmp_path), DCE_CACHE=str(tmp_path / "file" / "cache"))
    assert run.code == 1
    assert re.search("FAIL +cache .*Point DCE_CACHE", run.out), run.out
    assert re.search("FAIL +runtime", run.out)


def test_the_matrix_has_a_job_for_each_engine_that_has_tasks():
    workflow = yaml.safe_load((ROOT / ".github/workflows/engines.yml").read_bytes())
    jobs = set(workflow["jobs"]["engine"]["strategy"]["matrix"]["engine"])
    texts = [path.read_text(encoding="utf-8") for path in TASKS.glob("*-compute/*/*/task.md")]
    assert {re.search(r"^engine: (\w+)", text, re.M)[1] for text in texts} <= jobs <= set(engine_names())
