"""Evidence as a table, and evidence made from stored contrasts."""

from typing import Literal

import numpy as np
import pandas as pd

from annograph.api.analyses import evidence_options
from annograph.api.base import Connected, Several, Where
from annograph.api.compendium import one_organism
from annograph.api.snapshot import Snapshot
from annograph.core.arrays import Floats
from annograph.core.errors import InputError, listing
from annograph.core.knowledge import GENE_COLUMNS, Knowledge
from annograph.core.options import LoadOptions
from annograph.core.organisms import canonical_taxon
from annograph.core.outcome import Outcome
from annograph.core.progress import progress
from annograph.queries.experiments import StoredContrast, batches
from annograph.queries.genes import read_genes
from annograph.queries.rankings import RankingReader
from annograph.queries.sources import read_sources, taxa_of
from annograph.store.transaction import Transaction


class Derived(Connected):
    def evidence(
        self,
        evidence: Several = None,
        *,
        taxon: str | int | None = None,
        exclude_codes: Several = None,
        terms: Literal["direct", "propagated", "close"] = "direct",
        c: float = 0.2,
        levels: int = 1,
        pairwise: bool = False,
    ) -> pd.DataFrame:
        """The bigraph as a table for `annograph.giga` and its kin: `gene`, `evidence`, `name`.

        Genes are named by symbol. `terms="close"` gives KSD's bigraph, with c^k as `weight`.
        With `pairwise`, each interaction is an evidence node, as in classic GiGA.
        """
        options = evidence_options(
            evidence, exclude_codes, terms=terms, c=c, levels=levels, pairwise=pairwise
        )
        taxa = (
            [canonical_taxon(taxon)] if taxon else taxa_of(self._store.read(read_sources).values())
        )
        if len(taxa) != 1:
            raise InputError(
                f"give a taxon. The graph has the organisms: {listing(taxa) or 'none'}."
            )
        bigraph = Snapshot(self._store, taxa[0], options, ("go", "substrates")).evidence
        edges = bigraph.matrix.tocoo()
        table = pd.DataFrame(
            {
                "gene": bigraph.genes["symbol"].array.take(edges.row),
                "evidence": bigraph.nodes["id"].array.take(edges.col),
                "name": bigraph.nodes["name"].array.take(edges.col),
            }
        )
        return table.assign(weight=edges.data) if terms == "close" else table

    def coexpression(
        self,
        *selectors: str,
        name: str,
        where: Where = None,
        neighbours: int = 10,
        replace: bool = False,
    ) -> Outcome:
        """Load each gene's strongest correlations across some contrasts, as a network."""
        from annograph.analysis.coexpression import coexpression
        from annograph.loader.loading import load_sources
        from annograph.loader.origins import from_knowledge

        contrasts = self._select(selectors, where)
        taxon = one_organism(contrasts)
        ids, values = self._store.read(lambda tx: _profiles(tx, taxon, contrasts))
        with progress("Correlating genes", 1) as advance:
            pairs = coexpression(values, neighbours, advance)
        if pairs.empty:
            raise InputError(
                f"no two genes correlate beyond chance in {len(contrasts)} contrasts. Select more."
            )
        start, end = (ids.take(pairs[side].tolist()).array for side in ("first", "second"))
        links = pd.DataFrame({"start": start, "end": end, "type": "INTERACTS_WITH"})
        links = links.assign(score=pairs["score"].to_numpy(), label="co-expression")
        genes = pd.DataFrame({"id": sorted({*start, *end})}).reindex(
            columns=GENE_COLUMNS, fill_value=""
        )
        incoming = from_knowledge(
            Knowledge("network", genes, links=links),
            name,
            LoadOptions(taxon=taxon),
            builtFrom=sorted({contrast.experiment for contrast in contrasts}),
        )
        return load_sources(self._store, [incoming], may_replace=replace)[0]


def _profiles(
    tx: Transaction, taxon: str, contrasts: list[StoredContrast]
) -> tuple["pd.Series[str]", Floats]:
    """The ids of the measured genes, and their values by contrast."""
    stored = read_genes(tx, taxon)
    genes = pd.DataFrame(
        [(g.id, g.symbol, stored.slots[g.id]) for g in stored.current if g.id in stored.slots],
        columns=["id", "symbol", "slot"],
    ).sort_values(["symbol", "id"])
    reader = RankingReader(genes)
    values = [own.ranking.values for batch in batches(contrasts) for own in reader.read(tx, batch)]
    return genes["id"], np.array(values)
