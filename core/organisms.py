"""The organisms that annograph knows by name, and one taxon for each."""

from typing import NamedTuple


class Organism(NamedTuple):
    name: str
    species: str
    taxon: str
    strains: tuple[str, ...] = ()
    """Other taxa under which public sources file the same genes."""


ORGANISMS = (
    Organism("human", "Homo sapiens", "9606"),
    Organism("mouse", "Mus musculus", "10090"),
    Organism("rat", "Rattus norvegicus", "10116"),
    Organism("yeast", "Saccharomyces cerevisiae", "559292", ("4932",)),
    Organism("pombe", "Schizosaccharomyces pombe", "4896", ("284812",)),
    Organism("fly", "Drosophila melanogaster", "7227"),
    Organism("worm", "Caenorhabditis elegans", "6239"),
    Organism("zebrafish", "Danio rerio", "7955"),
    Organism("arabidopsis", "Arabidopsis thaliana", "3702"),
    Organism("ecoli", "Escherichia coli", "83333", ("511145",)),
)

_BY_SPELLING = {
    spelling.casefold(): organism
    for organism in ORGANISMS
    for spelling in (
        *organism[:3],
        *organism.strains,
        f"{organism.species[0]}. {organism.species.split()[1]}",
    )
}


def find_organism(given: str | int) -> Organism | None:
    """Look up a known organism by its name, species or NCBI taxon."""
    return _BY_SPELLING.get(str(given).strip().casefold().removeprefix("taxon:"))


def canonical_taxon(given: str | int) -> str:
    """Return the taxon that genes are stored under. An unknown id or name stands for itself."""
    organism = find_organism(given)
    return organism.taxon if organism else str(given).strip().removeprefix("taxon:")


def organism_name(taxon: str) -> str:
    """Return the name of a taxon for a message."""
    organism = find_organism(taxon)
    return organism.species if organism else f"taxon {taxon}" if taxon.isdigit() else taxon
