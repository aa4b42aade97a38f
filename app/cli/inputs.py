"""The commands that put knowledge and experiments into the graph."""

import inspect
import os
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option, Typer, prompt

from annograph.cli import options as o
from annograph.cli.session import call, say, show
from annograph.core.choices import Collapse, Scale, Statistic

commands = Typer()


def _text(about: str, metavar: str = "NAME") -> Any:
    return Option(help=about, metavar=metavar)


def add(
    context: Context,
    file: Annotated[Path, Argument(help="A results table, a gene list or a sample matrix.")],
    name: o.Name = None,
    taxon: o.Taxon = None,
    replace: o.Replace = False,
    meta: Annotated[list[str] | None, _text("Metadata of the experiment.", "K=V")] = None,
    contrast_meta: Annotated[Path | None, Option(help="A table with a row a contrast.")] = None,
    sheet: Annotated[str | None, _text("The sheet of a workbook.")] = None,
    id_column: Annotated[str | None, _text("The column that names the genes.")] = None,
    column: Annotated[list[str] | None, _text("A column to rank by. May be repeated.")] = None,
    split_by: Annotated[str | None, _text("The column that tells stacked contrasts apart.")] = None,
    flip: Annotated[bool, Option("--flip", help="Swap up and down.")] = False,
    missing: Annotated[list[str] | None, _text("A cell that means not measured.", "VALUE")] = None,
    background: Annotated[
        str | None, _text("All measured genes, for a list of some of them.", "FILE|genome")
    ] = None,
    collapse: Annotated[
        Collapse, Option(help="The rule for a gene with several rows.")
    ] = "strongest",
    samples: Annotated[Path | None, Option(help="A sample sheet: a row a sample.")] = None,
    group: Annotated[str | None, _text("The sheet's column with the groups to compare.")] = None,
    control: Annotated[str | None, _text("The group to compare the others with.")] = None,
    within: Annotated[str | None, _text("Compare within each level of this column.")] = None,
    block: Annotated[str | None, _text("The sheet's column of pairs or batches.")] = None,
    contrast: Annotated[list[str] | None, _text("Such as 'x=(A-B)-(C-D)'.", "NAME=FORMULA")] = None,
    merge: Annotated[list[str] | None, _text("Two spellings of one group.", "OLD=NEW")] = None,
    pool: Annotated[list[str] | None, _text("Let this column vary within the groups.")] = None,
    replicate: Annotated[
        str | None, _text("Sum cells or technical replicates by this column.")
    ] = None,
    scale: Annotated[Scale | None, Option(help="What the numbers are.")] = None,
    statistic: Annotated[Statistic | None, Option(help="What to rank samples' genes by.")] = None,
    draft_samples: Annotated[
        Path | None, Option(help="Only write a sample sheet for this matrix, to edit.")
    ] = None,
) -> None:
    """Store an experiment, and say how it was read and mapped.

    \b
    Examples:
      annograph add deseq2.csv --name airway --meta tissue=lung
      annograph add markers.csv --background genome
      annograph add counts.tsv --samples sheet.csv --group drug --control mock
    """
    keywords = dict(locals())
    if keywords.pop("draft_samples"):
        from annograph.loader.experiments.samples.read import draft_sheet

        show(draft_samples, lambda: draft_sheet(file, sheet), "The matrix has no samples.")
    else:
        say(call("add", keywords))


def run(
    context: Context,
    organism: Annotated[str | None, _text("Fetch its annotations if the graph has none.")] = None,
    evidence: o.Evidence = None,
    out: o.Report = Path("report.html"),
    **add_options: Any,
) -> None:
    """From a table to a report: add, giga, iga, ksd and report.

    \b
    Example:
      annograph run deseq2.csv --organism human --out report.html
    """
    keywords = dict(locals())
    say(f"Wrote {call('run', keywords.pop('add_options') | keywords)}.")


def _with_options_of_add(command: Any) -> Any:
    """Typer reads a command's options from its signature."""
    *own, _ = inspect.signature(command).parameters.values()
    _, file, *reading, _ = inspect.signature(add).parameters.values()
    command.__signature__ = inspect.Signature([own[0], file, *own[1:], *reading])
    return command


commands.command()(_with_options_of_add(run))


@commands.command()
def fetch(
    context: Context,
    organism: Annotated[str, Argument(help="human, mouse, yeast, arabidopsis, ecoli and others.")],
    sources: Annotated[
        list[str] | None,
        _text("go, names, substrates, string, reactome. [default: the first three]", "LIST"),
    ] = None,
    release: Annotated[str | None, _text("A GO release. [default: current]", "DATE")] = None,
    download_only: Annotated[Path | None, o.folder("Only download, to this folder.")] = None,
    replace: o.Replace = False,
) -> None:
    """Download and load an organism's public knowledge.

    \b
    Example:
      annograph fetch mouse --sources go,names,string
    """
    for outcome in call("fetch", locals()):
        say(outcome)


@commands.command()
def load(
    context: Context,
    files: Annotated[list[Path] | None, Argument(metavar="[FILE]...")] = None,
    name: o.Name = None,
    taxon: o.Taxon = None,
    format: Annotated[str | None, _text("The format. [default: recognised]")] = None,  # noqa: A002
    min_score: Annotated[float | None, Option(help="Keep links with at least this score.")] = None,
    replace: o.Replace = False,
    cypher: Annotated[str | None, _text("A query that returns gene and evidence.", "QUERY")] = None,
    uri: Annotated[str | None, _text("Another server to run --cypher on.", "URI")] = None,
    username: Annotated[
        str, _text("For --uri. The password is ANNOGRAPH_SOURCE_PASSWORD, or is asked for.")
    ] = "neo4j",
    database: Annotated[str | None, _text("For --uri.")] = None,
) -> None:
    """Load ontologies, annotations, names, sets or networks.

    \b
    Examples:
      annograph load go-basic.obo goa_human.gaf.gz Homo_sapiens.gene_info.gz
      annograph load pathways.gmt --name pathways
    """
    keywords = dict(locals())
    del keywords["files"], keywords["username"]
    if uri:
        password = os.environ.get("ANNOGRAPH_SOURCE_PASSWORD")
        keywords["auth"] = username, password or prompt("Password", hide_input=True, err=True)
    for outcome in call("load", keywords, *files or ()):
        say(outcome)


commands.command()(add)
