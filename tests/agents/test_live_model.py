"""The main job on a real model server. The model is far too small to solve anything."""

import os
import sys

from tests.llama_server import MODEL, llama_server
from tests.support import need, run_pytest


def test_api_is_judged_on_llama_cpp_and_counts_the_tokens_that_the_server_counts(tmp_path):
    need(sys.platform == "linux", "the local sandbox needs Linux")
    need(os.environ.get("CI") or os.environ.get("DCE_TEST_LIVE"), "fetches a model and its server; set DCE_TEST_LIVE=1")
    with llama_server() as server:
        arguments = ["--agent=api", f"--model={MODEL}", f"--dce-base-url={server.url}", "--dce-max-turns=2"]
        done = run_pytest(tmp_path, *arguments, "--dce-suite=builtin", "-k", "pyspark_001", "-n", "2")
        _test_request, *answers = server.counts()
    record = done.record
    assert (record.status, record.solved, record.attempts) == ("scored", False, 1), record.reason
    assert record.usage.input_tokens == sum(prompt for prompt, _ in answers) > 200
    assert record.usage.output_tokens == sum(output for _, output in answers) > 0
