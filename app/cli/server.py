"""The commands that manage the private server."""

from pathlib import Path
from typing import TYPE_CHECKING

from typer import Context, Typer, echo

if TYPE_CHECKING:
    from annograph.store.server import Server

commands = Typer(
    no_args_is_help=True,
    help="""Manage the private Neo4j. Other commands start it as needed.

    \b
    Example:
      annograph server backup lab.dump
    """,
)


def _server(context: Context) -> "Server":
    from annograph.store.server import Server

    return Server(context.obj)


@commands.command()
def install(context: Context) -> None:
    """Download Neo4j now, for a machine that will be offline."""
    echo(_server(context).install())


@commands.command()
def start(context: Context) -> None:
    """Start the server, and keep it running while idle."""
    echo(_server(context).start())


@commands.command()
def stop(context: Context) -> None:
    """Stop the server."""
    echo(_server(context).stop())


@commands.command()
def status(context: Context) -> None:
    """Say whether and where the server runs."""
    echo(_server(context).status())


@commands.command()
def browser(context: Context) -> None:
    """Serve Neo4j Browser on this machine, and say how to log in."""
    echo(_server(context).browser())


@commands.command()
def backup(context: Context, file: Path) -> None:
    """Write the whole graph to one file."""
    from annograph.store import backup as archive

    echo(archive.backup(_server(context), file))


@commands.command()
def restore(context: Context, file: Path) -> None:
    """Replace the graph by a backup, once that has opened."""
    from annograph.store import backup as archive

    echo(archive.restore(_server(context), file))
