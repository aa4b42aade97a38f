"""The result tables, and the bundle of them that a report is made from."""

from dataclasses import dataclass, field

import pandas as pd

RUN_KEY = ["experiment", "contrast", "direction"]
SIGNIFICANT = 0.05
"""A gene is called significant up to this adjusted p-value."""

GIGA_COLUMNS = [
    "module",  # 1, 2, ... within a contrast and direction
    "label",
    "size",
    "connected",
    "threshold",
    "universe",
    "log10_p",
    "p_adjusted",
    "p_labels",
    "anchor",
    "genes",
    "input_ids",
    "evidence",  # names, the label first
    "family",  # whether the genes look like one gene family, not a pathway
    "effects",  # for each gene, its log fold change or else its value
    "evidence_ids",
    "links",  # for each evidence node, the positions in `genes` that it links: "0 2 3"
    "other_names",  # the next-best labels
]
IGA_COLUMNS = [
    "id",
    "name",
    "theme",  # "" for a row that is not significant
    "size",
    "hits",
    "threshold",
    "universe",
    "log10_pc",
    "log10_p",
    "q_value",
    "genes",
    "p_labels",
]
CENTRALITY_COLUMNS = [
    "kind",
    "id",
    "name",
    "input_id",
    "score",
    "rank",  # among the vertices of its kind
    "weight",
    "degree",
    "annotation_rank",
]
RESULT_COLUMNS = {
    "giga": GIGA_COLUMNS,
    "iga": IGA_COLUMNS,
    "ksd": [*CENTRALITY_COLUMNS, "z"],
    "pagerank": CENTRALITY_COLUMNS,
}
MAPPING_COLUMNS = ["input_id", "gene_id", "symbol", "matched_by", "status", "candidates"]
"""`status` is mapped, duplicate (another row has the gene too), ambiguous, damaged or unmapped."""


def evidence_title(evidence: str, classic: bool) -> str:
    """What tells apart the current runs of one method, such as "go,substrates (classic)"."""
    return f"{evidence} (classic)" if classic else evidence


@dataclass(frozen=True)
class Findings:
    """The current results of some contrasts.

    Result tables start with `RUN_KEY`, and end with `run_evidence` and `classic`, which tell apart
    the runs of one contrast. Runs on the default evidence come first, and classic ones last.
    """

    contrasts: pd.DataFrame
    """In the experiment's order: `experiment`, `contrast`, `organism`, `statistic`, `measured`,
    `has_effects`, which says whether modules' `effects` are log fold changes, and `significant`:
    the number of rows with an adjusted p-value up to 0.05, if there are such p-values."""
    giga: pd.DataFrame
    iga: pd.DataFrame
    """The significant rows."""
    ksd: pd.DataFrame
    """The top genes and terms."""
    runs: pd.DataFrame
    """`RUN_KEY`, `method`, `version`, `parameters` (a dict), `sources` (a list of dicts with
    `name`, `kind`, `release` and `sha256`), `evidence`, `classic`, `held_back` (empty where no
    replicates decided) and `skipped_sets`. A run that found nothing is here too."""
    mapping: pd.DataFrame
    """`experiment` and `MAPPING_COLUMNS`."""
    dag: pd.DataFrame
    """The ontology above the terms of `iga`: `child`, `child_name`, `parent`, `parent_name` and
    `relation`."""
    notes: dict[str, list[str]] = field(default_factory=dict)
    """For each experiment, how its file was read."""
    outdated: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The results that no current run has followed: `experiment`, `contrast`, `method`, `evidence`,
    `classic`, what has `changed` ("values" or "sources"), and the `command` that repeats each."""
    comparisons: dict[str, tuple[str, pd.DataFrame]] = field(default_factory=dict)
    """For a report's heatmaps of "modules" and "themes": the evidence, and the `compare` table."""


@dataclass(repr=False)
class Outcome:
    name: str
    """Of the source or experiment."""
    status: str
    """loaded, added, replaced or unchanged."""
    notes: list[str] = field(default_factory=list)
    """What was read, chosen and mapped."""

    def __repr__(self) -> str:
        return "\n  ".join([f"{self.name}: {self.status}.", *self.notes])
