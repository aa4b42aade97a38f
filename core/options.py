"""The options of the commands, each declared once with its default, range and description.

The command line and the API's docstrings are made from these classes. The options of the
analysis methods are in `analysis/registry.py`. Nothing heavy is imported, so that help is instant.
"""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal

from annograph.core.option_base import Options, option

if TYPE_CHECKING:
    import pandas as pd

Direction = Literal["up", "down", "abs"]
Directions = Literal["up", "down", "both", "abs"]
Kernel = Literal["walk", "laplacian", "complement", "diffusion", "pseudoinverse"]
Collapse = Literal["strongest", "mean", "median"]
DecimalMark = Literal[".", ","]
Scale = Literal["counts", "linear", "log", "ln", "log10"]
Statistic = Literal["logfc", "t", "moderated-t", "rank-products"]
IonMode = Literal["neutral", "positive", "negative"]
FigureFormat = Literal["svg", "pdf", "png"]
TermLinks = Literal["direct", "propagated", "close"]
Compared = Literal["sets", "modules", "themes", "terms"]
Features = Literal["sets", "genes"]

Location = str | os.PathLike[str]

COMPARED_SETS = 100


class Selection(Options):
    """Which stored contrasts to use."""

    selectors: tuple[str, ...] = option(
        "EXPERIMENT or EXPERIMENT/CONTRAST, with globs. Without any, all contrasts are used.",
        default=(),
    )
    where: "Mapping[str, object] | None" = option(
        "Keep the contrasts with this metadata. A value may be a glob.", default=None, metavar="K=V"
    )


class EvidenceChoice(Options):
    """Which of the loaded knowledge to use."""

    evidence: tuple[str, ...] = option(
        "The evidence: go, go:bp, go:mf, go:cc, substrates, all, or the name of a source.",
        default=(),
        metavar="E",
    )


class TermWeights(Options):
    """How genes are linked to the terms that are close to their own (Gao et al. 2009)."""

    c: float = option(
        "A term k levels away is linked with the weight c^k.", default=0.2, ge=0, le=1
    )
    levels: int = option("How many levels of the ontology to go up.", default=1, ge=0, le=50)


class EvidenceOptions(EvidenceChoice):
    """Which knowledge to use, and which annotations to leave out of it."""

    exclude_codes: tuple[str, ...] = option(
        "Leave out the annotations that have only these evidence codes, such as IEA,IEP.",
        default=(),
        metavar="CODES",
    )


class ExportOptions(TermWeights, EvidenceOptions):
    """The form in which evidence is exported as a matrix."""

    terms: TermLinks = option(
        'The terms of a gene: its "direct" annotations, those "propagated" to all ancestors, or '
        'the "close" terms of KSD\'s bigraph, with c^k weights.',
        default="direct",
    )
    classic: bool = option(
        "Link close terms through an ancestor of any size, as the KSD paper does.", default=False
    )
    pairwise: bool = option(
        "Make each interaction an evidence node, as classic GiGA does.", default=False
    )


class BatchOptions(Options):
    """How an analysis of stored contrasts is run. None of this changes what is stored."""

    all_findings: bool = option(
        "Also give the findings that the replicates do not support, marked held_back.",
        default=False,
    )
    all_rows: bool = option("Give every row, also for more than 20 contrasts.", default=False)
    force: bool = option("Repeat the runs of a batch that are stored already.", default=False)
    scheduler: str | None = option(
        "Compute on the workers of this Dask scheduler.", default=None, metavar="ADDRESS"
    )


class CompareOptions(EvidenceChoice):
    of: Compared = option(
        "What the rows are: the strongest sets, GiGA's modules, or iGA's themes or terms.",
        default="sets",
    )
    top: int | None = option(
        f"The most rows. By default {COMPARED_SETS} sets, or all of GiGA's or iGA's findings.",
        default=None,
        ge=1,
    )


class ConsensusOptions(EvidenceChoice):
    against: "Mapping[str, object] | None" = option(
        "A second group: the contrasts with this metadata.", default=None, metavar="K=V"
    )
    against_contrasts: tuple[str, ...] = option(
        "A second group: these contrasts.", default=(), metavar="SELECTOR"
    )
    of: Features = option("What to test: the activity of sets, or genes' ranks.", default="sets")
    unit: str | None = option(
        "The metadata key whose values are independent replicates, or experiment or contrast. "
        "By default it is the experiment, or the contrast if all are of one experiment.",
        default=None,
        metavar="K",
    )


class SimilarOptions(EvidenceChoice):
    top: int = option("How many contrasts to list.", default=10, ge=1)
    opposite: bool = option("List the most opposite contrasts instead.", default=False)
    elsewhere: bool = option("Leave out the contrast's own experiment.", default=False)
    remove_shared: int = option(
        "First remove this many principal components, which most contrasts share.",
        default=0,
        ge=0,
        le=20,
    )


class CoexpressionOptions(Options):
    name: str = option("The name of the new source.")
    neighbours: int = option("How many partners each gene keeps.", default=10, ge=1)
    replace: bool = option("Replace a source of that name.", default=False)


class PeakOptions(Options):
    ppm: float = option(
        "The mass tolerance, in parts per million.",
        default=5,
        gt=0,
        le=1000,
    )
    condensation: bool = option("Also link peaks where m1 + m2 = m3 + H2O.", default=False)
    ion_mode: IonMode = option("How m/z values give neutral masses.", default="neutral")
    column: str | None = option("The column to rank by.", default=None, metavar="NAME")


class OrganismChoice(Options):
    taxon: str | None = option(
        "The organism, as an NCBI taxon or a name. By default it is recognised.", default=None
    )


class Destination(OrganismChoice):
    """Where a new source or experiment is stored."""

    name: str | None = option("The name to store it under. By default, the file's.", default=None)
    replace: bool = option("Replace what is stored in its place.", default=False)


class LoadOptions(Destination):
    """How a file of knowledge is read. What is not given is recognised from its content."""

    format: str | None = option(
        "The file format. By default it is recognised.", default=None, metavar="NAME"
    )
    min_score: float | None = option(
        "Keep the links with at least this score, in the sources that have scores.", default=None
    )


class SignatureFiles(Options):
    """A library of signatures in two GMT files, whose sets have the same names."""

    up: "Location | None" = option(
        "The GMT file with each signature's genes that go up.", default=None, metavar="FILE"
    )
    down: "Location | None" = option(
        "The GMT file with each signature's genes that go down.", default=None, metavar="FILE"
    )


class CypherSource(Options):
    """A query whose result is loaded as knowledge."""

    cypher: str | None = option(
        "A query that returns the columns gene and evidence.", default=None, metavar="QUERY"
    )
    uri: str | None = option("Another server to run that query on.", default=None, metavar="URI")
    database: str | None = option("The database on that server.", default=None, metavar="NAME")


class FetchOptions(Options):
    sources: tuple[str, ...] = option(
        "Any of go, names, substrates, string, reactome, regulators, pathways, signatures, "
        "orthologs and enrichr:NAME. By default, the first three.",
        default=(),
        metavar="LIST",
    )
    release: str | None = option(
        "The date of a GO release. By default, the current one.", default=None, metavar="DATE"
    )
    download_only: "Location | None" = option(
        "Only download the files, to this folder.", default=None, metavar="DIR"
    )
    replace: bool = option("Replace the releases that are loaded.", default=False)


class AddOptions(Destination):
    """How a results table or a sample matrix is read, and what is stored with it."""

    dry_run: bool = option(
        "Store nothing, and show how the table would be read, with its top and bottom genes.",
        default=False,
    )
    meta: "Mapping[str, object] | None" = option(
        "Metadata of the experiment. The values are stored as text.", default=None, metavar="K=V"
    )
    contrast_meta: "Location | pd.DataFrame | None" = option(
        "A table of metadata, with a row for each contrast.", default=None, metavar="FILE"
    )
    sheet: str | None = option("The worksheet of a workbook.", default=None, metavar="NAME")
    sep: str | None = option(
        "The character between cells, or tab or space. By default it is detected.",
        default=None,
        metavar="CHAR",
    )
    header_row: int | None = option(
        "The row with the column names, from 1, or 0 if there is none. By default it is detected.",
        default=None,
        metavar="N",
        ge=0,
    )
    decimal: DecimalMark | None = option(
        "The decimal mark. By default it is detected.", default=None
    )
    layer: str | None = option(
        "The layer of an AnnData to read in place of X.", default=None, metavar="NAME"
    )
    id_column: str | None = option("The column that names the genes.", default=None, metavar="NAME")
    column: tuple[str, ...] = option("A column to rank by.", default=(), metavar="NAME")
    p_column: str | None = option(
        "The column of p-values, where its name does not say so.", default=None, metavar="NAME"
    )
    effect_column: str | None = option(
        "The column of fold changes or other effects, which gives the ranking its sign.",
        default=None,
        metavar="NAME",
    )
    split_by: str | None = option(
        "The column that tells stacked contrasts apart, or several with commas.",
        default=None,
        metavar="NAME",
    )
    flip: bool = option("Swap up and down.", default=False)
    missing: tuple[str, ...] = option(
        'A cell value that means "not measured", such as 0.', default=(), metavar="VALUE"
    )
    background: "Location | Iterable[str] | None" = option(
        'All measured genes, if the table lists only some: a file, a list, or "genome".',
        default=None,
        metavar="FILE|genome",
    )
    collapse: Collapse = option("How to combine the rows of one gene.", default="strongest")
    samples: "Location | pd.DataFrame | None" = option(
        "The sample sheet of a matrix, with a row for each sample.", default=None, metavar="FILE"
    )
    draft_samples: "Location | None" = option(
        "Store nothing, and write a sample sheet for this matrix to a new file, to check and edit.",
        default=None,
        metavar="FILE",
    )
    group: str | None = option(
        "The column of the sample sheet with the groups to compare.", default=None, metavar="NAME"
    )
    control: str | None = option(
        "The group to compare the others with.", default=None, metavar="NAME"
    )
    within: str | None = option(
        "Compare within each level of this column.", default=None, metavar="NAME"
    )
    block: str | None = option("The column of pairs or batches.", default=None, metavar="NAME")
    contrast: tuple[str, ...] = option(
        "A contrast of groups, such as x=(A-B)-(C-D).", default=(), metavar="NAME=FORMULA"
    )
    merge: tuple[str, ...] = option(
        "Two spellings of one group in the sample sheet, as OLD=NEW.", default=(), metavar="OLD=NEW"
    )
    pool: tuple[str, ...] = option(
        'A column that may vary within the groups, or "all".', default=(), metavar="NAME"
    )
    replicate: str | None = option(
        "The column of donors, animals or samples by which cells or technical replicates are "
        "summed.",
        default=None,
        metavar="NAME",
    )
    scale: Scale | None = option("The scale of the values.", default=None)
    statistic: Statistic | None = option(
        "The statistic that ranks the genes of a sample matrix.", default=None
    )


ADD_ONLY = ("dry_run", "draft_samples")
"""The options with which `add` stores nothing, and which `run` therefore does not take."""


class DescribeOptions(Options):
    meta: "Mapping[str, object] | None" = option(
        "Metadata to set. An empty value removes its key.", default=None, metavar="K=V"
    )
    contrast_meta: "Location | pd.DataFrame | None" = option(
        "A table of metadata, with a row for each contrast.", default=None, metavar="FILE"
    )


class ReportFile(Options):
    out: "Location" = option("The HTML file to write.", default="report.html", metavar="FILE")
    similar: bool = option(
        "Also name the store's other experiments that are most similar.", default=False
    )


class ReportOptions(ReportFile):
    analyse: bool = option(
        "First run giga, iga, ksd and activity where a contrast lacks them.", default=False
    )
    figures: "Location | None" = option(
        "Also write each figure to this folder.", default=None, metavar="DIR"
    )
    format: FigureFormat = option("The file format of the figures.", default="svg")


class RunOptions(ReportFile, EvidenceChoice):
    organism: str | None = option(
        "Fetch this organism's annotations and regulators, if the graph has none.",
        default=None,
        metavar="NAME",
    )


class QueryOptions(Options):
    write: bool = option("Let the query change the graph.", default=False)
    timeout: float = option(
        "Stop the query after this many seconds. 0 is no limit.", default=60, ge=0, lt=1e9
    )


class SearchOptions(Options):
    top: int = option("The most matches.", default=20, ge=1)


class SetChoice(Options):
    source: str | None = option(
        "The source of a gene set, where several have its id.", default=None, metavar="NAME"
    )


class ServeOptions(Options):
    port: int = option("The port. 0 takes any free one.", default=8642, ge=0, le=65535)
    host: str = option(
        "The address to listen on. By default only this machine can connect.",
        default="127.0.0.1",
        metavar="ADDRESS",
    )
    allowed_host: tuple[str, ...] = option(
        "Another name under which browsers reach the site, as through a proxy.",
        default=(),
        metavar="NAME",
    )
    write: bool = option("Let users store the tables that they upload.", default=False)
    cypher: bool = option(
        "Let users run read-only Cypher, which can read the whole database.", default=False
    )
    renew_token: bool = option("Make a new token, which locks out the old one.", default=False)


class LinkOptions(OrganismChoice):
    property: str = option("The property of those nodes that names genes.")
    dry_run: bool = option("Only show what would match.", default=False)
