"""The analysis methods: their options, and all that the other layers need to know of them.

The runner, the write-back, the report and the command line read `METHODS`. An analysis is
imported only when it runs, so that help is instant.
"""

import json
import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol

from annograph.core.errors import InputError
from annograph.core.monitor import Advance, ignore, parameter
from annograph.core.option_base import option
from annograph.core.options import Directions, EvidenceOptions, ExportOptions, Kernel, TermWeights
from annograph.core.results import (
    ACTIVITY_COLUMNS,
    CENTRALITY_COLUMNS,
    DEPTH_COLUMNS,
    ENRICHMENT_COLUMNS,
    LARGEST_SET,
    MODULE_COLUMNS,
    Column,
    MethodInfo,
    Section,
)

if TYPE_CHECKING:
    import pandas as pd

    from annograph.core.arrays import Floats
    from annograph.core.evidence import Evidence
    from annograph.core.ranking import Ranking

DEFAULT_EVIDENCE = ("go", "substrates")
STORED_RANKS = 100
"""How many genes, and how many terms, of a KSD or PageRank run get a relationship."""


class AnalysisOptions(EvidenceOptions):
    """The options that a method's results depend on. A run stores them as its `parameters`."""

    direction: Directions = option("Which end of the ranking to analyse.", default="both")

    def export_options(self) -> ExportOptions:
        """Choose the form of the evidence. By default genes inherit their terms' ancestors."""
        return self._export(terms="propagated")

    def _export(self, **form: Any) -> ExportOptions:
        return ExportOptions(evidence=self.evidence, exclude_codes=self.exclude_codes, **form)

    @property
    def is_classic(self) -> bool:
        """Whether the method runs as in its paper. Such runs never displace the default ones."""
        return bool(getattr(self, "classic", False))

    @property
    def size_limit(self) -> tuple[str, int] | None:
        """The name and value of the option by which the analysis skips large sets, if it has one.

        The runner only uses this to tell the user how many were skipped.
        """
        return None

    def largest(self, evidence: Evidence) -> Floats | float:
        """The most measured genes in a set that is not skipped: one limit, or one for each set."""
        return self.size_limit[1] if self.size_limit else math.inf

    @property
    def analyses_unchanged_directions(self) -> bool:
        """Whether the analysis also has a run for a direction in which no gene has changed."""
        return False

    def as_json(self) -> str:
        """Write the options as a run stores them. The id of the run depends on this text."""
        return json.dumps(asdict(self), sort_keys=True)


class EnrichmentOptions(AnalysisOptions):
    """The options that GiGA, iGA and activity share."""

    permutations: int = option(
        "The number of permutations behind each p-value that is not exact.",
        default=1000,
        ge=0,
        le=1_000_000,
    )
    alpha: float = option("The significance level.", default=0.05, gt=0, le=1)
    seed: int = option("The seed of the permutations.", default=0, ge=0, lt=2**63)

    @property
    def sample_permutations(self) -> int:
        """The test on samples still runs where no genes are permuted."""
        return self.permutations or EnrichmentOptions.permutations

    def check_permutations(self, permutations: int) -> None:
        """Refuse so few permutations that their smallest p-value is above alpha."""
        if permutations < (least := math.ceil(min(1 / self.alpha, 1e18)) - 1):
            raise InputError(
                f"with {permutations:,} permutations no finding can reach "
                f"{parameter(alpha=self.alpha)}. Use {parameter(permutations=least)} or more, or "
                f"a larger {parameter('alpha')}."
            )

    @staticmethod
    def check_sizes(min_size: int, max_size: int | None) -> None:
        if max_size is not None and min_size > max_size:
            raise InputError(
                f"{parameter('min_size')} ({min_size}) is above {parameter('max_size')} "
                f"({max_size}), so nothing would be tested. Change one of them."
            )


class GigaOptions(EnrichmentOptions):
    classic: bool = option("Use the search of the 2004 paper, exactly.", default=False)
    propagate: bool = option("Let genes inherit the ancestors of their terms.", default=False)
    max_size: int = option("The most genes in a module.", default=40, ge=2, le=100_000)
    max_evidence: int = option(
        "Skip the evidence nodes that have more measured genes than this.", default=500, ge=2
    )

    def export_options(self) -> ExportOptions:
        terms = "propagated" if self.propagate else "direct"
        return self._export(terms=terms, pairwise=self.classic)

    @property
    def size_limit(self) -> tuple[str, int] | None:
        return None if self.classic else ("max_evidence", self.max_evidence)

    @property
    def analyses_unchanged_directions(self) -> bool:
        return self.classic


class IgaOptions(EnrichmentOptions):
    min_size: int = option("The fewest measured genes in a tested set.", default=5, ge=1)
    max_size: int = option("The most measured genes in a tested set.", default=LARGEST_SET, ge=1)

    @property
    def size_limit(self) -> tuple[str, int] | None:
        return "max_size", self.max_size


class ActivityOptions(EnrichmentOptions):
    min_size: int = option("The fewest measured genes in a scored set.", default=5, ge=1)
    max_size: int | None = option(
        "The most measured genes in a scored set. By default 500, but regulons, signatures and "
        "other weighted sets have no limit.",
        default=None,
        ge=1,
    )

    @property
    def size_limit(self) -> tuple[str, int]:
        return "max_size", self.max_size or IgaOptions.max_size

    def largest(self, evidence: Evidence) -> Floats | float:
        import numpy as np

        return self.max_size or np.where(evidence.nodes["unlimited"], np.inf, self.size_limit[1])

    @property
    def analyses_unchanged_directions(self) -> bool:
        # A repressor's score is negative in a list of genes that all go up.
        return True


class BigraphOptions(TermWeights, AnalysisOptions):
    """The options of the methods that use the gene-function bigraph."""

    classic: bool = option(
        "Follow the KSD paper: also link terms through very general ancestors, and compute no z.",
        default=False,
    )

    def export_options(self) -> ExportOptions:
        return self._export(terms="close", c=self.c, levels=self.levels, classic=self.classic)


class DepthOptions(BigraphOptions):
    kernel: Kernel = option("The graph kernel.", default="walk")
    a: float = option("The a of the walk kernel (aI - L)^p.", default=2, ge=2)
    p: int = option("The p of the walk kernel: its number of steps.", default=1, ge=1, le=100)


class KsdOptions(DepthOptions):
    seed: int = option("The seed of the random numbers.", default=0, ge=0, lt=2**63)


class PagerankOptions(BigraphOptions):
    damping: float = option("The probability of following a link.", default=0.85, gt=0, lt=1)
    generank: bool = option("Restart at genes, in proportion to their values.", default=False)


class SignatureOptions(DepthOptions):
    of: tuple[str, ...] = option("The contrasts of one group.", metavar="SELECTOR")
    against: tuple[str, ...] = option(
        "The contrasts of another group.", default=(), metavar="SELECTOR"
    )
    top: int = option("How many genes make a contrast's top list.", default=100, ge=1)


class ValidateOptions(KsdOptions):
    top: int = option("The length of the top lists that are compared.", default=100, ge=1)
    repeats: int = option("How many times wrong annotations are drawn.", default=10, ge=2, le=1000)


class Analysis(Protocol):
    """A method that is set up on one evidence matrix.

    One instance serves a whole batch from several threads, and is pickled for Dask.
    """

    def __call__(self, ranking: Ranking, advance: Advance = ignore) -> pd.DataFrame:
        """Analyse one contrast, and call `advance` with amounts that add up to 1.

        The table has `direction` and the method's columns. Genes and evidence nodes are given as
        row and column numbers of the matrix, which `labelling.py` turns into names.
        """


Shape = Literal["modules", "sets", "vertices"]
"""What a row of a result is: a group of genes, an evidence node, or any gene or evidence node."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Method[OptionsT: AnalysisOptions]:
    """An entry of the registry."""

    name: str
    """The name of its command, and the `method` of its runs."""
    title: str
    summary: str
    """One sentence for the command's help."""
    options: type[OptionsT]
    analysis: Callable[[Evidence, OptionsT], Analysis]
    shape: Shape
    columns: tuple[Column, ...]
    """The columns of its result, after `experiment`, `contrast` and `direction`."""
    stored_rows: Callable[[pd.DataFrame], pd.DataFrame] | None = None
    """Picks the rows of the analysis's table that are stored. By default all are."""
    default_evidence: tuple[str, ...] = DEFAULT_EVIDENCE
    uses_replicates: bool = False
    """Whether it applies the test on samples. Its analysis then adds the boolean column `held_back`
    to its table, and the runner leaves those rows out."""
    weighted: bool = False
    """Whether it reads the signed weights of sets, and the values of genes without evidence."""
    crosses_organisms: bool = False
    """Whether a contrast can use another organism's evidence, through orthologs."""
    section: Section | None = None
    """Its section of the report, which needs the columns of GiGA, iGA or KSD. Without one, the
    report shows a plain table."""
    empty_reason: str = "No rows: nothing in this direction has this evidence."
    """What the user is told if the result is empty."""

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def info(self) -> MethodInfo:
        return MethodInfo(self.name, self.title, self.section)


def _giga(evidence: Evidence, options: GigaOptions) -> Analysis:
    from annograph.analysis.giga.method import Giga

    return Giga(evidence, options)


def _iga(evidence: Evidence, options: IgaOptions) -> Analysis:
    from annograph.analysis.iga.method import Iga

    return Iga(evidence, options)


def _activity(evidence: Evidence, options: ActivityOptions) -> Analysis:
    from annograph.analysis.activity import Activity

    return Activity(evidence, options)


def _ksd(evidence: Evidence, options: KsdOptions) -> Analysis:
    from annograph.analysis.centrality.ksd import Ksd

    return Ksd(evidence, options)


def _pagerank(evidence: Evidence, options: PagerankOptions) -> Analysis:
    from annograph.analysis.centrality.pagerank import Pagerank

    return Pagerank(evidence, options)


def _top_ranks(found: pd.DataFrame) -> pd.DataFrame:
    return found[found["rank"] <= STORED_RANKS].groupby(["direction", "kind"]).head(STORED_RANKS)


GIGA = Method(
    name="giga",
    title="GiGA",
    summary="Find modules of changed genes that evidence connects.",
    options=GigaOptions,
    analysis=_giga,
    shape="modules",
    columns=MODULE_COLUMNS,
    uses_replicates=True,
    section="modules",
    empty_reason="No module: no connected group of genes passes the tests in this direction.",
)
IGA = Method(
    name="iga",
    title="iGA",
    summary="Test each term or set for genes at an end of the ranking.",
    options=IgaOptions,
    analysis=_iga,
    shape="sets",
    columns=ENRICHMENT_COLUMNS,
    stored_rows=lambda found: found[found["theme"] >= 0],
    uses_replicates=True,
    section="themes",
    empty_reason="No rows: no set of the tested sizes stands out.",
)
ACTIVITY = Method(
    name="activity",
    title="Activity",
    summary="Give each term, regulon or signature a signed score.",
    options=ActivityOptions,
    analysis=_activity,
    shape="sets",
    columns=ACTIVITY_COLUMNS,
    stored_rows=lambda found: found[found["significant"]],
    default_evidence=("go",),
    uses_replicates=True,
    weighted=True,
    crosses_organisms=True,
    empty_reason="No rows: no set of the scored sizes stands out.",
)
KSD = Method(
    name="ksd",
    title="KSD",
    summary="Rank genes and functions by kernelized spatial depth.",
    options=KsdOptions,
    analysis=_ksd,
    shape="vertices",
    columns=DEPTH_COLUMNS,
    stored_rows=_top_ranks,
    default_evidence=("go:mf",),
    section="depth",
)
PAGERANK = Method(
    name="pagerank",
    title="PageRank",
    summary="Rank genes and functions by PageRank or GeneRank.",
    options=PagerankOptions,
    analysis=_pagerank,
    shape="vertices",
    columns=CENTRALITY_COLUMNS,
    stored_rows=_top_ranks,
    default_evidence=("go:mf",),
)

METHODS: dict[str, Method[Any]] = {
    method.name: method for method in (GIGA, IGA, ACTIVITY, KSD, PAGERANK)
}
