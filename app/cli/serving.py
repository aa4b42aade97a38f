"""The commands that offer the graph to browsers and to programs."""

import signal
import sys
from importlib.util import find_spec
from typing import Annotated

from typer import Context, Typer, echo

from annograph.cli.parameters import Without, expand_options
from annograph.core.errors import InputError
from annograph.core.options import ServeOptions

commands = Typer()


@commands.command()
@expand_options
def serve(context: Context, options: ServeOptions) -> None:
    """Serve the graph as a web site and a JSON API.

    It prints one address with a token, which every request needs.

    \b
    Examples:
      annograph serve
      annograph serve --write --allowed-host genes.example.org
    """
    from annograph.web import serving

    # A page waits for the database many times, and each time an analysis takes the interpreter.
    sys.setswitchinterval(0.001)
    # Stopping a container or a service then cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    serving.serve(context.obj, options, echo)


@commands.command()
@expand_options
def mcp(
    context: Context,
    options: Annotated[
        ServeOptions, Without("port", "host", "allowed_host", "write", "renew_token")
    ],
) -> None:
    """Offer the read-only questions over the Model Context Protocol.

    It speaks on standard input and output, so it is started by its client.

    \b
    Example:
      annograph mcp --home /data/lab
    """
    if not find_spec("mcp"):
        raise InputError("this needs annograph's mcp extra: pip install '.[mcp]'.")
    from annograph.api.graph import Graph
    from annograph.web.mcp_server import QuestionServer

    with Graph(context.obj, read_only=True) as graph:
        QuestionServer(graph, free_cypher=options.cypher).run()
