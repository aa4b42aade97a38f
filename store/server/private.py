"""The private Neo4j server of a home. The methods behind commands return the text to show."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike

from annograph.core.monitor import inform
from annograph.core.settings import home_folder
from annograph.store.server import earlier, process
from annograph.store.server.home import USERNAME, Home, ServerRecord
from annograph.store.server.jars import install_jars
from annograph.store.server.other_host import check_host
from annograph.store.server.staging import delete_staging


class Server:
    """The server of a home, or of the default home. The constructor starts nothing."""

    def __init__(self, home: str | PathLike[str] | None = None) -> None:
        self.home = Home(home_folder(home))

    def install(self) -> str:
        """Download Neo4j, so that later starts need no internet."""
        return f"Neo4j is installed in {install_jars()[0].parent}."

    def start(self) -> str:
        """Start the server, creating a store if there is none, and keep it running while idle."""
        with self.home.locked():
            self.home.write_record(replace(self._ensure_running(), keep=True))
        return self.status()

    def stop(self) -> str:
        """Stop the server. Unfinished transactions are rolled back."""
        if self.home.neo4j.is_dir():
            with self.home.locked():
                delete_staging(self.home)
                if process.stop(self.home):
                    return f"Stopped the server of {self.home.folder}."
        return self._stopped_message("is already stopped.")

    def status(self) -> str:
        """Say whether and where the server runs."""
        record = process.running(self.home)
        if record is None:
            check_host(self.home)
            return self._stopped_message("is stopped. It starts when it is needed.")
        since = time.strftime("%Y-%m-%d %H:%M", time.localtime(record.started))
        ending = (
            "only with `annograph server stop`"
            if record.keep
            else f"after {process.IDLE_MINUTES} idle minutes"
        )
        lines = [
            f"The server of {self.home.folder} is running.",
            f"  Address:  {record.address.uri}",
            f"  Process:  {record.pid}, since {since}",
            f"  Stops:    {ending}",
        ]
        if record.browser_port:
            lines.append(f"  Browser:  {record.browser_url}")
        return "\n".join(lines)

    def browser(self) -> str:
        """Serve Neo4j Browser on loopback until the server stops, and say how to log in."""
        with self.home.locked_store():
            record = process.running(self.home)
            if record and not record.browser_port:
                process.wait_for_transactions(record)
            if record is None or not record.browser_port:
                record = process.start(self.home, keep=bool(record and record.keep), browser=True)
            self.home.last_use.touch()
        return (
            f"Open {record.browser_url} and log in.\n"
            f"  Connect URL:  {record.address.uri}\n"
            f"  Username:     {USERNAME}\n"
            f'  Password:     copy it from the "password" line of {self.home.record_file}'
        )

    def earlier_stores(self) -> str:
        """List the earlier stores, each with its size and its last use."""
        with self._locked_for_earlier_stores():
            lines = [
                f"  {earlier.listing_line(path)}"
                for path in earlier.list_stores(self.home).values()
            ]
        if not lines:
            return f"No earlier store is kept in {self.home.folder}."
        advice = "`server revert NAME` goes back to one; `server delete-earlier NAME` deletes it."
        return "\n".join([f"Earlier stores in {self.home.neo4j}:", *lines, advice])

    def revert(self, name: str) -> str:
        """Go back to an earlier store, and keep the present one as an earlier store."""
        with self._locked_for_earlier_stores():
            chosen = earlier.find_earlier(self.home, name)
            with process.paused(self.home):
                # The earlier store may have had another password. With no record, a new one is set.
                self.home.record_file.unlink(missing_ok=True)
                kept = earlier.replace_store(self.home, chosen)
        return f"Went back to {name} in {self.home.folder}.{earlier.kept_as_message(kept)}"

    def delete_earlier(self, name: str) -> str:
        """Delete an earlier store permanently."""
        with self._locked_for_earlier_stores():
            earlier.delete(self.home, name)
        return f"Deleted the earlier store {name} from {self.home.folder}."

    def create(self) -> ServerRecord:
        """Do the same as `use`, but create an empty store if the home has none."""
        with self.home.locked():
            return self._ensure_running()

    def use(self) -> ServerRecord:
        """Start the server if it is stopped, reset its idle timer, and return its record."""
        with self.home.locked_store():
            return self._ensure_running()

    def kill_if_started_at(self, started: float | None) -> None:
        """Kill a server whose database has failed, unless it has been restarted since."""
        with self.home.locked():
            record = process.running(self.home)
            if record and record.started == started:
                # A clean shutdown would spend minutes retrying its failed writes.
                process.stop(self.home, timeout=0)

    @contextmanager
    def _locked_for_earlier_stores(self) -> Iterator[None]:
        """Hold the home's lock. Unlike `locked_store`, accept a home with only earlier stores."""
        with self.home.locked() if earlier.list_stores(self.home) else self.home.locked_store():
            earlier.recover(self.home)
            yield

    def _stopped_message(self, state: str) -> str:
        if not self.home.has_store:
            return f"There is no store in {self.home.folder}, and so no server."
        return f"The server of {self.home.folder} {state}"

    def _ensure_running(self) -> ServerRecord:
        if not self.home.has_store:
            inform(f"Making a new store in {self.home.folder}.")
        self.home.last_use.touch()
        if self.home.compacting.exists():
            # A killed compaction leaves the server running with half of its memory.
            process.stop(self.home)
            self.home.compacting.unlink()
        delete_staging(self.home)
        return process.running(self.home) or process.start(self.home)
