"""The commands that ask the graph."""

from typer import Context, Typer

from annograph.cli import options as o
from annograph.cli.session import answer

commands = Typer()


@commands.command()
def query(context: Context, cypher: str, out: o.Out = None) -> None:
    """Run Cypher."""
    answer("query", locals(), nothing="The query gave no rows.")
