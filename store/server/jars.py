"""Neo4j's jars: downloaded once for each user, and checked before every start."""

import csv
import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from annograph.core.errors import StoreError
from annograph.core.monitor import inform, progress
from annograph.core.settings import cache_folder
from annograph.core.threads import DOWNLOAD_THREADS, parallel_map

if TYPE_CHECKING:
    from requests import Session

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

    @property
    def repository_path(self) -> str:
        name = self.filename.removeprefix(f"{self.group}-")
        return "/".join([*self.group.split("."), self.artifact, self.version, name])

    def matches(self, path: Path) -> bool:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


def install_jars(jar_list: Path = JAR_LIST) -> list[Path]:
    """Download the listed jars that are missing or damaged, and return the paths of all."""
    with jar_list.open(encoding="utf-8") as file:
        jars = [Jar(**row) for row in csv.DictReader(file, delimiter="\t")]
    folder = cache_folder() / "jars"
    try:
        if wanted := _missing_or_damaged(jars, folder):
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / "download.lock"):
                _download_all(_missing_or_damaged(wanted, folder), folder)
    except OSError as error:
        raise StoreError(
            f"cannot install Neo4j in {folder}: {error.strerror}. "
            "Set ANNOGRAPH_CACHE to a folder that you can write to, with 300 MB free."
        ) from error
    return [folder / jar.filename for jar in jars]


def _missing_or_damaged(jars: list[Jar], folder: Path) -> list[Jar]:
    intact = parallel_map(lambda jar: jar.matches(folder / jar.filename), jars)
    return [jar for jar, good in zip(jars, intact, strict=True) if not good]


def _download_all(jars: list[Jar], folder: Path) -> None:
    if not jars:
        return
    from annograph.core.downloads import http_client

    inform(f"Downloading Neo4j into {folder}. This happens once.")
    with progress("Downloading Neo4j", len(jars)) as advance, http_client() as client:

        def download(jar: Jar) -> None:
            _download(client, jar, folder)
            advance(1)

        parallel_map(download, jars, DOWNLOAD_THREADS)


def _download(client: Session, jar: Jar, folder: Path) -> None:
    from jgo.constants import MAVEN_CENTRAL_URL
    from requests import RequestException

    try:
        response = client.get(f"{MAVEN_CENTRAL_URL}/{jar.repository_path}", timeout=30)
        response.raise_for_status()
    except RequestException as error:
        raise StoreError(
            f"cannot download Neo4j ({jar.filename}). Check the internet connection, or run "
            "`annograph server install` on a machine that has one, and copy its jars to "
            f"{folder}."
        ) from error
    if hashlib.sha256(response.content).hexdigest() != jar.sha256:
        raise StoreError(
            f"the download of {jar.filename} has the wrong checksum, and was discarded. "
            "Try again; if that fails too, a proxy may be altering downloads."
        )
    # A truncated file fails the check before the next start, and is downloaded again.
    (folder / jar.filename).write_bytes(response.content)
