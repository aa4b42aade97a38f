"""The private Neo4j server of a home. Each command returns the text to show."""

from dataclasses import replace
from os import PathLike

from annograph.core.settings import home_folder
from annograph.store import process
from annograph.store.home import Home, Record
from annograph.store.jars import install_jars


class Server:
    """The server of a home, or of the default home. Making one starts nothing."""

    def __init__(self, home: str | PathLike[str] | None = None) -> None:
        self.home = Home(home_folder(home))

    def install(self) -> str:
        """Download Neo4j, so that later starts need no internet."""
        return f"Neo4j is installed in {install_jars()[0].parent}."

    def use(self) -> Record:
        """Start the server if it is stopped, and put off its idle stop."""
        with self.home.locked():
            self.home.last_use.touch()
            return process.running(self.home) or process.start(self.home)

    def start(self, keep: bool = True) -> str:
        """Start the server. With `keep`, it runs until it is told to stop."""
        with self.home.locked():
            self.home.last_use.touch()
            record = process.running(self.home) or process.start(self.home)
            self.home.write_record(replace(record, keep=keep or record.keep))
        return self.status()

    def stop(self) -> str:
        """Stop the server. Unfinished transactions are rolled back."""
        if self.home.neo4j.is_dir():
            with self.home.locked():
                if process.stop(self.home):
                    return f"Stopped the server of {self.home.folder}."
        return f"The server of {self.home.folder} is not running."

    def status(self) -> str:
        """Whether and where the server runs."""
        record = process.running(self.home)
        if record is None:
            return f"The server of {self.home.folder} is stopped."
        return f"The server of {self.home.folder} is running at {record.address.uri}."
