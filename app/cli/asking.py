"""The commands that ask the graph."""

import json
import sys
from collections.abc import Callable
from typing import Annotated, Any

from typer import Argument, Context, Option, Typer

from annograph.cli import options as o
from annograph.cli.session import answer, graph_of, pairs
from annograph.cli.session import show as show_table
from annograph.core.errors import InputError

commands = Typer()

# In Cypher of the user's own, these hold identifiers, and 7157 is as good a one as TP53.
_IDENTIFIERS = {"gene", "genes", "other_gene", "symbol", "symbols", "taxon"}


@commands.command()
def query(
    context: Context,
    cypher: Annotated[
        str, Argument(metavar="CYPHER|NAME", help="Cypher, or a name from `list queries`.")
    ],
    param: Annotated[
        list[str] | None,
        Option(metavar="K=V", help="A parameter: text, or a JSON number, boolean or list."),
    ] = None,
    taxon: Annotated[str | None, Option(help="The same as --param taxon=.")] = None,
    write: Annotated[bool, Option("--write", help="Let the query change the graph.")] = False,
    timeout: Annotated[float, Option(help="Stop after so many seconds; 0 is no limit.")] = 60,
    show: Annotated[
        bool, Option("--show", help="Print a library query and its help, for Neo4j Browser.")
    ] = False,
    out: o.Out = None,
) -> None:
    """Run Cypher, or a named query of the library.

    \b
    Examples:
      annograph query neighborhood --param gene=CIT1 --param hops=2
      annograph query ancestors --show
      annograph query 'MATCH (m:Module) RETURN m.label, count(*)'
    """
    from annograph.queries.catalog import named_query

    named = named_query(cypher)
    texts = pairs("param", [*(param or ()), *([f"taxon={taxon}"] if taxon else ())])
    values = {
        key: text
        if named and named.takes_text(key)
        else _value(text, str if key in _IDENTIFIERS else None)
        for key, text in texts.items()
    }
    graph = graph_of(context)
    if show and out:
        raise InputError("--show prints a query, and --out writes a result. Give one of them.")
    if show:
        sys.stdout.write(graph.query_text(cypher, values))
        return
    nothing = "The query ran, and gave no rows."
    show_table(out, lambda: graph.query(cypher, values, write=write, timeout=timeout), nothing)


@commands.command()
def gene(
    context: Context,
    name: Annotated[str, Argument(help="A symbol, an alias or any identifier.")],
    taxon: o.Taxon = None,
    out: o.Out = None,
) -> None:
    """Show one gene's names, evidence, ranks and modules.

    \b
    Examples:
      annograph gene HSP12
      annograph gene CDC42 --taxon human --out cdc42.xlsx
    """
    from annograph.report.terminal.gene import print_gene

    graph = graph_of(context)
    if out or not sys.stdout.isatty():
        show_table(out, lambda: graph.gene(name, taxon), nothing="")
    else:
        print_gene(graph.gene(name, taxon), sys.stdout)


@commands.command()
def link(
    context: Context,
    label: Annotated[str, Argument(help="The label of the lab's nodes.")],
    property: Annotated[str, Option(help="Their property that names genes.")],  # noqa: A002
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would match.")] = False,
    taxon: o.Taxon = None,
    out: o.Out = None,
) -> None:
    """Join genes to the lab's own nodes by LINKED_TO.

    \b
    Example:
      annograph link Strain --property deleted --dry-run
    """
    answer("link", locals(), nothing="No node has a value.")


def _value(text: str, number: Callable[[str], Any] | None) -> Any:
    """What the text is in JSON, or else the text. `number` takes the place of int and float."""
    try:
        return json.loads(text, parse_int=number, parse_float=number, parse_constant=str)
    except (ValueError, RecursionError):
        return text
