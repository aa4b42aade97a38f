"""A GEO platform's table, in SOFT or alone: the gene or genes that each probe measures."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from annograph.core.errors import InputError
from annograph.core.genes import Gene
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.core.text import listing
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.gene_table import gene_table
from annograph.loader.knowledge.taxa import single_taxon
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import check_row_limit, column_positions, truncated_error

_COLUMNS = {
    "entrez": ("entrezgeneid", "entrezgene", "entrezid", "geneid", "locuslinkid", "gene"),
    "symbol": ("genesymbol", "symbol", "ilmngene"),
    "locus": ("orf", "platformorf", "agi", "locustag"),
    "title": ("genetitle", "genename", "definition"),
    "assignment": ("geneassignment",),
}
_MAMMALS = {"9606", "10090", "10116"}


def recognise(file: InputFile) -> bool:
    return bool(re.search(r"(?m)^\^(PLATFORM|Annotation)\b|\A#ID = ", file.head))


def read(file: InputFile, options: LoadOptions) -> Knowledge:
    taxon = single_taxon(
        file.name, _stated(file, "(?:Annotation_platform|Platform)_organism"), options
    )
    probes = {probe: genes for probe, cells in _probes(file) if (genes := _genes(probe, cells))}
    if not probes:
        raise InputError(
            f"{file.name} gives no probe an Entrez id, a gene symbol or an ORF. "
            "Load the platform's .annot file, or a table of genes and aliases."
        )
    if numbered := [probe for probe in probes if _like_entrez(probe, taxon)]:
        raise InputError(
            f"the probes of {file.name} are plain numbers ({listing(numbered, 3)}), which would "
            "be mistaken for Entrez ids. Put gene symbols in the experiment's table instead."
        )
    shared = sum(len(genes) > 1 for genes in probes.values())
    note = f"{len(probes):,} probes name a gene; {shared:,} name several, and will stay unmapped."
    table = gene_table(gene for genes in probes.values() for gene in genes)
    return Knowledge("names", table, taxon=taxon, release=_release(file), notes=(note,))


def _probes(file: InputFile) -> Iterator[tuple[str, dict[str, str]]]:
    rows = _table(file)
    positions = column_positions(next(rows, []), _COLUMNS)
    for count, row in enumerate(rows):
        check_row_limit(file.name, count)
        cells = {k: "" if at is None or at >= len(row) else row[at] for k, at in positions.items()}
        yield row[0].strip(), cells


def _table(file: InputFile) -> Iterator[list[str]]:
    """Yield the platform's header and rows. The samples' tables of a family file are not read."""
    begun, width, cells = False, 0, [""]
    for line in (line for block in file.blocks() for line in block.split("\n")):
        if line.lower().startswith("!platform_table_end"):
            return
        begun |= line.lower().startswith("!platform_table_begin")
        cells = line.split("\t")
        if cells[0].strip() and not line.startswith(("^", "!", "#")):
            width = width or len(cells)
            yield cells
    if begun or not width or (cells != [""] and len(cells) < width):
        raise truncated_error(file)


def _genes(probe: str, cells: dict[str, str]) -> list[Gene]:
    entrez, symbols, loci, titles = (
        _items(cells[k]) for k in ("entrez", "symbol", "locus", "title")
    )
    # Affymetrix writes "transcript // symbol // title // band // Entrez id" for each transcript.
    assigned = [item.split(" // ") for item in _items(cells["assignment"])]
    if assigned := [parts for parts in assigned if len(parts) > 4 and parts[4].isdigit()]:
        return list({p[4]: Gene(p[4], p[1], p[2], (probe,)) for p in assigned}.values())
    keys = [key for key in entrez if key.isdigit()] or loci or symbols
    if len(keys) == 1 and len(symbols) <= 1:
        return [Gene(keys[0], "".join(symbols), titles[0] if titles else "", (probe,))]
    # The lists of ids and of symbols are sorted separately, so they cannot be paired.
    keys = keys if len(keys) >= len(symbols) else symbols
    return [Gene(key, key if keys is symbols else "", "", (probe,)) for key in keys]


def _items(cell: str) -> list[str]:
    items = dict.fromkeys(item.strip(' "') for item in cell.split("///"))
    return [item for item in items if item.strip("-") and item != "NA"]


def _like_entrez(probe: str, taxon: str | None) -> bool:
    """Return whether a probe's id could be mistaken for an Entrez id.

    Affymetrix numbers its probe sets in the millions, where these mammals have no Entrez ids.
    """
    return probe.isdigit() and not (taxon in _MAMMALS and len(probe) in (7, 8))


def _stated(file: InputFile, field: str) -> str | None:
    values = {value.strip() for value in re.findall(rf"(?m)^!{field} = (.+)", file.head)}
    return values.pop() if len(values) == 1 else None


def _release(file: InputFile) -> str | None:
    stated = _stated(file, "(?:Annotation_date|Platform_last_update_date)") or ""
    for layout in ("%b %d %Y", "%m/%d/%Y %H:%M:%S"):
        with suppress(ValueError):
            return datetime.strptime(stated, layout).date().isoformat()
    return stated or None


FORMAT = Format("geo-platform", "gene names (a GEO platform)", read, recognise, refused_by_add=True)
