"""The commands that work across contrasts."""

from typing import Annotated, Literal

from typer import Argument, Context, Option, Typer

from annograph.cli import options as o
from annograph.cli.session import answer, call, say

commands = Typer()


@commands.command()
def compare(
    context: Context,
    selectors: o.Selectors = None,
    where: o.Where = None,
    of: Annotated[
        Literal["modules", "themes", "terms"], Option(help="What the rows are.")
    ] = "modules",
    evidence: o.Evidence = None,
    out: o.Out = None,
) -> None:
    """Set modules, themes or terms against contrasts.

    A cell is -log10 p: positive for up, negative for down, and 0 for absent.
    All columns rest on the same evidence and parameters; missing runs are computed.

    \b
    Example:
      annograph compare 'stress/heat*' --of themes --out themes.xlsx
    """
    answer("compare", locals(), nothing="Nothing to compare: no contrast has a significant result.")


@commands.command()
def similar(
    context: Context,
    contrast: Annotated[str, Argument(help="EXPERIMENT/CONTRAST")],
    selectors: o.Selectors = None,
    where: o.Where = None,
    evidence: o.Evidence = None,
    top: o.Top = 10,
    opposite: Annotated[bool, Option("--opposite", help="The most opposite instead.")] = False,
    remove_shared: Annotated[
        int, Option(help="First take out this many components that most contrasts share.")
    ] = 0,
    out: o.Out = None,
) -> None:
    """List the stored contrasts most like one, and why.

    \b
    Example:
      annograph similar stress/heat_15min --remove-shared 1
    """
    keywords = dict(locals())
    nothing = "No other contrast of this organism correlates with it in that direction."
    answer("similar", keywords, keywords.pop("contrast"), nothing=nothing)


@commands.command()
def signature(
    context: Context,
    of: Annotated[list[str], Option(metavar="SELECTOR", help="The contrasts of one group.")],
    against: Annotated[
        list[str] | None, Option(metavar="SELECTOR", help="The contrasts of another.")
    ] = None,
    top: o.Top = 100,
    evidence: o.Evidence = None,
    classic: o.ClassicGraph = False,
    kernel: o.Kernel = "walk",
    c: o.C = 0.2,
    levels: o.Levels = 1,
    out: o.Out = None,
) -> None:
    """List the genes that lead KSD in a whole group.

    \b
    Example:
      annograph signature --of 'stress/heat*' --against 'stress/cold*'
    """
    answer("signature", locals(), nothing="No gene is in all top lists. Try a larger --top.")


@commands.command()
def validate(
    context: Context,
    selectors: o.Selectors = None,
    where: o.Where = None,
    evidence: o.Evidence = None,
    direction: o.Direction = "both",
    classic: o.ClassicGraph = False,
    kernel: o.Kernel = "walk",
    c: o.C = 0.2,
    levels: o.Levels = 1,
    top: o.Top = 100,
    repeats: Annotated[int, Option(help="How often wrong annotations are drawn.")] = 10,
    seed: o.Seed = 0,
    out: o.Out = None,
) -> None:
    """Run the KSD paper's checks on your own experiment.

    Selected contrasts that have no samples count as replicates of one another.

    \b
    Example:
      annograph validate 'counts/NaCl*'
    """
    answer("validate", locals(), nothing="Nothing to check: no changed gene has this evidence.")


@commands.command()
def coexpression(
    context: Context,
    name: Annotated[str, Option(help="The name of the new source.")],
    selectors: o.Selectors = None,
    where: o.Where = None,
    neighbours: Annotated[int, Option(help="How many partners each gene keeps.")] = 10,
    replace: o.Replace = False,
) -> None:
    """Load correlations across contrasts as a network.

    \b
    Example:
      annograph coexpression stress --name stress-network
    """
    say(call("coexpression", locals()))
