"""Running the site until it is stopped."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import uvicorn

from annograph.api.graph import Graph, connect
from annograph.core.errors import AnnographError, InputError
from annograph.core.monitor import inform, parameter
from annograph.core.options import Location, ServeOptions
from annograph.core.settings import home_folder
from annograph.web.access import LOOPBACK, Token
from annograph.web.application import application
from annograph.web.messages import Messages
from annograph.web.site import Site

_LONGEST_ADDRESS = 2**20
"""An address names the contrasts that were picked, of which there may be thousands."""


def serve(home: Location | None, options: ServeOptions, announce: Callable[[str], object]) -> None:
    """Serve the graph, and give `announce` its address with the token once it listens."""
    with connect(home, read_only=True) as graph:
        # This refuses a home without a store.
        graph.revision()
        site, token = Site(graph, options, partial(connect, home)), Token(home_folder(home))
        app = application(site, token)
        with _listen(options) as listener:
            if options.renew_token or not token.read():
                token.renew()
            threading.Thread(target=_fill_caches, args=[graph], daemon=True).start()
            announce(f"{_address(options, listener)}/?token={token.read()}")
            inform(_summary(options))
            config = uvicorn.Config(
                app,
                # An access log would hold the token, and all that users look for.
                access_log=False,
                log_level="warning",
                ws="none",
                lifespan="off",
                server_header=False,
                timeout_graceful_shutdown=2,
                http="h11",
                h11_max_incomplete_event_size=_LONGEST_ADDRESS,
            )
            try:
                uvicorn.Server(config).run([listener])
            finally:
                site.jobs.cancel_all()
                site.uploads.delete_all()


def _listen(options: ServeOptions) -> socket.socket:
    family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
    try:
        return socket.create_server((options.host, options.port), family=family)
    except OSError as error:
        raise InputError(
            f"cannot listen on port {options.port} of {options.host}: "
            f"{(error.strerror or '').partition(' (')[0]}. Choose another {parameter('port')} or "
            f"{parameter('host')}."
        ) from None


def _address(options: ServeOptions, listener: socket.socket) -> str:
    host = "127.0.0.1" if options.host in ("0.0.0.0", "::") else options.host
    return f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"


def _summary(options: ServeOptions) -> str:
    reads = "the whole database" if options.cypher else "every experiment"
    changes = "can store tables" if options.write else "can change nothing"
    lines = [f"Whoever has this address can read {reads}, and {changes}. Ctrl-C stops the site."]
    lines += [f"Through {host}, give the same ?token=…" for host in options.allowed_host]
    lines += ["The connection is not encrypted."] * (options.host not in LOOPBACK)
    return "\n".join(lines)


def _fill_caches(graph: Graph) -> None:
    """Spare the first visitors the wait for the names, the evidence and the contrasts."""
    with Messages(), suppress(AnnographError):
        graph.active_in(graph.search("GO:", top=1)["id"].get(0, ""))
    with Messages(), suppress(AnnographError):
        for row in graph.contrasts().drop_duplicates("taxon").itertuples():
            graph.similar(f"{row.experiment}/{row.contrast}")
