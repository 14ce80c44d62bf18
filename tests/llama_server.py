"""A real model server on loopback: conda-forge's llama.cpp with SmolLM2-135M-Instruct. Both are fetched once.

`python -m tests.llama_server COMMAND...` runs a command against it, with its URL in place of `{url}`, and then prints
the tokens that the server counted.
"""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pytest_dataclaw.sandbox import Environment
from pytest_dataclaw.sandbox.install import cache_folder, install

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODEL = "smollm2-135m"
LLAMA_CPP = Environment("llama", ("llama.cpp ==9222 cpu*",))


@dataclass(frozen=True)
class LlamaServer:
    url: str
    log: Path

    def counts(self):
        """For each answer, from the server's log: the prompt tokens that it computed, and the tokens that it wrote."""
        found = re.findall(r"eval time = +[\d.]+ ms / +(\d+) tokens", self.log.read_text(errors="replace"))
        return [(int(prompt), int(output)) for prompt, output in zip(found[::2], found[1::2], strict=True)]


@contextmanager
def llama_server(*options):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    argv = [install(LLAMA_CPP) / "bin" / "llama-server", "--model", _gguf(), "--alias", MODEL, "--jinja", "--offline"]
    argv += ["--host", "127.0.0.1", "--port", port, "--parallel", 1, "--threads", 1, "--temp", 0, "--predict", 48]
    with tempfile.NamedTemporaryFile() as log:
        server = subprocess.Popen([*map(str, argv), *options], env={}, stdout=log, stderr=log)
        try:
            _wait_until_ready(server, port, Path(log.name))
            yield LlamaServer(f"http://127.0.0.1:{port}/v1", Path(log.name))
        finally:
            server.kill()
            server.wait()


def _wait_until_ready(server, port, log):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(1200):
        assert server.poll() is None, log.read_text(errors="replace")
        with suppress(OSError), direct.open(f"http://127.0.0.1:{port}/health", timeout=5):
            return
        time.sleep(0.25)
    raise TimeoutError("llama-server did not become ready")


def _gguf():
    """The model's publisher ships safetensors, and conda-forge's package has no converter."""
    path = cache_folder() / "models" / f"{MODEL}-q8_0.gguf"
    if not path.exists():
        from huggingface_hub import hf_hub_download

        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
                hf_hub_download(REPOSITORY, name, local_dir=folder, token=False)
            _convert(Path(folder), Path(folder, "model.gguf"))
            Path(folder, "model.gguf").replace(path)
    return path


def _convert(folder, target):
    import gguf

    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(vocabulary)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in vocabulary])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])

    names, q8 = (
        gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"]),
        gguf.GGMLQuantizationType.Q8_0,
    )
    for name, weights in _tensors(folder / "model.safetensors"):
        if count := heads.get(name.split(".")[-2]):
            # For its rotary embedding, llama.cpp pairs neighbouring rows, where transformers pairs a head's halves.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        renamed = names.get_name(name, try_suffixes=(".weight",))
        if weights.ndim == 1:
            writer.add_tensor(renamed, weights)
        else:
            writer.add_tensor(renamed, gguf.quantize(weights, q8), raw_dtype=q8)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _tensors(path):
    """NumPy has no bfloat16, which is the upper half of a float32."""
    data = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(data[:8], "little")
    for name, entry in json.loads(bytes(data[8:start])).items():
        if name != "__metadata__":
            assert entry["dtype"] == "BF16"
            first, last = entry["data_offsets"]
            halves = np.frombuffer(data[start + first : start + last], "<u2")
            yield name, (halves.astype("<u4") << 16).view("<f4").reshape(entry["shape"])


if __name__ == "__main__":
    # The prompts of codex and claude-code are longer than the 8,192 tokens for which the model was trained.
    longer = ("--ctx-size", "32768", "--override-kv", "llama.context_length=int:32768")
    with llama_server(*longer, "--threads", str(os.cpu_count())) as running:
        code = subprocess.call([word.replace("{url}", running.url) for word in sys.argv[1:]])
        print(f"the server's (prompt, output) tokens for each answer: {running.counts()}")
    sys.exit(code)
