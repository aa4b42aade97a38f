"""Genes that share a paper, as gene sets: from NCBI's gene2pubmed, or a GAF's references."""

import re
from dataclasses import replace

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.core.text import count
from annograph.loader.knowledge.build import build_gene_sets
from annograph.loader.knowledge.formats import Format, gaf
from annograph.loader.knowledge.taxa import keep_one_organism
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import NCBI_HEADERS, RowReader


def recognise(file: InputFile) -> bool:
    return bool(re.match(r"(#Format: |#)?tax_id\sGeneID\sPubMed_ID", file.head))


def read(file: InputFile, options: LoadOptions) -> Knowledge:
    if gaf.recognise(file):
        rows, about = gaf.read_rows(file, options, {"references": 5})
        cited = rows[["gene", "references"]].drop_duplicates()
        cited["evidence"] = cited.pop("references").str.findall(r"\bPMID:\d+")
        papers = _papers(file.name, cited.explode("evidence").dropna().astype("str"))
        notes = (*about.notes, *papers.notes)
        return replace(about, kind="sets", nodes=papers.nodes, links=papers.links, notes=notes)
    columns = {"taxon": 0, "gene": 1, "evidence": 2}
    expected = "a taxon, a GeneID and a PubMed id"
    lines = RowReader(
        file, columns, dict.fromkeys(columns, r"\d+"), expected, comments=NCBI_HEADERS
    )
    rows, taxon, kept = keep_one_organism(file.name, lines, options)
    papers = _papers(file.name, rows.assign(evidence="PMID:" + rows["evidence"]))
    return replace(papers, taxon=taxon, notes=(*kept, *lines.notes, *papers.notes))


def _papers(name: str, rows: pd.DataFrame) -> Knowledge:
    papers, genes = (rows[column].factorize()[0] for column in ("evidence", "gene"))
    by_paper = pd.Series(genes).groupby(papers)
    shared = (by_paper.min() < by_paper.max()).to_numpy()
    if not shared.any():
        raise InputError(f"no PubMed reference in {name} has two genes, so it would link none.")
    alone = int((~shared).sum())
    notes = (f"Left out {count(alone, 'paper')} on a single gene.",) if alone else ()
    return replace(build_gene_sets(rows[shared[papers]]), notes=notes)


FORMAT = Format("literature", "gene sets, one for each paper", read, recognise, refused_by_add=True)
