"""Looking up the genes, terms and contrasts that a user names."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import command, inform, parameter
from annograph.core.organisms import canonical_taxon, organism_name
from annograph.core.text import listing
from annograph.loader.experiments.organism_genes import OrganismGenes
from annograph.loader.genes.index import NameIndex
from annograph.queries import names
from annograph.queries.experiments import read_experiment_names
from annograph.queries.names import NamedGene
from annograph.store.client.transaction import Transaction

_MATCH_PRIORITY = ["id", "symbol", "alias", "case", "repair"]


def resolve(tx: Transaction, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Replace the genes and terms in a library query's arguments by ids. Refuse unknown ones."""
    found = dict(arguments)
    given = {key for key, value in found.items() if value is not None}
    genes = sorted(given & {"gene", "other_gene"})
    for key in genes:
        gene = find_gene(tx, found[key], found.get("taxon"))
        found |= {key: gene.id, "taxon": gene.taxon}
    if not genes and found.get("taxon"):
        found["taxon"] = find_taxa(tx, found["taxon"])[0]
    for key in given & {"term", "other_term"}:
        if not names.term_exists(tx, found[key]):
            found[key] = _find_term(found[key], names.read_term_names(tx))
    if "evidence" in given:
        found["evidence"] = _match_ignoring_case(
            "substrate or set", found["evidence"], names.read_set_names(tx)
        )
    if "regulator" in given:
        found["regulator"] = _find_regulator(tx, found["regulator"].strip())
    if "experiment" in given:
        _check_contrast(tx, found["experiment"], found.get("contrast"))
    return found


def find_taxa(tx: Transaction, taxon: str | int | None) -> list[str]:
    """Return the organism that the user names, or else all loaded organisms."""
    taxa = names.read_taxa(tx)
    if not taxa:
        raise InputError(f"the graph has no genes yet. Load some: {command('fetch', 'ORGANISM')}.")
    if taxon and canonical_taxon(taxon) not in taxa:
        raise unknown_name("organism", str(taxon), taxa)
    return [canonical_taxon(taxon)] if taxon else taxa


def find_gene(tx: Transaction, name: str, taxon: str | int | None) -> NamedGene:
    """Find a gene by its id, symbol, cross-reference or alias. Refuse an ambiguous name."""
    name, wanted = name.strip(), canonical_taxon(taxon) if taxon else None
    exact = [gene for gene in names.genes_named(tx, name) if wanted in (None, gene.taxon)]
    if genes := [gene for gene in exact if not gene.retired]:
        # An id outranks a symbol only within one organism: it may be another's symbol too.
        by_id = {gene.taxon for gene in genes if gene.id == name}
        return _only(name, [gene for gene in genes if gene.id == name or gene.taxon not in by_id])
    indexes = {taxon: OrganismGenes(tx, taxon).index for taxon in find_taxa(tx, taxon)}
    if not (genes := _best_matches(name, indexes) or exact):
        symbols = [gene.symbol for index in indexes.values() for gene in index.genes]
        raise unknown_name(f"gene of {organism_name(wanted)}" if wanted else "gene", name, symbols)
    gene = _only(name, genes)
    if gene.symbol != name:
        inform(f"{name} is {gene.symbol} ({gene.id}).")
    return gene


def _best_matches(name: str, indexes: Mapping[str, NameIndex]) -> list[NamedGene]:
    matches = {taxon: index.match(name) for taxon, index in indexes.items()}
    ways = {match.matched_by for match in matches.values()} - {""}
    best = min(ways, key=_MATCH_PRIORITY.index, default="")
    # An ambiguous match does not say how it was made, so only an identifier outweighs it.
    return [
        NamedGene(*indexes[taxon].genes[gene][:2], taxon)
        for taxon, match in matches.items()
        if match.matched_by == best or (match.failure and best != "id")
        for gene in match.candidates
    ]


def _only(name: str, genes: list[NamedGene]) -> NamedGene:
    if len(genes) == 1:
        return genes[0]
    taxa = sorted({gene.taxon for gene in genes})
    if len(taxa) > 1:
        choices = " and of ".join(f"{organism_name(taxon)} ({taxon})" for taxon in taxa)
        raise InputError(f"{name} is a gene of {choices}. Choose one with {parameter('taxon')}.")
    choices = listing(sorted(f"{gene.symbol} ({gene.id})" for gene in genes))
    raise InputError(f"{name} can mean {choices}. Give one of these ids.")


def _find_regulator(tx: Transaction, name: str) -> str:
    """Return the name of a regulon as it is, and any other name as the id of its gene."""
    sets = {known.casefold() for known in names.read_set_names(tx)}
    return name if name.casefold() in sets else find_gene(tx, name, None).id


def _find_term(name: str, terms: Mapping[str, str]) -> str:
    # Addresses and file names write GO_0006099.
    name = re.sub(r"^([A-Za-z]+)_(\d+)$", r"\1:\2", name.strip())
    term = terms[_match_ignoring_case("term", name, terms)]
    if term != name:
        inform(f"{name} is {term}.")
    return term


def _match_ignoring_case(kind: str, name: str, known: Iterable[str]) -> str:
    spellings = {spelling.casefold(): spelling for spelling in known}
    if (folded := name.strip().casefold()) not in spellings:
        raise unknown_name(kind, name, spellings.values())
    return spellings[folded]


def _check_contrast(tx: Transaction, experiment: str, contrast: str | None) -> None:
    contrasts = names.read_contrast_names(tx, experiment)
    if contrasts is None:
        raise unknown_name("experiment", experiment, read_experiment_names(tx))
    if contrast is not None and contrast not in contrasts:
        raise unknown_name(f"contrast of {experiment}", contrast, contrasts)
