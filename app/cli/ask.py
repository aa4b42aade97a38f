"""The commands that ask the graph."""

import json
import sys
from collections.abc import Callable
from typing import Annotated, Any

from typer import Argument, Context, Option, Typer

from annograph.cli.parameters import Out, expand_options, parse_pairs
from annograph.cli.session import print_result, store_of
from annograph.core.errors import InputError
from annograph.core.options import LinkOptions, OrganismChoice, QueryOptions, SearchOptions

commands = Typer()

# In Cypher of the user's own, these hold identifiers, and 7157 is as good a one as TP53.
_IDENTIFIERS = {"gene", "genes", "other_gene", "symbol", "symbols", "taxon"}


@commands.command()
@expand_options
def query(
    context: Context,
    cypher: Annotated[
        str, Argument(metavar="CYPHER|NAME", help="Cypher, or a name from `list queries`.")
    ],
    options: QueryOptions,
    param: Annotated[
        list[str] | None,
        Option(metavar="K=V", help="A parameter: text, or a JSON number, boolean or list."),
    ] = None,
    taxon: Annotated[str | None, Option(help="The same as --param taxon=.")] = None,
    show: Annotated[
        bool, Option("--show", help="Print a library query and its help, for Neo4j Browser.")
    ] = False,
    out: Out = None,
) -> None:
    """Run Cypher, or a named query of the library.

    \b
    Examples:
      annograph query neighborhood --param gene=CIT1 --param hops=2
      annograph query ancestors --show
      annograph query 'MATCH (m:Module) RETURN m.label, count(*)'
    """
    from annograph.api import ask
    from annograph.queries.catalog import named_query

    named = named_query(cypher)
    texts = parse_pairs("param", [*(param or ()), *([f"taxon={taxon}"] if taxon else ())])
    values = {
        key: text
        if named and named.takes_text(key)
        else _value(text, str if key in _IDENTIFIERS else None)
        for key, text in texts.items()
    }
    store = store_of(context)
    if show and out:
        raise InputError("--show prints a query, and --out writes a result. Give one of them.")
    if show:
        sys.stdout.write(ask.query_text(store, cypher, values))
        return
    reason = "The query ran, and gave no rows."
    print_result(out, lambda: ask.query_spooled(store, cypher, values, options), reason)


@commands.command()
@expand_options
def gene(
    context: Context,
    name: Annotated[str, Argument(help="A symbol, an alias or any identifier.")],
    organism: OrganismChoice,
    out: Out = None,
) -> None:
    """Show one gene's names, evidence, ranks and modules.

    \b
    Examples:
      annograph gene HSP12
      annograph gene CDC42 --taxon human --out cdc42.xlsx
    """
    from annograph.api import ask
    from annograph.report.terminal.gene import print_gene

    store = store_of(context)
    if out or not sys.stdout.isatty():
        print_result(out, lambda: ask.gene(store, name, organism.taxon))
    else:
        print_gene(ask.gene(store, name, organism.taxon), sys.stdout)


@commands.command()
@expand_options
def search(
    context: Context,
    text: Annotated[str, Argument(help="Words of a name, or the start of an alias or an id.")],
    options: SearchOptions,
    out: Out = None,
) -> None:
    """Find genes, terms, sets and experiments by name.

    \b
    Example:
      annograph search 'heat response'
    """
    from annograph.api.search import search

    print_result(out, lambda: search(store_of(context), text, options), "Nothing has that name.")


@commands.command()
@expand_options
def link(
    context: Context,
    label: Annotated[str, Argument(help="The label of the lab's nodes.")],
    options: LinkOptions,
    out: Out = None,
) -> None:
    """Join genes to the lab's own nodes by LINKED_TO.

    \b
    Example:
      annograph link Strain --property deleted --dry-run
    """
    from annograph.api import lab

    print_result(out, lambda: lab.link(store_of(context), label, options))


def _value(text: str, number: Callable[[str], Any] | None) -> Any:
    """Parse JSON, or else return the text. If given, `number` parses ints and floats."""
    try:
        return json.loads(text, parse_int=number, parse_float=number, parse_constant=str)
    except ValueError, RecursionError:
        return text
