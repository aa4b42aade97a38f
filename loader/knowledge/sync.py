"""Updating the graph from one set of sources to another.

The graph's knowledge depends only on which sources it has. Loading, replacing and removing each
compute what it should now be and write the difference, so their order affects no analysis.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping

import pandas as pd

from annograph.core.genes import Gene
from annograph.core.knowledge import KINDS
from annograph.core.monitor import Advance, ignore
from annograph.loader.genes.genomes import Genomes
from annograph.loader.genes.node_ids import keep_ids
from annograph.loader.genes.orthologs import OrthologMatcher
from annograph.loader.knowledge.ontology import LoadedOntologies, rows_by_id
from annograph.loader.knowledge.relationships import (
    join_links,
    link_properties,
    map_link_ends,
    ortholog_pairs,
)
from annograph.queries.cypher import Properties, create_links, merge_nodes
from annograph.queries.genes import all_gene_ids, read_genes
from annograph.queries.sources import (
    Source,
    delete_gene_links,
    delete_ontology_links,
    read_gene_map,
    retire_source,
    taxa_of,
    write_gene_map,
    write_source,
)
from annograph.store.client.transaction import Transaction


def names_checksum(gene: Gene) -> int:
    """Return a checksum of a gene's symbol, name, cross-references and aliases."""
    return zlib.crc32(repr(gene[1:]).encode())


def _owner(source: Source) -> str | None:
    """Return the source's name if its nodes are not shared with other sources."""
    return source.name if KINDS[source.kind].own_nodes else None


class SourceChange:
    """Takes the graph from the sources `before` to those `after`, within one transaction."""

    def __init__(
        self,
        tx: Transaction,
        before: Mapping[str, Source],
        after: Mapping[str, Source],
        genomes: Genomes,
    ) -> None:
        self._tx, self._before, self._after, self._genomes = tx, before, after, genomes
        # A source that only moves to another organism still reads the same tables.
        kept = {n for n, s in after.items() if n in before and s.table is before[n].table}
        self.removed = [source for name, source in before.items() if name not in kept]
        """The sources that are removed or replaced, as they were."""
        self._new = [source for name, source in after.items() if name not in kept]
        self._kept = [after[name] for name in sorted(kept)]
        self._kinds = {source.kind for source in self.removed + self._new}
        self.ontology = LoadedOntologies(after.values())
        self._old_ontology = (
            LoadedOntologies(before.values()) if "ontology" in self._kinds else self.ontology
        )
        self._gene_maps: dict[str, dict[str, str]] = {}
        self._elements: dict[tuple[str, str | None], dict[str, str]] = defaultdict(dict)
        self.taxa = taxa_of(self.removed + self._new)
        """The organisms whose sources change."""
        self.renamed: dict[str, list[Gene]] = {}
        """By taxon, the old and the new records of the genes that are renamed, added or retired."""
        self.relinked = {source.name for source in self.removed + self._new}
        """The sources whose relationships are written or deleted."""
        self.retired = False
        """Whether any node has been retired."""
        self.orthologs: dict[str, list[str]] = {}
        """For each ortholog source that was matched anew, sentences on what it now links."""

    def apply(self, advance: Advance) -> None:
        for source in self.removed:
            self._unlink(source)
        for taxon in self.taxa:
            self._update_genes(taxon)
        self._update_evidence_nodes()
        for source in self._kept:
            self._move_links(source)
        for source in self._new:
            if KINDS[source.kind].nodes:
                gene_map = self._gene_maps.get(source.name, {})
                links = map_link_ends(source, gene_map, self._successors(source))
                self._link(source, links, advance)
        self._update_orthologs()
        self._record_sources()

    def _unlink(self, source: Source) -> None:
        if source.kind == "ontology":
            delete_ontology_links(self._tx, source.name)
        elif source.kind != "names":
            delete_gene_links(self._tx, source.name, {*read_gene_map(source).values()})

    def _update_genes(self, taxon: str) -> None:
        genes, gene_map, regulators = self._genomes.of(taxon, self._after.values())
        present = read_genes(self._tx, taxon)
        former = (
            (gene_map[name][record], node)
            for name in gene_map.keys() & self._before.keys()
            if KINDS[self._before[name].kind].one_organism
            for record, node in read_gene_map(self._before[name]).items()
            if record in gene_map[name]
        )
        ids = keep_ids(
            genes,
            former,
            own={gene.id: gene.symbol for gene in present.current} | present.retired,
            measured=present.slots,
            taken=all_gene_ids(self._tx),
            taxon=taxon,
        )
        rows, renamed = [], []
        for node, gene in zip(ids, genes, strict=True):
            # Names edited in Cypher stay until the sources change that gene's names.
            checksum = names_checksum(gene)
            if node in present.retired or present.checksums.get(node) != checksum:
                names = gene._asdict() | {"id": node, "name": gene.name or None}
                names["otherSymbols"] = names.pop("other_symbols") or None
                rows.append({**names, "taxon": taxon, "checksum": checksum, "retired": None})
                renamed.append(gene._replace(id=node))
        self._merge("genes", rows)
        gone = present.checksums.keys() - present.retired.keys() - set(ids)
        self._retire("genes", gone)
        if changed := gone | {gene.id for gene in renamed}:
            self.renamed[taxon] = [g for g in present.current if g.id in changed] + renamed
        for name, records in gene_map.items():
            matched = records | regulators.get(name, {})
            self._gene_maps[name] = {record: ids[gene] for record, gene in matched.items()}

    def _update_orthologs(self) -> None:
        """Match the ortholog sources to the genes as they now are, and rewrite what differs."""
        changed = {*self.renamed, *taxa_of(s for s in self._kept if s.name in self.relinked)}
        matcher = OrthologMatcher(
            taxa_of(self._after.values()), lambda taxon: read_genes(self._tx, taxon).current
        )
        for source in self._new + (self._kept if changed else []):
            if source.kind != "orthologs":
                continue
            is_new = source in self._new
            former = {} if is_new else read_gene_map(source)
            match = matcher.match(source.table("genes"), former, None if is_new else changed)
            if is_new or match.genes != former:
                old, new = ortholog_pairs(source, former), ortholog_pairs(source, match.genes)
                self._replace_pairs(source, old, new)
                self._gene_maps[source.name] = match.genes
                self.orthologs[source.name] = match.describe(len(new))

    def _replace_pairs(self, source: Source, old: pd.DataFrame, new: pd.DataFrame) -> None:
        genes = set(pd.concat([old, new]).drop_duplicates(keep=False)["start"].tolist())
        self.relinked.add(source.name)
        delete_gene_links(self._tx, source.name, genes & set(old["start"].tolist()))
        self._link(source, new[new["start"].isin(genes)], ignore)

    def _update_evidence_nodes(self) -> None:
        before, after = self._before.values(), self._after.values()
        if self._kinds & {"ontology", "annotations"}:
            self._update("terms", self._old_ontology.terms(before), self.ontology.terms(after))
        # A kind's nodes are shared by all its sources, or else each source has its own.
        for kind, owner in sorted({(s.kind, _owner(s) or "") for s in self.removed + self._new}):
            if (nodes := KINDS[kind].nodes) and nodes not in ("terms", "genes"):
                old, new = (
                    rows_by_id(s for s in side if (s.kind, _owner(s) or "") == (kind, owner))
                    for side in (before, after)
                )
                self._update(nodes, old, new, owner or None)

    def _update(
        self,
        nodes: str,
        old: dict[str, Properties],
        new: dict[str, Properties],
        source: str | None = None,
    ) -> None:
        changed = [{**row, "retired": None} for node, row in new.items() if old.get(node) != row]
        self._merge(nodes, changed, source)
        self._retire(nodes, old.keys() - new.keys(), source)

    def _retire(self, nodes: str, ids: Iterable[str], source: str | None = None) -> None:
        rows = [{"id": node, "retired": True} for node in sorted(ids)]
        self._merge(nodes, rows, source)
        self.retired |= bool(rows)

    def _merge(self, nodes: str, rows: list[Properties], source: str | None = None) -> None:
        elements = merge_nodes(self._tx, nodes, rows, source)
        self._elements[nodes, source].update(
            zip((row["id"] for row in rows), elements, strict=True)
        )

    def _successors(
        self, source: Source, ontology: LoadedOntologies | None = None
    ) -> dict[str, str]:
        return (ontology or self.ontology).successors if source.kind == "annotations" else {}

    def _move_links(self, source: Source) -> None:
        """Rewrite an unchanged source's links where their genes or terms now map differently."""
        terms_move = source.kind == "annotations" and "ontology" in self._kinds
        if not KINDS[source.kind].nodes or not (terms_move or source.name in self._gene_maps):
            return
        old_gene_map = read_gene_map(source)
        gene_map = self._gene_maps.get(source.name, old_gene_map)
        if gene_map == old_gene_map and not terms_move:
            return
        old = map_link_ends(source, old_gene_map, self._successors(source, self._old_ontology))
        new = map_link_ends(source, gene_map, self._successors(source))
        moved = (old["start"] != new["start"]) | (old["end"] != new["end"])
        genes = {*old["start"][moved].tolist(), *new["start"][moved].tolist()}
        self.relinked.add(source.name)
        delete_gene_links(self._tx, source.name, genes)
        self._link(source, new[new["start"].isin(genes)], ignore)

    def _link(self, source: Source, mapped: pd.DataFrame, advance: Advance) -> None:
        if mapped.empty:
            return
        sides = {
            "start": ("terms" if source.kind == "ontology" else "genes", None),
            "end": (KINDS[source.kind].nodes or "genes", _owner(source)),
        }
        joined = join_links(mapped)
        for link_type, links in joined.groupby("type"):
            ends = []
            for side, (nodes, owner) in sides.items():
                positions, ids = pd.factorize(links[side])
                known = self._elements[nodes, owner]
                self._merge(nodes, [{"id": n} for n in ids.tolist() if n not in known], owner)
                ends.append(([known[node] for node in ids.tolist()], positions))
            properties = link_properties(links, source.name)
            create_links(self._tx, str(link_type), ends[0], ends[1], properties, advance)
        advance(len(mapped) - len(joined))

    def _record_sources(self) -> None:
        for source in self.removed:
            if source.name not in self._after:
                retire_source(self._tx, source.name)
                self.retired = True
        for source in self._new:
            write_source(self._tx, source)
        for name, gene_map in self._gene_maps.items():
            write_gene_map(self._tx, self._after[name], gene_map)
