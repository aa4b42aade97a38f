"""A gene's profile: everything that the graph holds on it, as one table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from annograph.api.gene_values import measurements
from annograph.api.lookup import find_gene
from annograph.core.results import evidence_title
from annograph.queries.cypher import Properties, cypher
from annograph.queries.experiments import (
    Selected,
    StoredContrast,
    read_all_contrasts,
    read_contrasts,
)
from annograph.queries.names import NamedGene
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction

_COLUMNS = {
    **dict.fromkeys(["gene_id", "symbol", "taxon", "kind", "experiment", "contrast"], "str"),
    "statistic": "str",
    **dict.fromkeys(["value", "effect", "padj"], "float64"),
    "direction": "str",
    **dict.fromkeys(["rank", "measured"], "Int64"),
    "modules": "object",
    **dict.fromkeys(["id", "name", "namespace"], "str"),
    "codes": "object",
    "source": "str",
    "module_evidence": "object",
}
_LISTS = ("modules", "module_evidence", "codes")


class _Facts(NamedTuple):
    gene: NamedGene
    slot: int
    rows: list[Properties]
    modules: list[Properties]


def profile(store: Store, name: str, taxon: str | None) -> pd.DataFrame:
    """Return a row for the gene, and one for each other name, piece of evidence and contrast.

    Each ortholog follows, with the contrasts that measured it.
    """
    genes, contrasts = store.read(
        lambda tx: (_read_facts(tx, find_gene(tx, name, taxon)), read_all_contrasts(tx))
    )
    tables = [table for facts in genes for table in _tables(store, facts, contrasts)]
    return pd.concat(tables, ignore_index=True)


def gene_values(store: Store, arguments: Mapping[str, Any]) -> pd.DataFrame:
    """Answer the library query `gene_values`, for which Neo4j would decode every vector."""

    def read(tx: Transaction) -> tuple[Properties, Sequence[StoredContrast]]:
        gene, experiment = _read_slot(tx, arguments["gene"]), arguments["experiment"]
        if experiment is None:
            return gene, read_all_contrasts(tx)
        return gene, read_contrasts(tx, [Selected([experiment])])

    (gene, contrasts), taxon = store.read(read), arguments["taxon"]
    table = measurements(store, [c for c in contrasts if c.taxon == taxon], gene["slot"])
    table = table.sort_values(["value", "experiment", "contrast"], ascending=[False, True, True])
    table = table[["experiment", "contrast", "value", "statistic"]].reset_index(drop=True)
    return table.assign(symbol=gene["symbol"], taxon=taxon)


def _read_slot(tx: Transaction, gene: str) -> Properties:
    return tx.row(cypher("reads/gene_slot"), gene=gene)


def _read_facts(tx: Transaction, gene: NamedGene) -> list[_Facts]:
    def facts(own: NamedGene, rows: list[Properties]) -> _Facts:
        query = cypher("library/gene_modules")
        modules = tx.rows(query, gene=own.id, taxon=own.taxon, experiment=None)
        return _Facts(own, _read_slot(tx, own.id)["slot"], rows, modules)

    names = tx.row(cypher("reads/gene_names"), gene=gene.id)
    rows = [
        {"kind": "gene", "id": gene.id, "name": names["name"]},
        *({"kind": "xref", "id": xref} for xref in names["xrefs"] if xref != gene.id),
        *({"kind": "alias", "name": alias} for alias in names["aliases"]),
        *tx.rows(cypher("library/gene_evidence"), gene=gene.id, taxon=gene.taxon),
    ]
    genes = [facts(gene, rows)]
    for found in tx.rows(cypher("library/gene_orthologs"), gene=gene.id, taxon=gene.taxon):
        other = NamedGene(found["id"], found["symbol"], found["taxon"])
        ortholog = {"kind": "ortholog", "id": other.id, "name": other.symbol}
        genes.append(facts(other, [ortholog | {"source": source} for source in found["sources"]]))
    return genes


def _tables(store: Store, facts: _Facts, contrasts: Sequence[StoredContrast]) -> list[pd.DataFrame]:
    """Tabulate one gene's facts, and its measurements."""
    gene, containing = facts.gene, defaultdict(list)
    for module in facts.modules:
        containing[module["experiment"], module["contrast"]].append(module)
    measured = measurements(store, [c for c in contrasts if c.taxon == gene.taxon], facts.slot)
    keys = zip(measured["experiment"].tolist(), measured["contrast"].tolist(), strict=True)
    modules = [containing.get(key, ()) for key in keys]
    lists: dict[str, list[list[str]]] = {
        "modules": [[module["label"] for module in own] for own in modules],
        "module_evidence": [
            [evidence_title(m["evidence"], m["classic"]) for m in own] for own in modules
        ],
        "codes": [[] for _ in modules],
    }
    measured = measured.join(pd.DataFrame(lists, dtype=object)).assign(kind="contrast")
    known = pd.DataFrame([row | {key: row.get(key) or [] for key in _LISTS} for row in facts.rows])
    names = {"gene_id": gene.id, "symbol": gene.symbol, "taxon": gene.taxon}
    return [
        table.assign(**names).reindex(columns=list(_COLUMNS)).astype(_COLUMNS)
        for table in (known, measured)
    ]
