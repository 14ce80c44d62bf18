"""`hive`, `beeline`, `spark-sql` and `spark-submit` for shell jobs: their command lines, on the resident JVM.

Options that choose a cluster, an account or resources are accepted and have no effect.
"""

import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any

from . import hdfs
from .paths import placed

Options = dict[str, list[str]]
"""The values of each option, by its name without dashes."""

_FLAGS = {"S", "silent", "v", "verbose", "supervise", "r", "version", "H", "help"}
_STATIC = re.compile(
    r"spark\.sql\.(extensions|warehouse|catalog|hive\.(metastore|thriftServer)|queryExecutionListeners)"
)
_SOURCE = re.compile(
    rb"(?:^|(?<=;))[ \t]*(?:source[ \t]+([^\s;]*[./][^\s;]+)[ \t]*(?=;|\s*\Z)|!run[ \t]+([^\s;]+))", re.I | re.M
)
_BEELINE_COMMAND = re.compile(rb"^[ \t]*!(?:connect|set|outputformat|q|quit|exit|close)\b.*", re.I | re.M)
_PRINT_HEADER = re.compile(r"\bset\s+(?:hive|spark\.sql)\.cli\.print\.header\s*=\s*(\w+)", re.I)
_SEPARATORS = {"csv2": ",", "tsv2": "\t", "dsv": "|", "csv": ",", "tsv": "\t"}


class Refused(Exception):
    pass


def main(port: int) -> None:
    name, words = os.path.basename(sys.argv[0]), sys.argv[1:]
    try:
        if name in ("hadoop", "hdfs"):
            sys.exit(hdfs.run(words))
        if "DCE_SPARK_SUBMITTED" in os.environ:
            raise Refused(
                "it cannot be started from a PySpark script: use spark.sql, or start it from the shell script"
            )
        options, rest = _parsed(words, stop_at_operand=name == "spark-submit")
        if name == "spark-submit":
            sys.exit(_submit(port, options, rest))
        _run_sql(port, name, options)
    except (Refused, OSError) as error:
        print(f"{name}: {error}", file=sys.stderr)
        sys.exit(2 if name == "beeline" else 1)


def _parsed(words: list[str], stop_at_operand: bool) -> tuple[Options, list[str]]:
    options: Options = {}
    while words and (words[0].startswith("-") or not stop_at_operand):
        word, *words = words
        if not word.startswith("-"):
            continue
        name, equals, value = word.lstrip("-").partition("=")
        # SQL may start with a comment. Any other value with a dash is the next option, as after beeline's bare -p.
        if not equals and name not in _FLAGS and words and (name == "e" or not words[0].startswith("-")):
            value, *words = words
        options.setdefault(name, []).append(value)
    return options, words


def _pairs(options: Options, *names: str) -> dict[str, str]:
    return {pair.partition("=")[0]: pair.partition("=")[2] for name in names for pair in options.get(name, ())}


def _session_settings(options: Options) -> dict[str, str]:
    settings = {key.removeprefix("spark.hadoop."): value for key, value in _pairs(options, "conf", "c").items()}
    return {key: value for key, value in settings.items() if not _STATIC.match(key)}


def _run_sql(port: int, name: str, options: Options) -> None:
    settings = _session_settings(options) | _pairs(options, "hiveconf")
    variables = {f"env:{key}": value for key, value in os.environ.items()}
    variables |= settings | _pairs(options, "hivevar", "define", *(() if name == "beeline" else ("d",)))
    in_url = [found[1] for url in options.get("u", ()) if (found := re.search(r"//[^/]*/(\w+)", url))]
    opening = [f"USE `{database}`" for database in (*in_url, *options.get("database", ()))]
    opening += [f"SET {key}=${{{key}}}" for key in settings if key.startswith(("hive.", "spark.sql."))]
    scripts = [*map(os.fsencode, opening), *map(_read, options.get("i", ()))]
    scripts += [*map(os.fsencode, options.get("e", ())), *map(_read, options.get("f", ()))]
    if not options.keys() & {"e", "f"}:
        scripts.append(sys.stdin.buffer.read())
    texts = [_BEELINE_COMMAND.sub(b"", _with_sources(script)).decode("latin-1") for script in scripts]
    with _connect(port) as line:
        answer = _ask(line, {"scripts": texts, "variables": variables, "folder": os.getcwd()})
    asked = [settings.get("hive.cli.print.header", ""), *_PRINT_HEADER.findall("\n".join(texts))][-1]
    for rows in answer["results"]:
        if name == "beeline":
            _print_as_beeline(rows, {key.lower(): values[-1] for key, values in options.items()})
        else:
            sys.stdout.writelines("\t".join(row) + "\n" for row in rows[0 if asked.lower() == "true" else 1 :])
    sys.stdout.flush()
    if answer.get("notices"):
        print(answer["notices"], file=sys.stderr)
    if "error" in answer:
        raise Refused(f"FAILED: {answer['error']}")


def _print_as_beeline(rows: list[list[str]], options: dict[str, str]) -> None:
    form = options.get("outputformat", "table").lower()
    has_header = options.get("showheader", "true").lower() != "false"
    shown = rows if has_header else rows[1:]
    separator = options.get("delimiterfordsv", "|") if form == "dsv" else _SEPARATORS.get(form)
    if separator is None and form != "table":
        raise Refused(f"the output format {form} is not supported: use table, {', '.join(_SEPARATORS)}")
    if separator is None:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        rule = "+" + "+".join("-" * (width + 3) for width in widths) + "+"
        lines = ["| " + " | ".join(map(str.ljust, row, (width + 1 for width in widths))) + " |" for row in shown]
        print(rule, *([lines.pop(0), rule] if has_header else []), *lines, rule, sep="\n")
    elif form in ("csv", "tsv"):
        sys.stdout.writelines(separator.join(f"'{cell}'" for cell in row) + "\n" for row in shown)
    else:
        sys.stdout.writelines(separator.join(row) + "\n" for row in shown)


def _submit(port: int, options: Options, command: list[str]) -> int:
    if not command or not command[0].endswith(".py"):
        raise Refused("give it a Python file. Jars are not run here")
    listed = _pairs(options, "conf", "c")

    def files(option: str, setting: str) -> list[str]:
        lists = options.get(option) or [listed.get(setting, "")]
        return [name for name in lists[-1].split(",") if name]

    submitted = {
        "files": [_localised(name) for name in files("files", "spark.files")],
        "py_files": [_existing(name) for name in files("py-files", "spark.submit.pyFiles")],
        "settings": _session_settings(options),
    }
    script = _existing(command[0])
    with _connect(port) as line:
        granted = _ask(line, {"folder": os.getcwd()})
        if "error" in granted:
            raise Refused(granted["error"])
        variables = os.environ | granted["variables"] | {"DCE_SPARK_SUBMITTED": json.dumps(submitted)}
        variables["PATH"] = os.environ["PATH"]
        code = subprocess.run([*granted["argv"], script, *command[1:]], env=variables, check=False).returncode
        if error := _ask(line, {}).get("error"):
            raise Refused(error)
    return code


def _localised(name: str) -> str:
    """As on YARN, a file of `--files` is also in the current folder, under the name after its `#`."""
    path, _, alias = name.partition("#")
    source = _existing(path)
    copy = os.path.abspath(alias or os.path.basename(source))
    if not os.path.exists(copy) and os.path.isfile(source):
        shutil.copyfile(source, copy)
    return copy if alias else source


def _existing(path: str) -> str:
    if not os.path.exists(place := placed(path, os.getcwd())):
        raise Refused(f"{path} does not exist. It was looked for at {place}")
    return place


def _read(path: str) -> bytes:
    return Path(path if path.startswith("/dev/") else _existing(path)).read_bytes()


def _with_sources(script: bytes, depth: int = 0) -> bytes:
    """The script, with each `source FILE` replaced by that file."""

    def content(found: re.Match[bytes]) -> bytes:
        if depth > 20:
            raise Refused("files that are read with source name each other")
        included = _read(os.fsdecode(found[1] or found[2])).removeprefix(b"\xef\xbb\xbf")
        return _with_sources(included, depth + 1) + b"\n;"

    return _SOURCE.sub(content, script)


def _connect(port: int) -> io.BufferedIOBase:
    with socket.create_connection(("127.0.0.1", port)) as connection:
        return connection.makefile("rwb")


def _ask(line: io.BufferedIOBase, request: dict[str, Any]) -> Any:
    line.write(json.dumps(request).encode() + b"\n")
    line.flush()
    if not (answer := line.readline()):
        raise Refused("the engine gave no answer")
    return json.loads(answer)
