"""The commands that manage the private server."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer, echo

from annograph.cli.parameters import expand_options

if TYPE_CHECKING:
    from annograph.store.server.private import Server

commands = Typer(
    no_args_is_help=True,
    help="""Manage the private Neo4j. Other commands start it as needed.

    \b
    Example:
      annograph server backup lab.dump
    """,
)

Earlier = Annotated[str, Argument(help="A name from `server earlier`.")]


def _server(context: Context) -> Server:
    from annograph.store.server.private import Server

    return Server(context.obj)


@commands.command()
@expand_options
def install(context: Context) -> None:
    """Download Neo4j now, for a machine that will be offline."""
    echo(_server(context).install())


@commands.command()
@expand_options
def start(context: Context) -> None:
    """Start the server, and keep it running while idle."""
    echo(_server(context).start())


@commands.command()
@expand_options
def stop(context: Context) -> None:
    """Stop the server."""
    echo(_server(context).stop())


@commands.command()
@expand_options
def status(context: Context) -> None:
    """Say whether and where the server runs."""
    echo(_server(context).status())


@commands.command()
@expand_options
def browser(context: Context) -> None:
    """Serve Neo4j Browser on this machine, and say how to log in."""
    echo(_server(context).browser())


@commands.command()
@expand_options
def backup(
    context: Context,
    file: Path,
    replace: Annotated[
        bool, Option("--replace", help="Overwrite the file even if it is another store's backup.")
    ] = False,
) -> None:
    """Write the whole graph to one file."""
    from annograph.store.server import backup as archive

    echo(archive.backup(_server(context), file, replace=replace))


@commands.command()
@expand_options
def restore(context: Context, file: Path) -> None:
    """Replace the graph by a backup, and keep the replaced store."""
    from annograph.store.server import backup as archive

    echo(archive.restore(_server(context), file))


@commands.command()
@expand_options
def compact(context: Context) -> None:
    """Give back the disk space of removed data."""
    from annograph.store.server import compact as compaction

    echo(compaction.compact(_server(context)))


@commands.command()
@expand_options
def earlier(context: Context) -> None:
    """List the earlier stores that restores have kept."""
    echo(_server(context).earlier_stores())


@commands.command()
@expand_options
def revert(context: Context, name: Earlier) -> None:
    """Go back to an earlier store, and keep the present one."""
    echo(_server(context).revert(name))


@commands.command()
@expand_options
def delete_earlier(context: Context, name: Earlier) -> None:
    """Delete an earlier store permanently."""
    echo(_server(context).delete_earlier(name))
