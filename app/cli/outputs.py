"""The commands that write reports and network files."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from annograph.cli import options as o
from annograph.cli.session import call, say
from annograph.core.choices import FigureFormat
from annograph.core.errors import InputError
from annograph.core.settings import home_folder

commands = Typer()

_NEXT = (
    "giga yeast_stress/diauxic_shift_1230min",
    "similar yeast_stress/heat_shock_1_15min",
    "gene HSP12",
    "query neighborhood --param gene=CIT1",
    "server browser",
)


@commands.command()
def demo(
    context: Context,
    folder: Annotated[
        Path | None,
        Argument(
            metavar="[DIR]",
            parser=o.parse_folder,
            help="Where the store and the report go. [default: --home, or annograph-demo]",
        ),
    ] = None,
) -> None:
    """Analyse the bundled yeast example, and write a report.

    \b
    Example:
      annograph demo
    """
    from annograph.api.demo import run_demo

    home = context.obj
    if folder and home and home_folder(folder) != home_folder(home):
        raise InputError(f"--home {home} and {folder} name two different stores. Give one.")
    folder = folder or home or Path("annograph-demo")
    report = run_demo(folder)
    # After `make demo` the command is in an environment that nobody has activated.
    program = "annograph" if shutil.which("annograph") else sys.argv[0]
    say("\nNext, try:")
    for command in _NEXT:
        say(f"  {shlex.join([program, '--home', str(folder)])} {command}")
    say(f"\nThe report is {report}")


@commands.command()
def report(
    context: Context,
    selectors: o.Selectors = None,
    where: o.Where = None,
    out: o.Report = Path("report.html"),
    figures: Annotated[Path | None, o.folder("Also write each figure to this folder.")] = None,
    format: Annotated[FigureFormat, Option(help="Of the figures.")] = "svg",  # noqa: A002
) -> None:
    """Write the current results as one HTML file.

    \b
    Example:
      annograph report airway --out airway.html --figures figures --format pdf
    """
    say(f"Wrote {call('report', locals())}.")


@commands.command()
def export(
    context: Context,
    out: Annotated[Path, Option(help="A .graphml or .gmt file.")],
    selectors: o.Selectors = None,
    where: o.Where = None,
) -> None:
    """Write the current modules for Cytoscape, or as gene sets.

    \b
    Example:
      annograph export airway --out modules.graphml
    """
    say(f"Wrote {call('export', locals())}.")
