"""The commands that list and remove what is stored."""

from typing import Annotated, Literal

from typer import Argument, Context, Typer

from annograph.cli import options as o
from annograph.cli.session import answer, call, say
from annograph.core.errors import InputError

commands = Typer()


@commands.command("list")
def list_stored(
    context: Context,
    kind: Literal["sources", "experiments", "contrasts", "runs", "queries"],
    selectors: o.Selectors = None,
    where: o.Where = None,
    out: o.Out = None,
) -> None:
    """List sources, experiments, contrasts, runs or queries.

    \b
    Examples:
      annograph list sources
      annograph list contrasts stress --where condition='heat*'
    """
    keywords: dict[str, object] = {"context": context, "out": out}
    if kind in ("contrasts", "runs"):
        keywords |= {"selectors": selectors, "where": where}
    elif selectors or where:
        raise InputError(f"selectors and --where choose among contrasts or runs, not {kind}.")
    answer(kind, keywords, nothing=f"There are no {kind} yet.")


@commands.command()
def mapping(context: Context, experiment: str, out: o.Out = None) -> None:
    """Show which gene each row of an experiment is.

    \b
    Example:
      annograph mapping airway --out mapping.csv
    """
    answer("mapping", locals(), nothing="The experiment has no rows.")


@commands.command()
def refresh(context: Context, out: o.Out = None) -> None:
    """Notice edits made in Neo4j Browser or another client.

    The runs that rested on edited values or evidence stop being current.

    \b
    Example:
      annograph refresh
    """
    answer("refresh", locals(), nothing="No contrast or source has changed.")


@commands.command()
def remove(
    context: Context,
    kind: Literal["source", "experiment", "run"],
    name: Annotated[str, Argument(help="Its name, or a run's id from `list runs`.")],
) -> None:
    """Remove a source, an experiment with its runs, or a run.

    \b
    Example:
      annograph remove experiment airway
    """
    call("remove", locals())
    say(f"Removed the {kind} {name}.")
