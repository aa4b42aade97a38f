"""The addresses of public knowledge, for each organism that annograph knows by name."""

import re
from typing import NamedTuple

from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.organisms import Organism
from annograph.loader.fetch.transfer import read_text

_GO_DATE = "https://current.geneontology.org/metadata/date.txt"
_GO_RENAMING = "2026-06-19"
"""The first release in which annotation files have their new names."""
_STRING_VERSION = "https://string-db.org/api/json/version"
_UNIPROT_FIELDS = (
    "accession,gene_primary,gene_oln,protein_name,organism_id,xref_geneid,cc_catalytic_activity"
)


class Remote(NamedTuple):
    """One file at a provider."""

    name: str
    suffix: str
    format: str | None
    """None for gene sets and orthologs whose format is recognised, as that of a user's file is."""
    url: str
    licence: str
    release: str | None = None
    """The release, if the address is specific to one, so that its content never changes."""
    organism: Organism | None = None
    """Whose genes it names, if that may differ from the organism that was asked for."""
    implied: bool = False
    """Whether it comes only because another file needs it."""
    halves: tuple[Remote, ...] = ()
    """The up and the down file that a library of signatures is made from."""


class _ProviderNames(NamedTuple):
    """How the providers name an organism."""

    gaf: str
    old_gaf: str
    gene_info: str
    uniprot: str
    string: str
    reviewed: bool = True
    """Whether Swiss-Prot covers the organism's enzymes, or unreviewed entries are needed too."""
    in_reactome: bool = True


_PROVIDER_NAMES = {
    "human": _ProviderNames("HUMAN-uniprot", "goa_human", "Mammalia/Homo_sapiens", "9606", "9606"),
    "mouse": _ProviderNames("MOUSE-mod", "mgi", "Mammalia/Mus_musculus", "10090", "10090"),
    "rat": _ProviderNames(
        "RAT-mod", "rgd", "Mammalia/Rattus_norvegicus", "10116", "10116", reviewed=False
    ),
    "yeast": _ProviderNames("YEAST-mod", "sgd", "Fungi/Saccharomyces_cerevisiae", "559292", "4932"),
    "pombe": _ProviderNames("SCHPO-mod", "pombase", "Fungi/Ascomycota", "284812", "284812"),
    "fly": _ProviderNames(
        "DROME-mod", "fb", "Invertebrates/Drosophila_melanogaster", "7227", "7227", reviewed=False
    ),
    "worm": _ProviderNames(
        "CAEEL-mod", "wb", "Invertebrates/Caenorhabditis_elegans", "6239", "6239", reviewed=False
    ),
    "zebrafish": _ProviderNames(
        "DANRE-mod", "zfin", "Non-mammalian_vertebrates/Danio_rerio", "7955", "7955", reviewed=False
    ),
    "arabidopsis": _ProviderNames(
        "ARATH-mod", "tair", "Plants/Arabidopsis_thaliana", "3702", "3702", in_reactome=False
    ),
    "ecoli": _ProviderNames(
        "ECOLI-uniprot",  # ECOLI-mod has no b-numbers.
        "ecocyc",
        "Archaea_Bacteria/Escherichia_coli_str._K-12_substr._MG1655",
        "83333",
        "511145",
        in_reactome=False,
    ),
}


def go_files(organism: Organism, release: str | None) -> list[Remote]:
    """Return the ontology and the GAF of one dated GO release.

    The folder "current" is not used, since a renamed file's old address there serves old data.
    """
    date = release or read_text(_GO_DATE).strip()
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", date):
        problem = f"{parameter('release')} is {date!r}" if release else f"{_GO_DATE} gives no date"
        raise InputError(
            f"{problem}. Give the date of a GO release, such as {parameter(release='2026-08-05')}."
        )
    known_as, folder = _PROVIDER_NAMES[organism.name], f"https://release.geneontology.org/{date}"
    gaf = f"gaf/{known_as.gaf}" if date >= _GO_RENAMING else known_as.old_gaf
    ontology, annotations = f"{folder}/ontology/go-basic.obo", f"{folder}/annotations/{gaf}.gaf.gz"
    licence = "CC BY 4.0 (Gene Ontology Consortium)"
    return [
        Remote("go-basic", ".obo", "obo", ontology, licence, date),
        Remote(f"{organism.name}-go", ".gaf.gz", "gaf", annotations, licence, date),
    ]


def name_files(organism: Organism) -> list[Remote]:
    path = _PROVIDER_NAMES[organism.name].gene_info
    url = f"https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO/{path}.gene_info.gz"
    licence = "public domain (NCBI)"
    return [Remote(f"{organism.name}-names", ".gene_info.gz", "gene-info", url, licence)]


def substrate_files(organism: Organism) -> list[Remote]:
    known_as = _PROVIDER_NAMES[organism.name]
    query = f"organism_id:{known_as.uniprot}" + "+AND+reviewed:true" * known_as.reviewed
    url = (
        "https://rest.uniprot.org/uniprotkb/search"
        f"?query={query}&format=tsv&fields={_UNIPROT_FIELDS}"
    )
    return [Remote(f"{organism.name}-substrates", ".tsv.gz", "uniprot", url, "CC BY 4.0 (UniProt)")]


def string_files(organism: Organism) -> list[Remote]:
    """Return STRING's links, and the protein names that are needed to match them to genes."""
    version, taxon = _string_version(), _PROVIDER_NAMES[organism.name].string
    parts = [("string-names", "string-info", "protein.info"), ("string", "string", "protein.links")]
    return [
        Remote(
            f"{organism.name}-{name}",
            ".txt.gz",
            form,
            f"https://stringdb-downloads.org/download/{kind}.v{version}/{taxon}.{kind}.v{version}.txt.gz",
            "CC BY 4.0 (STRING)",
            version,
        )
        for name, form, kind in parts
    ]


def reactome_files(organism: Organism) -> list[Remote]:
    if not _PROVIDER_NAMES[organism.name].in_reactome:
        raise InputError(
            f"Reactome has no pathways of {organism.species}. Leave it out of "
            f"{parameter('sources')}."
        )
    url = "https://reactome.org/download/current/NCBI2Reactome_All_Levels.txt"
    return [Remote(f"{organism.name}-reactome", ".txt", "reactome", url, "CC0 (Reactome)")]


def _string_version() -> str:
    stated = re.search(r'"string_version"\s*:\s*"(\d+\.\d+)"', read_text(_STRING_VERSION))
    if not stated:
        raise InputError(f"{_STRING_VERSION} gives no version of STRING. Try again later.")
    return stated[1]
