"""The jars of an environment, for Java programs that conda-forge lacks.

`pins/<name>.jars` has a line for each, in the order of the class path: `group:artifact:version`, SHA-256 and size.
Coordinates that go on with `:type:classifier` name an archive, which is unpacked without the jars in it.
The environment's own Maven fetches them, so the mirrors and proxies of the user's `settings.xml` hold.
"""

import hashlib
import os
import shutil
import subprocess
import tarfile
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path

from pytest_dataclaw import progress

FOLDER = "share/jars"
_COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy"
_PASSWORD = "changeit"


@dataclass(frozen=True)
class Jar:
    coordinates: str
    sha256: str
    size: int

    @property
    def file(self) -> str:
        return f"{self.coordinates.replace(':', '-')}{'' if self.is_archive else '.jar'}"

    @property
    def is_archive(self) -> bool:
        return self.coordinates.count(":") > 2


def jars_file(name: str) -> Path:
    return Path(__file__).with_name("pins") / f"{name}.jars"


def pinned_jars(name: str) -> list[Jar]:
    lines = jars_file(name).read_text().splitlines() if jars_file(name).exists() else []
    return [Jar(coordinates, sha256, int(size)) for coordinates, sha256, size in map(str.split, lines)]


def install_jars(jars: list[Jar], prefix: Path, repository: Path) -> None:
    """The environment at `prefix` must run on this machine. `repository` keeps the downloads for another try."""
    folder = prefix / FOLDER
    progress.say(f"fetching {len(jars)} jars with Maven, once: {sum(jar.size for jar in jars) >> 20} MB")
    with tempfile.TemporaryDirectory() as project:
        Path(project, "pom.xml").write_text(_pom(jars))
        trust = _trust_store(Path(project, "authorities.p12"))
        variables = {"JAVA_HOME": str(prefix / "lib/jvm"), "MAVEN_OPTS": f"{trust} {os.environ.get('MAVEN_OPTS', '')}"}
        argv = [str(prefix / "opt/maven/bin/mvn"), "--batch-mode", "--quiet", _COPY]
        argv += [f"-Dmaven.repo.local={repository}", f"-DoutputDirectory={folder}"]
        with progress.ticking(lambda: f"fetching jars: {_fetched(jars, repository)} of {len(jars)}", every=10):
            done = subprocess.run(
                argv, cwd=project, env=os.environ | variables, stdin=subprocess.DEVNULL, capture_output=True
            )
    if done.returncode:
        raise ChildProcessError(f"Maven failed: {(done.stdout + done.stderr).decode(errors='replace')[:550]}")
    for jar in jars:
        if hashlib.sha256((folder / jar.file).read_bytes()).hexdigest() != jar.sha256:
            shutil.rmtree(_place(jar, repository))
            raise ChildProcessError(f"the jar {jar.coordinates} that Maven fetched does not have its pinned hash")
        if jar.is_archive:
            with tarfile.open(folder / jar.file) as archive:
                archive.extractall(folder, (each for each in archive if not each.name.endswith(".jar")), filter="data")
            (folder / jar.file).unlink()


def _place(jar: Jar, repository: Path) -> Path:
    group, artifact, version, *_ = jar.coordinates.split(":")
    return repository.joinpath(*group.split("."), artifact, version)


def _fetched(jars: list[Jar], repository: Path) -> int:
    return sum(any(_place(jar, repository).glob("*.jar")) for jar in jars)


def _pom(jars: list[Jar]) -> str:
    def item(jar: Jar) -> str:
        parts = zip(
            ("groupId", "artifactId", "version", "type", "classifier"), jar.coordinates.split(":"), strict=False
        )
        tags = "".join(f"<{tag}>{value}</{tag}>" for tag, value in [*parts, ("destFileName", jar.file)])
        return f"<artifactItem>{tags}</artifactItem>"

    items = "".join(map(item, jars))
    return (
        "<project><modelVersion>4.0.0</modelVersion><groupId>dce</groupId><artifactId>jars</artifactId>"
        "<version>1</version><build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId>"
        f"<configuration><artifactItems>{items}</artifactItems></configuration></plugin></plugins></build></project>"
    )


def _trust_store(file: Path) -> str:
    """Java ignores the machine's certificate authorities, such as a company's. These options hand them over."""
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, pkcs12

    from pytest_dataclaw.sandbox.egress.network import authorities

    with warnings.catch_warnings(action="ignore"):  # Some old roots break today's rules for serial numbers.
        trusted = x509.load_pem_x509_certificates(authorities(os.environ).encode())
        entries = [pkcs12.PKCS12Certificate(certificate, None) for certificate in trusted]
    file.write_bytes(pkcs12.serialize_java_truststore(entries, BestAvailableEncryption(_PASSWORD.encode())))
    return f"-Djavax.net.ssl.trustStore={file.name} -Djavax.net.ssl.trustStorePassword={_PASSWORD}"
