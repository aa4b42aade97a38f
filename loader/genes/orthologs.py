"""Matching the records of an ortholog source to genes, which they never change or create."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.genes import Gene
from annograph.core.knowledge import SEPARATOR
from annograph.core.monitor import parameter
from annograph.core.organisms import ORGANISMS, find_organism, organism_name
from annograph.core.text import count, listing, series
from annograph.loader.genes.index import NameIndex
from annograph.loader.genes.organism import identify_organism

_CERTAIN = ("id", "symbol")


class OrthologMatch(NamedTuple):
    genes: dict[str, str]
    """The gene id of each record that matches one."""
    records: pd.DataFrame
    taxa: dict[str, str]
    """The loaded taxon of each of the file's organisms that has one."""

    def gene_taxa(self) -> dict[str, str]:
        """Return the taxon of each matched gene, by its id."""
        labels = zip(self.records["id"].tolist(), self.records["organism"].tolist(), strict=True)
        return {self.genes[key]: self.taxa[label] for key, label in labels if key in self.genes}

    def describe(self, pairs: int) -> list[str]:
        """Say how many pairs are linked, and which of the file's organisms are not loaded."""
        matched = self.records["id"].isin(list(self.genes)).groupby(self.records["organism"])
        shares = [
            f"{found.sum():,} of {count(len(found), 'gene')} of {organism_name(self.taxa[label])}"
            for label, found in matched
            if label in self.taxa
        ]
        notes = [f"{count(pairs, 'pair')} of orthologs linked."]
        notes += [f"Matched {series(shares)}."] if shares else []
        absent = sorted({*self.records["organism"].unique()} - self.taxa.keys())
        if absent:
            notes.append(
                f"Not among the loaded organisms: {listing(map(organism_name, absent))}. Their "
                "orthologs are kept, and are linked once their genes are loaded."
            )
        if not all(map(_is_taxon, absent)):
            notes.append(
                f"If one is loaded already, head its column with its {parameter('taxon')}."
            )
        return notes


class OrthologMatcher:
    """Matches records to the genes of the loaded organisms, which it reads when first needed."""

    def __init__(self, taxa: Sequence[str], read_genes: Callable[[str], Sequence[Gene]]) -> None:
        self._taxa = taxa
        self._index = cache(lambda taxon: NameIndex(read_genes(taxon)))

    def match(
        self, records: pd.DataFrame, former: Mapping[str, str], changed: Collection[str] | None
    ) -> OrthologMatch:
        """Match a source's table of genes.

        If `changed` lists the taxa whose genes have changed, the others keep their `former` match.
        """
        by_label = {str(label): rows for label, rows in records.groupby("organism")}
        taxa = self._identify(by_label)
        genes = {}
        for label, taxon in taxa.items():
            rows = by_label[label]
            if changed is None or taxon in changed or label != taxon:
                genes.update(_match_genes(rows, self._index(taxon)))
            else:
                genes.update({key: former[key] for key in rows["id"].tolist() if key in former})
        return OrthologMatch(genes, records, taxa)

    def _identify(self, by_label: Mapping[str, pd.DataFrame]) -> dict[str, str]:
        """Find each organism by its name, or else by its genes. A taxon fits one of them only."""
        named = {label: taxon for label in by_label if (taxon := self._named_taxon(label))}
        taxa = _unshared({label: taxon for label, taxon in named.items() if taxon in self._taxa})
        free = [taxon for taxon in self._taxa if taxon not in taxa.values()]
        fitting = {}
        for label in by_label.keys() - named.keys():
            # Related species share their symbols, so only identifiers tell them apart.
            names = SEPARATOR.join(by_label[label]["xrefs"].tolist()).split(SEPARATOR)
            with suppress(InputError):
                if taxon := identify_organism([names], {t: self._index(t) for t in free}, label):
                    fitting[label] = taxon
        return taxa | _unshared(fitting)

    def _named_taxon(self, label: str) -> str | None:
        """Return the taxon that a label such as Homo_sapiens.GRCh38.pep names, or None."""
        if label in self._taxa or _is_taxon(label):
            return label
        names = {organism.species: organism.taxon for organism in ORGANISMS}
        names |= {taxon: taxon for taxon in self._taxa}
        words = _words(label)
        # One word is too little to look for within a label: a mouse lemur is no mouse.
        found = [
            name
            for name in names
            if _words(name) == words or (len(_words(name).split()) > 1 and _words(name) in words)
        ]
        return names[max(found, key=len)] if found else None


def _is_taxon(label: str) -> bool:
    return label.isdigit() or find_organism(label) is not None


def _words(name: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", name.casefold())) + " "


def _unshared(taxa: Mapping[str, str]) -> dict[str, str]:
    uses = Counter(taxa.values())
    return {label: taxon for label, taxon in taxa.items() if uses[taxon] == 1 or label == taxon}


def _match_genes(records: pd.DataFrame, index: NameIndex) -> dict[str, str]:
    """Match by identifier or symbol. An alias counts only for a gene that nothing else matches."""
    certain, by_alias = {}, {}
    columns = (records[column].tolist() for column in ("id", "xrefs", "symbol"))
    for key, xrefs, symbol in zip(*columns, strict=True):
        matches = [index.match(name) for name in (*xrefs.split(SEPARATOR), symbol) if name]
        found = [match for match in matches if match.gene >= 0]
        if genes := [index.genes[match.gene] for match in found if match.matched_by in _CERTAIN]:
            certain[key] = min(genes, key=lambda gene: gene.is_placeholder).id
        elif found:
            by_alias[key] = index.genes[found[-1].gene].id
    uses = Counter([*certain.values(), *by_alias.values()])
    return certain | {key: gene for key, gene in by_alias.items() if uses[gene] == 1}
