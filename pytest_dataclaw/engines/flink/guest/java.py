"""The JVM, and Flink's classes and errors as Python sees them."""

import sys
from pathlib import Path
from typing import Any

from py4j.java_gateway import GatewayParameters, JavaClass, JavaGateway, launch_gateway

_OPENED = ("lang", "util", "util.concurrent", "util.concurrent.atomic", "time", "nio", "net", "io", "text")
_OPTIONS = (
    "-Xmx768m",
    "-Xmn96m",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:+ExitOnOutOfMemoryError",
    # Flink generates classes for each job, and holds them by soft references.
    "-XX:SoftRefLRUPolicyMSPerMB=50",
    "-Duser.timezone=UTC",
    "-Dfile.encoding=UTF-8",
    "-Dsun.jnu.encoding=UTF-8",
    "-Djava.net.preferIPv4Stack=true",
    *(f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in _OPENED),
)
_WRAPPERS = ("ExecutionException", "CompletionException", "JobExecutionException", "JobException")


class Java:
    def __init__(self, prefix: Path, scratch: Path) -> None:
        temporary = scratch / "tmp"
        temporary.mkdir(parents=True, exist_ok=True)
        # Without log4j's jars nothing is logged, so no log can outlive a wipe.
        jars = sorted(prefix.glob("lib/python*/site-packages/pyflink/lib/flink-*.jar"))
        port = launch_gateway(
            jarpath=str(next(prefix.glob("share/py4j/*.jar"))),
            classpath=":".join({jar.name: str(jar) for jar in jars if "scala" not in jar.name}.values()),
            javaopts=[*_OPTIONS, f"-Djava.io.tmpdir={temporary}"],
            java_path=str(prefix / "lib/jvm/bin/java"),
            die_on_exit=True,
            redirect_stdout=sys.stderr,
            redirect_stderr=sys.stderr,
        )
        self._gateway = JavaGateway(gateway_parameters=GatewayParameters(port=port, auto_convert=True))

    def __call__(self, name: str) -> Any:
        """A class by its name: the JDK's in full, Flink's without `org.apache.flink.`."""
        return JavaClass(
            name if name.startswith("java.") else f"org.apache.flink.{name}", self._gateway._gateway_client
        )

    def array(self, enum: str, member: str) -> Any:
        """One member of an enum, as the array that a method with variable arguments takes."""
        array = self._gateway.new_array(self(enum), 1)
        array[0] = self(enum).valueOf(member)
        return array


def kind(thing: Any) -> str:
    return str(thing.getClass().getSimpleName())


def explain(error: Any) -> str:
    """The messages along a chain of causes, without stack traces, repeats or wrappers that say nothing."""
    outermost = str(error.toString())
    messages: list[str] = []
    for _ in range(20):
        message = (error.getMessage() or "").strip()
        if kind(error) not in _WRAPPERS and not (message and any(message in earlier for earlier in messages)):
            messages.append(f"{kind(error)}: {message}")
        if (error := error.getCause()) is None:
            break
    return "\nCaused by: ".join(messages) or outermost
