"""The `annograph` command. Nothing heavy is imported before a command runs."""

import atexit
import gc
import logging
import os
import sys
import warnings
from typing import Annotated

import typer

from annograph.cli import across, analyses, ask, contents, inputs, outputs, server, serving
from annograph.cli.parameters import Home
from annograph.cli.session import TerminalMonitor, print_message
from annograph.core.errors import AnnographError

app = typer.Typer(
    name="annograph",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _module in (outputs, inputs, analyses, across, ask, contents, serving):
    app.add_typer(_module.commands)
app.add_typer(server.commands, name="server")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"annograph {version('annograph')}")
        raise typer.Exit


@app.callback()
def options(
    context: typer.Context,
    home: Home = None,
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """What changed in a ranked gene list, how it is connected, and where you saw it before.

    \b
    Examples:
      annograph demo
      annograph run deseq2.csv --organism human --out report.html
      annograph giga --help
    """
    context.obj = home
    context.with_resource(TerminalMonitor())


def main() -> None:
    # Searching the imported libraries for cycles, at start and at exit, takes a fifth of a command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if not sys.warnoptions:
        # Libraries' warnings, such as anndata's on old layouts, are not for users to act on.
        warnings.simplefilter("ignore")
    # The driver warns of the connections that Ctrl-C closes on purpose.
    logging.getLogger("neo4j").addHandler(logging.NullHandler())
    try:
        app(prog_name="annograph")
    except AnnographError as error:
        _fail(str(error))
    except MemoryError:
        _fail("this machine ran out of memory. Select fewer contrasts, or less evidence.")
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        _fail(f"{where}{error.strerror or error}.")


def _fail(message: str) -> None:
    print_message(f"Error: {message}")
    sys.exit(1)
