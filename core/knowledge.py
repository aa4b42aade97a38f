"""What a reader makes of a file of knowledge."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

Kind = Literal["ontology", "annotations", "names", "substrates", "sets", "network"]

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
    | sets        | `description`                      | MEMBER_OF                               |
    | network     | no nodes                           | gene to gene: INTERACTS_WITH (`score`,  |
    |             |                                    | `label`)                                |
    | names       | no nodes                           | no links                                |

    Each end of a link is the `id` of a row of `genes` or `nodes`, and those ids are unique. Links
    may repeat: loading joins them, and drops a gene's links to itself.
    """

    kind: Kind
    genes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=GENE_COLUMNS))
    """A row with a symbol or cross-references defines a gene. A row with neither only mentions
    one, and is matched like the identifiers of an experiment."""
    nodes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["id", "name"]))
    links: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=LINK_COLUMNS))
    taxon: str | None = None
    release: str | None = None
    products: bool = False
    """Whether rows of `genes` are gene products, so that rows with one symbol are one gene."""
    scored: bool = False
    """Whether the input has a score for its links, so that `--min-score` applies to it."""
    notes: tuple[str, ...] = ()
    """Sentences for the user: what was chosen, and what was skipped."""
