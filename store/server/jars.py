"""Neo4j's jars: downloaded once for each user, and checked before every start."""

import csv
import hashlib
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from annograph.core.errors import StoreError
from annograph.core.progress import log, progress
from annograph.core.settings import cache_folder

JAR_LIST = Path(__file__).with_name("jars.tsv")


@dataclass(frozen=True)
class Jar:
    """A Maven artifact and the checksum that it must have."""

    group: str
    artifact: str
    version: str
    classifier: str
    sha256: str

    @property
    def filename(self) -> str:
        parts = (self.group, self.artifact, self.version, self.classifier)
        return "-".join(filter(None, parts)) + ".jar"

    def matches(self, path: Path) -> bool:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


def install_jars(jar_list: Path = JAR_LIST) -> list[Path]:
    """The paths of the listed jars, after downloading any that is missing or damaged."""
    with jar_list.open(encoding="utf-8") as file:
        jars = [Jar(**row) for row in csv.DictReader(file, delimiter="\t")]
    folder = cache_folder() / "jars"
    try:
        if wanted := _lacking(jars, folder):
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / "download.lock"):
                _download_all(_lacking(wanted, folder), folder)
    except OSError as error:
        raise StoreError(
            f"cannot keep Neo4j in {folder}: {error.strerror}. "
            "Set ANNOGRAPH_CACHE to a folder that you can write to, with 300 MB free."
        ) from error
    return [folder / jar.filename for jar in jars]


def _lacking(jars: list[Jar], folder: Path) -> list[Jar]:
    with ThreadPoolExecutor(4) as pool:
        intact = pool.map(lambda jar: jar.matches(folder / jar.filename), jars)
        return [jar for jar, good in zip(jars, intact, strict=True) if not good]


def _download_all(jars: list[Jar], folder: Path) -> None:
    if not jars:
        return
    log.info("Downloading Neo4j into %s. This happens once.", folder)
    with progress("Downloading Neo4j", len(jars)) as advance, ThreadPoolExecutor(8) as pool:
        for _ in pool.map(lambda jar: _download(jar, folder), jars):
            advance(1)


def _download(jar: Jar, folder: Path) -> None:
    """A jar gets its name only once it is whole and checked."""
    from jgo.maven import MavenContext
    from requests import RequestException

    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        maven = MavenContext(repo_cache=Path(scratch), local_repos=[], timeout=30)
        release = maven.project(jar.group, jar.artifact).at_version(jar.version)
        try:
            path = release.artifact(classifier=jar.classifier).resolve()
        except (RequestException, RuntimeError) as error:
            raise StoreError(
                f"cannot download Neo4j ({jar.filename}). Check the internet connection, or run "
                "`annograph server install` on a machine that has one, and copy its jars to "
                f"{folder}."
            ) from error
        if not jar.matches(path):
            raise StoreError(
                f"the download of {jar.filename} has the wrong checksum, and was discarded. "
                "Try again; if that fails too, a proxy may be altering downloads."
            )
        path.replace(folder / jar.filename)
