"""What a reader makes of a file of knowledge."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import pandas as pd

Kind = Literal["ontology", "annotations", "names", "substrates", "sets", "network", "orthologs"]
SetCollection = Literal["regulators", "signatures", "pathways"]


class SourceKind(NamedTuple):
    """What the sources of one kind put into the graph."""

    description: str
    nodes: str | None = None
    """What its links lead to. `queries/writes/merge_NODES.cypher` writes those nodes."""
    relationship: str | None = None
    """The type of its links from genes, if they are evidence. `queries/reads/KIND.cypher` exports
    them."""
    negation: str | None = None
    """The type of the links that deny such a relationship."""
    own_nodes: bool = False
    """Whether its nodes belong to one source. Otherwise sources share the nodes with one id."""
    one_organism: bool = True
    """Whether each of its sources belongs to one organism, and so has a taxon."""

    @property
    def between_genes(self) -> bool:
        """Whether its links are interactions, which have no direction."""
        return self.nodes == "genes"


KINDS: dict[Kind, SourceKind] = {
    "ontology": SourceKind("an ontology", "terms", one_organism=False),
    "annotations": SourceKind("annotations", "terms", "ANNOTATED_WITH", "NOT_ANNOTATED_WITH"),
    "names": SourceKind("names"),
    "substrates": SourceKind("substrates", "substrates", "ACTS_ON"),
    "network": SourceKind("a network", "genes", "INTERACTS_WITH"),
    "sets": SourceKind("gene sets", "sets", "MEMBER_OF", own_nodes=True),
    "orthologs": SourceKind("orthologs", one_organism=False),
}
"""In order of precedence for the symbols of genes. Annotations come before names, so that loading
names later renames no annotated gene."""
EVIDENCE_KINDS = {kind.relationship: name for name, kind in KINDS.items() if kind.relationship}
"""The kinds of source that are evidence, by the type of their relationships."""
CONTROLS = "CONTROLS"
"""The type of the relationship from a regulator to its regulon."""
ORTHOLOG_OF = "ORTHOLOG_OF"
EVIDENCE_CODES = (
    *("EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"),
    *("IBA", "IBD", "IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA"),
    *("TAS", "NAS", "IC", "ND", "IEA", "NR"),
)
"""The Gene Ontology's codes for how an annotation is known."""

GENE_COLUMNS = ["id", "symbol", "name", "xrefs", "aliases"]
LINK_COLUMNS = ["start", "end", "type"]
SEPARATOR = "|"
"""Joins the items of a list in one cell: `xrefs`, `aliases`, `codes` and `altIds`."""


@dataclass(frozen=True)
class Knowledge:
    """A source in the file's own identifiers. Text cells are "" where nothing is known.

    | kind        | `nodes`, after `id` and `name`     | `links`: type (properties)              |
    | ----------- | ---------------------------------- | --------------------------------------- |
    | ontology    | `namespace`, `definition`, `root`, | term to term: IS_A, PART_OF, REGULATES  |
    |             | `obsolete`, `altIds`, `replacedBy` |                                         |
    | annotations | `namespace`                        | ANNOTATED_WITH, NOT_ANNOTATED_WITH      |
    |             |                                    | (`codes`)                               |
    | substrates  | `formula`                          | ACTS_ON                                 |
    | sets        | `description`                      | MEMBER_OF (optionally `weight`)         |
    | network     | no nodes                           | gene to gene: INTERACTS_WITH (`score`,  |
    |             |                                    | `label`)                                |
    | names       | no nodes                           | no links                                |
    | orthologs   | a node is a pair or a group of     | gene to group: ORTHOLOG_OF              |
    |             | orthologs                          |                                         |

    Each end of a link is the `id` of a row of `genes` or `nodes`, and those ids are unique. Links
    may repeat: loading joins them, and drops a gene's links to itself.
    """

    kind: Kind
    genes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=GENE_COLUMNS))
    """A row with a symbol or cross-references defines a gene. A row with neither is an
    unresolved identifier, which is matched like those of an experiment. The rows of orthologs
    have the further column `organism`, and never define a gene."""
    nodes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["id", "name"]))
    links: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=LINK_COLUMNS))
    taxon: str | None = None
    release: str | None = None
    products: bool = False
    """Whether rows of `genes` are gene products, so that rows with one symbol are one gene."""
    scored: bool = False
    """Whether the input has a score for its links, so that `min_score` applies to it."""
    notes: tuple[str, ...] = ()
    """Sentences for the user: what was chosen, and what was skipped."""
    collection: SetCollection = "pathways"
    """For gene sets: what they stand for. Each set of "regulators" has its regulator as `id`."""
    with_organisms: Callable[[Collection[str]], Knowledge | None] | None = None
    """For a file of which some organisms were left out: reads it again to keep these taxa too.
    It returns None if none of them was left out."""
