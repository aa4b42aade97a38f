"""A network made from stored contrasts."""

import numpy as np
import pandas as pd

from annograph.api.across import one_organism
from annograph.api.base import Connected, Where
from annograph.core.arrays import Floats
from annograph.core.batches import batches
from annograph.core.errors import InputError
from annograph.core.knowledge import GENE_COLUMNS, Knowledge
from annograph.core.options import LoadOptions
from annograph.core.progress import progress
from annograph.core.results import Outcome
from annograph.loader.genes.index import NameIndex
from annograph.queries.experiments import StoredContrast
from annograph.queries.genes import read_genes
from annograph.queries.rankings import RankingReader
from annograph.store.client.transaction import Transaction


class Coexpression(Connected):
    def coexpression(
        self,
        *selectors: str,
        name: str,
        where: Where = None,
        neighbours: int = 10,
        replace: bool = False,
    ) -> Outcome:
        """Load each gene's strongest correlations across some contrasts, as a network."""
        from annograph.analysis.across.coexpression import coexpression
        from annograph.loader.knowledge.incoming import from_knowledge
        from annograph.loader.knowledge.load import load_sources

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
    """A name of each measured gene that means it alone, and the genes' values by contrast."""
    stored = read_genes(tx, taxon)
    index = NameIndex(stored.current)
    names = {
        gene.id: name
        for number, gene in enumerate(stored.current)
        if gene.id in stored.slots
        for name in (gene.symbol, *gene.xrefs)
        if index.match(name).gene == number
    }
    genes = pd.DataFrame(
        [(g.id, g.symbol, stored.slots[g.id]) for g in stored.current if g.id in names],
        columns=["id", "symbol", "slot"],
    ).sort_values(["symbol", "id"])
    reader = RankingReader(genes)
    values = [own.ranking.values for batch in batches(contrasts) for own in reader.read(tx, batch)]
    return genes["id"].map(names), np.array(values)
