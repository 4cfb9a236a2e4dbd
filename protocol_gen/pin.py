"""The pinned copy of the npm package devtools-protocol."""

import json
import re
import shutil
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from protocol_gen import schema
from protocol_gen.errors import GeneratorError

SPEC = Path(__file__).parent / "spec"
PACKAGE = "devtools-protocol"
_SCHEMAS = ("browser_protocol.json", "js_protocol.json")
_VERSION = re.compile(r"0\.0\.\d+")
_NPM_TIMEOUT_S = 120


@dataclass(frozen=True)
class Release:
    """The parts of one release that we keep, byte for byte."""

    version: str
    files: dict[str, bytes]

    @property
    def revision(self) -> int:
        """The Chromium commit position that the release was cut from."""
        return int(self.version.rpartition(".")[2])

    @property
    def source(self) -> str:
        return f"{PACKAGE} {self.version}"

    @property
    def licence(self) -> str:
        return self.files["LICENSE"].decode().replace("\r\n", "\n")

    def domains(self) -> list[schema.Domain]:
        return [domain for name in _SCHEMAS for domain in schema.parse(self.files[name], name)]


def load(spec: Path) -> Release:
    try:
        version = json.loads((spec / "pin.json").read_bytes())["version"]
        files = {name: (spec / name).read_bytes() for name in (*_SCHEMAS, "LICENSE")}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise GeneratorError(
            f"The pin in {spec} is damaged ({error}). Restore it from version control."
        ) from None
    return Release(version, files)


def save(release: Release, spec: Path) -> None:
    for name, content in release.files.items():
        (spec / name).write_bytes(content)
    record = {"package": PACKAGE, "version": release.version, "revision": release.revision}
    (spec / "pin.json").write_bytes(json.dumps(record, indent=2).encode() + b"\n")


def fetch(wanted: str) -> Release:
    """Get "latest", a version such as 0.0.1781000, or the release in a .tgz file."""
    if wanted.endswith(".tgz"):
        return _unpack(Path(wanted))
    if wanted != "latest" and not _VERSION.fullmatch(wanted):
        raise GeneratorError(
            f"{wanted!r} is not a release. Give a version such as 0.0.1781000, or a .tgz file."
        )
    npm = shutil.which("npm")
    if npm is None:
        raise GeneratorError(
            f"npm is not installed. Install it, or download the {PACKAGE} package's .tgz file "
            "and run: python -m protocol_gen --update-pin FILE.tgz"
        )
    with tempfile.TemporaryDirectory() as folder:
        command = [npm, "pack", "--ignore-scripts", "--loglevel=error", f"{PACKAGE}@{wanted}"]
        try:
            done = subprocess.run(command, cwd=folder, capture_output=True, timeout=_NPM_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            raise GeneratorError(
                f"npm did not finish in {_NPM_TIMEOUT_S} s. Check the network and try again."
            ) from None
        archive = next(Path(folder).glob("*.tgz"), None)
        if done.returncode or archive is None:
            raise GeneratorError(
                f"npm could not fetch {PACKAGE}@{wanted}. Check the version and npm's settings.\n"
                + done.stderr.decode(errors="replace").strip()
            )
        return _unpack(archive)


def _unpack(archive: Path) -> Release:
    def read(tar: tarfile.TarFile, name: str) -> bytes:
        member = tar.extractfile(f"package/{name}")
        if member is None:
            raise ValueError(f"{name} is not a file")
        return member.read()

    try:
        with tarfile.open(archive) as tar:
            version = json.loads(read(tar, "package.json"))["version"]
            files = {name: read(tar, f"json/{name}") for name in _SCHEMAS}
            files["LICENSE"] = read(tar, "LICENSE")
        if not _VERSION.fullmatch(version):
            raise ValueError(f"version {version!r} names no revision")
    except (OSError, EOFError, tarfile.TarError, KeyError, TypeError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise GeneratorError(
            f"{archive} is not a release of {PACKAGE} ({cause}). Check the path, or fetch it again."
        ) from None
    return Release(version, files)
