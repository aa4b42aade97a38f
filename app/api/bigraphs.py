"""The stored evidence as a table."""

from typing import Literal

import pandas as pd

from annograph.api.analyses import evidence_options
from annograph.api.base import Connected, Several
from annograph.api.methods import DEFAULT_EVIDENCE
from annograph.api.snapshot import Snapshot
from annograph.core.errors import InputError, listing
from annograph.core.organisms import canonical_taxon
from annograph.queries.sources import read_sources, taxa_of


class Bigraphs(Connected):
    def evidence(
        self,
        evidence: Several = None,
        *,
        taxon: str | int | None = None,
        exclude_codes: Several = None,
        terms: Literal["direct", "propagated", "close"] = "direct",
        c: float = 0.2,
        levels: int = 1,
        classic: bool = False,
        pairwise: bool = False,
    ) -> pd.DataFrame:
        """The bigraph as a table for `annograph.giga` and its kin.

        Its columns are `gene` (the symbol), `evidence`, `name` and `kind`. `terms="close"` gives
        KSD's bigraph, with c^k as `weight`, and with `classic` that of the paper.
        With `pairwise`, each interaction is an evidence node, as in classic GiGA.
        """
        options = evidence_options(
            evidence,
            exclude_codes,
            terms=terms,
            c=c,
            levels=levels,
            through_hubs=classic,
            pairwise=pairwise,
        )
        taxa = (
            [canonical_taxon(taxon)] if taxon else taxa_of(self._store.read(read_sources).values())
        )
        if len(taxa) != 1:
            raise InputError(
                f"give a taxon. The graph has the organisms: {listing(taxa) or 'none'}."
            )
        bigraph = Snapshot(self._store, taxa[0], options, DEFAULT_EVIDENCE).evidence
        edges = bigraph.matrix.tocoo()
        table = pd.DataFrame(
            {
                "gene": bigraph.genes["symbol"].array.take(edges.row),
                "evidence": bigraph.nodes["id"].array.take(edges.col),
                "name": bigraph.nodes["name"].array.take(edges.col),
                "kind": bigraph.nodes["kind"].array.take(edges.col),
            }
        )
        return table.assign(weight=edges.data) if terms == "close" else table
