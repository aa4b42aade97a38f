"""Updating the graph from one set of sources to another.

The graph's knowledge depends only on which sources it has. Loading, replacing and removing each
compute what it should now be and write the difference, so their order affects no analysis.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping

import pandas as pd

from annograph.core.genes import Gene
from annograph.core.knowledge import KINDS
from annograph.core.monitor import Advance, ignore
from annograph.loader.genes.genomes import Genomes
from annograph.loader.genes.orthologs import OrthologMatcher
from annograph.loader.knowledge.gene_sync import update_genes
from annograph.loader.knowledge.ontology import LoadedOntologies, rows_by_id
from annograph.loader.knowledge.relationships import (
    as_relationships,
    genes_with_evidence,
    map_link_ends,
    ortholog_pairs,
    split_by_start,
)
from annograph.queries.cypher import Properties
from annograph.queries.genes import expect_links, read_genes
from annograph.queries.knowledge_writes import (
    delete_gene_links,
    delete_ontology_links,
    merge_nodes,
    write_links,
)
from annograph.queries.link_checksums import LinkChecksums
from annograph.queries.sources import (
    Source,
    read_gene_map,
    retire_source,
    taxa_of,
    write_gene_map,
    write_source,
)
from annograph.store.client.transaction import Transaction


def _owner(source: Source) -> str | None:
    """Return the source's name if its nodes are not shared with other sources."""
    return source.name if KINDS[source.kind].own_nodes else None


class SourceChange:
    """Takes the graph from the sources `before` to those `after`, in one write."""

    def __init__(
        self,
        tx: Transaction,
        before: Mapping[str, Source],
        after: Mapping[str, Source],
        genomes: Genomes,
        moved: Collection[str] = (),
    ) -> None:
        """`moved` names the sources whose genes have just been given another taxon."""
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
        self._relinked = {source.name for source in self.removed + self._new}
        self._moved = [source for source in self._kept if source.name in moved]
        self.checksums = LinkChecksums(tx)
        self.taxa = taxa_of(self.removed + self._new)
        """The organisms whose sources change."""
        self.renamed: dict[str, list[Gene]] = {}
        """By taxon, the old and the new records of the genes that are renamed, added or retired."""
        self.retired: dict[str, set[str]] = defaultdict(set)
        """The ids of the nodes that are retired, by kind."""
        self.orthologs: dict[str, list[str]] = {}
        """For each ortholog source that was matched anew, sentences on what it now links."""

    def apply(self, advance: Advance) -> None:
        if self._moved:
            orthologs = [source for source in self._kept if source.kind == "orthologs"]
            self.checksums.recompute([source.name for source in self._moved + orthologs])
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
        expect_links(self._tx, self._relinked, self._linked_genes)

    def _linked_genes(self, taxon: str) -> set[str]:
        genes: set[str] = set()
        for name, source in self._after.items():
            if name in self._relinked and source.taxon == taxon and KINDS[source.kind].nodes:
                known = name in self._gene_maps
                gene_map = self._gene_maps[name] if known else read_gene_map(source)
                genes |= genes_with_evidence(source, gene_map)
        return genes

    def _unlink(self, source: Source) -> None:
        self.checksums.forget([source.name])
        if source.kind == "ontology":
            delete_ontology_links(self._tx, source.name)
        elif source.kind != "names":
            delete_gene_links(self._tx, source.name, {*read_gene_map(source).values()})

    def _update_genes(self, taxon: str) -> None:
        genome = self._genomes.of(taxon, self._after.values())
        update = update_genes(self._tx, taxon, genome, self._before)
        self._gene_maps |= update.gene_maps
        self.retired["genes"] |= update.retired
        if update.renamed:
            self.renamed[taxon] = update.renamed

    def _update_orthologs(self) -> None:
        """Match the ortholog sources to the genes as they now are, and rewrite what differs."""
        changed = {*self.renamed, *taxa_of(self._moved)}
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
                self.checksums.taxa = match.gene_taxa()
                changes = pd.concat([old, new]).drop_duplicates(keep=False)
                self._relink(source, set(changes["start"].tolist()), old, new)
                self._gene_maps[source.name] = match.genes
                self.orthologs[source.name] = match.describe(len(new))

    def _relink(
        self, source: Source, genes: set[str], old: pd.DataFrame, new: pd.DataFrame
    ) -> None:
        """Replace the source's links from these genes."""
        self._relinked.add(source.name)
        if len(old):
            self.checksums.subtract(source.name, genes)
            delete_gene_links(self._tx, source.name, genes)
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
        if nodes == "terms" and any(source.kind == "ontology" for source in self._new):
            self.checksums.expect_terms(changed)
        merge_nodes(self._tx, nodes, changed, source)
        gone = sorted(old.keys() - new.keys())
        merge_nodes(self._tx, nodes, ({"id": node, "retired": True} for node in gone), source)
        self.retired[nodes].update(gone)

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
        if genes := {*old["start"][moved].unique(), *new["start"][moved].unique()}:
            self._relink(source, genes, old, new)

    def _link(self, source: Source, mapped: pd.DataFrame, advance: Advance) -> None:
        for part in split_by_start(mapped):
            written = 0
            for links in as_relationships(source, part):
                self.checksums.add(source, links)
                write_links(self._tx, links, advance)
                written += len(links.picks)
            advance(len(part) - written)

    def _record_sources(self) -> None:
        for source in self.removed:
            if source.name not in self._after:
                retire_source(self._tx, source.name)
                self.retired["sources"].add(source.name)
        for source in self._new:
            write_source(self._tx, source)
        for name, gene_map in self._gene_maps.items():
            source = self._after[name]
            if source in self._new or source in self._moved or gene_map != read_gene_map(source):
                write_gene_map(self._tx, source, gene_map)
