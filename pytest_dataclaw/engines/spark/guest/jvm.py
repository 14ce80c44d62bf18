"""The JVM, and the ways to call it that py4j lacks."""

import importlib.util
import os
import struct
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from py4j.clientserver import ClientServer, JavaParameters, PythonParameters
from py4j.java_gateway import JavaClass

Java = Any
"""An object that lives in the JVM."""


class Jvm:
    """Ends when this process does, because its standard input closes."""

    def __init__(self, options: list[str], classes: Path) -> None:
        found = importlib.util.find_spec("pyspark")
        assert found and found.origin
        home = Path(found.origin).parent
        classes.mkdir(parents=True, exist_ok=True)
        address = classes / "address"
        argv = [f"{sys.prefix}/lib/jvm/bin/java", *options, "-cp", f"{classes}:{home}/jars/*"]
        self.process = subprocess.Popen(
            [*argv, "org.apache.spark.api.python.PythonGatewayServer"],
            env={**os.environ, "SPARK_HOME": str(home), "_PYSPARK_DRIVER_CONN_INFO_PATH": str(address)},
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
        )
        while not address.exists():
            if self.process.poll() is not None:
                sys.exit(f"ERROR: Java exited with code {self.process.returncode}")
            time.sleep(0.05)
        content = address.read_bytes()
        address.unlink()
        ours = JavaParameters(port=struct.unpack_from("!i", content)[0], auth_token=content[8:].decode(), auto_gc=True)
        self._gateway = ClientServer(ours, PythonParameters(port=0, eager_load=False))
        self._members: dict[str, Java] = {}
        for source in ("Meter.java", "Support.java"):
            self._compile(Path(__file__).with_name(source), classes)

    def new(self, name: str, *arguments: object) -> Java:
        return JavaClass(name, self._gateway._gateway_client)(*arguments)

    def static(self, name: str) -> Java:
        """A static method or field, by its full name."""
        if name not in self._members:
            owner, _, member = name.rpartition(".")
            self._members[name] = getattr(JavaClass(owner, self._gateway._gateway_client), member)
        return self._members[name]

    def private(self, holder: Java, field: str) -> Java:
        return self.static("org.apache.commons.lang3.reflect.FieldUtils.readField")(holder, field, True)

    def sequence(self, items: list[Java]) -> Java:
        buffer = self.new("scala.collection.mutable.ArrayBuffer")
        for item in items:
            getattr(buffer, "$plus$eq")(item)
        return buffer.toList()

    @property
    def none(self) -> Java:
        return self.static("scala.None$.MODULE$")

    def _compile(self, source: Path, classes: Path) -> None:
        compiler = self.new("org.codehaus.janino.SimpleCompiler")
        compiler.cook(source.read_text(encoding="utf-8"))
        compiled = dict(compiler.getBytecodes())
        for name, code in compiled.items():
            path = classes / f"{name.replace('.', '/')}.class"
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(code)
        for name in compiled:  # Now, because a wipe removes the files.
            self.static("java.lang.ClassLoader.getSystemClassLoader")().loadClass(name)


def each(collection: Java) -> list[Java]:
    """The members of a Scala collection or iterator."""
    members = collection.toIterator().toVector()
    return [members.apply(index) for index in range(members.size())]


def strings(collection: Java) -> list[str]:
    """Like `each`, in one call."""
    joined = collection.mkString("\0")
    return joined.split("\0") if joined else []
