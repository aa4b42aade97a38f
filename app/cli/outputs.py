"""The commands that write reports and network files."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from annograph.cli.parameters import expand_options, parse_folder, use_home
from annograph.cli.session import print_message, store_of
from annograph.core.options import ReportOptions, Selection

commands = Typer()

_NEXT = (
    "giga yeast_stress/diauxic_shift_1230min",
    "similar yeast_stress/heat_shock_1_15min",
    "gene HSP12",
    "query neighborhood --param gene=CIT1",
    "server browser",
)


@commands.command()
@expand_options
def demo(
    context: Context,
    folder: Annotated[
        Path | None,
        Argument(
            metavar="DIR",
            parser=parse_folder,
            help="Where the store and the report go. [default: --home, or annograph-demo]",
        ),
    ] = None,
) -> None:
    """Analyse the bundled yeast example, and write a report.

    \b
    Example:
      annograph demo
    """
    from annograph.api.workflows import run_demo

    use_home(context, folder)
    folder = context.obj or Path("annograph-demo")
    report = run_demo(folder)
    # After `make demo` the command is in an environment that nobody has activated.
    program = "annograph" if shutil.which("annograph") else sys.argv[0]
    start = shlex.join([program, "--home", str(folder)])
    print_message("\nNext, try:")
    for command in _NEXT:
        print_message(f"  {start} {command}")
    print_message(f"\nThe report is {report}")
    print_message(
        f"For the web site, run this and open the address that it prints:\n  {start} serve"
    )


@commands.command()
@expand_options
def report(context: Context, selection: Selection, options: ReportOptions) -> None:
    """Write the current results as one HTML file.

    \b
    Example:
      annograph report airway --out airway.html --figures figures --format pdf
    """
    from annograph.api import reports

    print_message(f"Wrote {reports.report(store_of(context), selection, options)}.")


@commands.command()
@expand_options
def export(
    context: Context,
    selection: Selection,
    out: Annotated[Path, Option(help="A .graphml or .gmt file.")],
) -> None:
    """Write the current modules for Cytoscape, or as gene sets.

    \b
    Example:
      annograph export airway --out modules.graphml
    """
    from annograph.api import reports

    print_message(f"Wrote {reports.export(store_of(context), selection, out)}.")
