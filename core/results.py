"""The columns of the result tables, and the objects that the API returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

    from annograph.core.measurements import Measurements

RUN_KEY = ["experiment", "contrast", "direction"]
META = "meta_"
"""The prefix of the properties and columns that hold metadata."""
LISTED = "listed"
"""The statistic of an unranked list."""
SIGNIFICANT = 0.05
"""A gene is called significant up to this adjusted p-value."""
LARGEST_SET = 500
"""By default, iGA and activity skip a plain set with more measured genes."""

Section = Literal["modules", "themes", "depth"]
"""The sections of the report that have figures of their own."""


class Column(NamedTuple):
    """A column of a result table."""

    name: str
    type: type
    description: str


_UNIVERSE = Column("universe", int, "The number of measured genes that have evidence.")
_P_LABELS = Column("p_labels", float, "The p-value of the test on samples; NaN without replicates.")

MODULE_COLUMNS = (
    Column("module", int, "1, 2, ... within a contrast and direction."),
    Column("label", str, "The name of the evidence that describes the module best."),
    Column("size", int, "The number of genes."),
    Column("connected", int, "The number of connected genes that the p-value counts."),
    Column("threshold", int, "The rank of the last of those genes."),
    _UNIVERSE,
    Column("log10_p", float, "The logarithm of the p-value, before any correction."),
    Column("p_adjusted", float, "The p-value against the best modules of shuffled rankings."),
    _P_LABELS,
    Column("anchor", str, "Its best gene; if classic, the local minimum that it grew from."),
    Column("genes", list, "The symbols of its genes."),
    Column("input_ids", list, "Those genes as the input named them."),
    Column("evidence", list, "The names of the evidence that links them, the label first."),
    Column("family", bool, "Whether the genes look like one gene family, and not a pathway."),
    Column("effects", list, "For each gene, its log fold change, or else its value."),
    Column("evidence_ids", list, "The ids of the evidence."),
    Column("links", list, 'For each piece of evidence, the positions of its genes: "0 2 3".'),
    Column("other_names", list, "The next-best labels."),
)
SET_COLUMNS = (
    Column("id", str, "The id of the term, substrate or gene set."),
    Column("name", str, "Its name."),
)
ENRICHMENT_COLUMNS = (
    *SET_COLUMNS,
    Column("theme", str, "The set that names its theme; empty if the row is not significant."),
    Column("size", int, "The number of its measured genes."),
    Column("hits", int, "How many of them rank at the threshold or better."),
    Column("threshold", int, "The rank cutoff at which the set is most enriched."),
    _UNIVERSE,
    Column("log10_pc", float, "The logarithm of the hypergeometric p-value at that cutoff."),
    Column("log10_p", float, "The logarithm of the exact p-value, which allows for all cutoffs."),
    Column("q_value", float, "The false discovery rate."),
    Column("genes", list, "The symbols of the hits: the leading edge."),
    _P_LABELS,
)
ACTIVITY_COLUMNS = (
    Column("source", str, 'The source of the set, or "go" or "substrates".'),
    *SET_COLUMNS,
    Column("size", int, "The number of its measured genes."),
    Column("score", float, "The t of the values on the set's weights; positive where it is up."),
    Column("effect", float, "The mean log fold change, or else value, times each weight's sign."),
    Column("p_value", float, "The two-sided p-value, which takes genes as independent."),
    Column("q_value", float, "The false discovery rate within the contrast and source."),
    _P_LABELS,
    Column("genes", list, "The symbols of up to ten genes that add most to the score."),
)
SEEN_IN = Column(
    "seen_in",
    float,
    "The mean share of other experiments' contrasts in which the set is as strong; NaN below ten "
    "experiments.",
)
ACTIVITY_RESULT = (*ACTIVITY_COLUMNS[:-1], SEEN_IN, ACTIVITY_COLUMNS[-1])
"""The columns that `activity` returns. `seen_in` changes with the store, so it is not stored."""
CENTRALITY_COLUMNS = (
    Column("kind", str, '"gene" or "term".'),
    Column("id", str, "The id of the gene or term."),
    Column("name", str, "Its symbol or name."),
    Column("input_id", str, "The gene as the input named it."),
    Column("score", float, "Its depth or PageRank."),
    Column("rank", int, "Its rank among the genes, or among the terms."),
    Column("weight", float, "A gene's absolute value, or the summed weight of a term's links."),
    Column("degree", int, "The number of its links."),
    Column("annotation_rank", int, "Its rank if every gene had changed equally."),
)
DEPTH_COLUMNS = (
    *CENTRALITY_COLUMNS,
    Column("z", float, "The z-score of a term's depth among the top genes, which gives its rank."),
)

MAPPING_COLUMNS = ["input_id", "gene_id", "symbol", "matched_by", "status", "candidates"]
"""`status` is mapped, duplicate (another row has the gene too), ambiguous, damaged or unmapped."""


def evidence_title(evidence: str, classic: bool) -> str:
    """What tells apart the current runs of one method, such as "go,substrates (classic)"."""
    return f"{evidence} (classic)" if classic else evidence


class MethodInfo(NamedTuple):
    """What a report needs to know of an analysis method."""

    name: str
    title: str
    section: Section | None
    """Without one, the method's results are shown as a plain table."""


@dataclass(frozen=True)
class Findings:
    """The current results of some contrasts, as `Graph.findings` gives them.

    Result tables start with ``experiment``, ``contrast`` and ``direction``. They end with
    ``run_evidence`` and ``classic``, which tell apart the runs of one contrast. Runs on the
    default evidence come first, and classic ones last.

    Attributes
    ----------
    contrasts
        ``experiment``, ``contrast``, ``organism``, ``statistic``, ``measured``, ``has_effects``
        (whether the modules' ``effects`` are log fold changes), ``significant`` (the number of
        rows with an adjusted p-value up to 0.05, if there are such p-values), ``collapse``,
        ``genome`` (whether the background is every annotated gene) and ``meta_KEY``.
    results
        The stored rows of each method, by its name.
    methods
        The name and title of each of those methods.
    runs
        ``experiment``, ``contrast``, ``direction``, ``method``, ``version``, ``parameters``,
        ``sources``, ``evidence``, ``classic``, ``held_back``, ``skipped_sets`` and
        ``collection``. A run that found nothing is here too.
    mapping
        ``experiment`` and the columns of `Graph.mapping`.
    dag
        The ontology above the terms of `iga`, with the columns ``child``, ``child_name``,
        ``parent``, ``parent_name`` and ``relation``.
    outdated
        The outdated results that have not been repeated, with ``experiment``, ``contrast``,
        ``method``, ``evidence``, ``classic``, what has ``changed`` ("values" or "sources"), and the
        ``command`` that repeats each.
    notes
        For each experiment, how its file was read.
    comparisons
        For each of a report's heatmaps, the evidence and the table of `Graph.compare`.
    measurements
        For a report, each contrast's values and the names of its genes.
    similar
        For `Graph.analyse`, and a report that asks: the rows of `Graph.similar` by contrast.
    """

    contrasts: pd.DataFrame
    results: Mapping[str, pd.DataFrame]
    methods: tuple[MethodInfo, ...]
    runs: pd.DataFrame
    mapping: pd.DataFrame
    dag: pd.DataFrame
    outdated: pd.DataFrame
    notes: dict[str, list[str]] = field(default_factory=dict)
    comparisons: dict[str, tuple[str, pd.DataFrame]] = field(default_factory=dict)
    measurements: Sequence[Measurements] = ()
    similar: dict[str, pd.DataFrame] | None = None

    @property
    def giga(self) -> pd.DataFrame:
        """GiGA's modules."""
        return self.results["giga"]

    @property
    def iga(self) -> pd.DataFrame:
        """iGA's significant sets."""
        return self.results["iga"]

    @property
    def ksd(self) -> pd.DataFrame:
        """KSD's top genes and terms."""
        return self.results["ksd"]


@dataclass(repr=False)
class Outcome:
    """What `Graph.load`, `Graph.fetch` or `Graph.add` did with one source or experiment.

    Attributes
    ----------
    name
        The name of the source or experiment.
    status
        Such as "loaded", "added", "replaced" or "unchanged".
    notes
        What was read, chosen and mapped.
    """

    name: str
    status: str
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return "\n  ".join([f"{self.name}: {self.status}.", *self.notes])
