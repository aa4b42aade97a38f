"""The commands that analyse contrasts."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from annograph.cli import options as o
from annograph.cli.session import answer, show
from annograph.core.choices import IonMode

commands = Typer()

_NO_MODULE = "No module: no connected group of genes passes the tests in this direction."
_NO_VERTEX = "Nothing to rank: no gene in this direction has this evidence."

_AllFindings = Annotated[
    bool, Option("--all-findings", help="Also show what the replicates do not support, marked.")
]


@commands.command()
def giga(
    context: Context,
    selectors: o.Selectors = None,
    where: o.Where = None,
    evidence: o.Evidence = None,
    exclude_codes: o.ExcludeCodes = None,
    propagate: Annotated[
        bool, Option("--propagate", help="Let genes inherit their terms' ancestors.")
    ] = False,
    direction: o.Direction = "both",
    classic: o.Classic = False,
    max_size: o.MaxSize = 40,
    max_evidence: Annotated[int, Option(help="Drop evidence with more measured genes.")] = 500,
    permutations: o.Permutations = 1000,
    alpha: o.Alpha = 0.05,
    seed: o.Seed = 0,
    all_findings: _AllFindings = False,
    force: o.Force = False,
    scheduler: o.Scheduler = None,
    out: o.Out = None,
) -> None:
    """Find modules of changed genes that evidence connects.

    The default evidence is go and substrates.

    \b
    Examples:
      annograph giga airway
      annograph giga 'stress/heat*' --evidence go:bp --out modules.xlsx
    """
    answer("giga", locals(), nothing=_NO_MODULE)


@commands.command()
def iga(
    context: Context,
    selectors: o.Selectors = None,
    where: o.Where = None,
    evidence: o.Evidence = None,
    exclude_codes: o.ExcludeCodes = None,
    direction: o.Direction = "both",
    min_size: Annotated[int, Option(help="The fewest measured genes in a tested set.")] = 5,
    max_size: Annotated[int, Option(help="The most measured genes in a tested set.")] = 500,
    permutations: Annotated[int, Option(help="Relabellings for the test on samples.")] = 1000,
    alpha: o.Alpha = 0.05,
    seed: o.Seed = 0,
    all_findings: _AllFindings = False,
    all_rows: o.AllRows = False,
    force: o.Force = False,
    scheduler: o.Scheduler = None,
    out: o.Out = None,
) -> None:
    """Test each term or set for genes at an end of the ranking.

    The default evidence is go and substrates.

    \b
    Example:
      annograph iga airway --evidence go:bp --direction up
    """
    answer("iga", locals(), nothing="No rows: no set of the tested sizes stands out.")


@commands.command()
def ksd(
    context: Context,
    selectors: o.Selectors = None,
    where: o.Where = None,
    evidence: o.Evidence = None,
    exclude_codes: o.ExcludeCodes = None,
    direction: o.Direction = "both",
    classic: Annotated[
        bool, Option("--classic", help="Use the paper's graph, and rank functions by depth.")
    ] = False,
    kernel: o.Kernel = "walk",
    a: Annotated[float, Option("--a", help="The walk kernel's a in (aI - L)^p.")] = 2,
    p: Annotated[int, Option("--p", help="The walk kernel's number of steps.")] = 1,
    c: o.C = 0.2,
    levels: o.Levels = 1,
    seed: o.Seed = 0,
    all_rows: o.AllRows = False,
    force: o.Force = False,
    scheduler: o.Scheduler = None,
    out: o.Out = None,
) -> None:
    """Rank genes and functions by kernelized spatial depth.

    The default evidence is go:mf.

    \b
    Example:
      annograph ksd airway --kernel diffusion --out depths.tsv
    """
    answer("ksd", locals(), nothing=_NO_VERTEX)


@commands.command()
def pagerank(
    context: Context,
    selectors: o.Selectors = None,
    where: o.Where = None,
    evidence: o.Evidence = None,
    exclude_codes: o.ExcludeCodes = None,
    direction: o.Direction = "both",
    classic: o.ClassicGraph = False,
    damping: Annotated[float, Option(help="The chance of following a link.")] = 0.85,
    generank: Annotated[
        bool, Option("--generank", help="Restart at genes, in proportion to their values.")
    ] = False,
    c: o.C = 0.2,
    levels: o.Levels = 1,
    all_rows: o.AllRows = False,
    force: o.Force = False,
    scheduler: o.Scheduler = None,
    out: o.Out = None,
) -> None:
    """Rank genes and functions by PageRank or GeneRank.

    The default evidence is go:mf.

    \b
    Example:
      annograph pagerank airway --generank
    """
    answer("pagerank", locals(), nothing=_NO_VERTEX)


@commands.command()
def peaks(
    file: Annotated[Path, Argument(help="A table with a mass and a statistic for each peak.")],
    ppm: Annotated[float, Option(help="How closely a difference must match.")] = 5,
    condensation: Annotated[
        bool, Option("--condensation", help="Also link peaks where m1 + m2 = m3 + H2O.")
    ] = False,
    ion_mode: Annotated[IonMode, Option(help="How m/z gives neutral masses.")] = "neutral",
    column: Annotated[str | None, Option(help="The column to rank by.")] = None,
    direction: o.Direction = "both",
    classic: o.Classic = False,
    max_size: o.MaxSize = 40,
    permutations: o.Permutations = 1000,
    alpha: o.Alpha = 0.05,
    seed: o.Seed = 0,
    out: o.Out = None,
) -> None:
    """Find modules of mass peaks. Nothing is stored.

    \b
    Example:
      annograph peaks features.tsv --ion-mode positive --ppm 3
    """
    keywords = dict(locals())
    import annograph

    show(keywords.pop("out"), lambda: annograph.peaks(**keywords), _NO_MODULE)
