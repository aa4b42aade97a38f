"""The public files, loaded into a store and exported as the analyses take them."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from annograph.api.frames import to_evidence
from annograph.api.graph import Graph
from annograph.core.evidence import Evidence
from annograph.core.options import AddOptions
from annograph.core.ranking import Ranking
from annograph.loader.experiments.read import read_experiment
from annograph.store.server.private import Server

type Rows = Iterator[dict[str, Any]]
"""A table of the benchmark."""

SOURCES = {
    "go": ("ontology/go-basic_2022-05-16.obo.gz", None),
    "goa": ("human/goa_human_2019-01.gaf.gz", "human"),
    "names": ("human/Homo_sapiens.gene_info.gz", "human"),
    "reactome": ("human/ReactomePathways.gmt.gz", "human"),
    "wikipathways": ("human/wikipathways-20201010-gmt-Homo_sapiens.gmt.gz", "human"),
    "intact": ("human/IntAct.sif.gz", "human"),
    "sgd": ("yeast/sgd_2022-05-17.gaf.gz", "yeast"),
    "model": ("yeast/yeast-GEM_9.0.0.xml.gz", "yeast"),
    "string": ("yeast/4932.protein.physical.links.v12.0.txt.gz", "yeast"),
    # An organism of its own keeps the identifiers of 2004 from being merged under today's names.
    "network": ("yeast/giga2004/YeastNetwork.txt.gz", "yeast2004"),
}
RELEASES = {
    2019: {
        "go": ("ontology/go_2019-01.obo.gz", None),
        "goa": SOURCES["goa"],
        "names": SOURCES["names"],
    },
    2026: {
        "go": ("ontology/go-basic_2026-01-23.obo.gz", None),
        "goa": ("human/gene2go_human_2026-03.gz", "human"),
        "names": ("human/Homo_sapiens_2026-03.gene_info.gz", "human"),
    },
}
"""A store holds one GO, so each of these has a store of its own."""
TWO_SPECIES = RELEASES[2019] | {
    "mouse-goa": ("mouse/goa_mouse_2019-01.gaf.gz", "mouse"),
    "mouse-names": ("mouse/Mus_musculus.gene_info.gz", "mouse"),
    "orthologs": ("orthologs/HOM_MouseHumanSequence.rpt.gz", None),
}


@dataclass(frozen=True)
class Study:
    name: str
    disease: str
    target: str | None
    genes: pd.Index
    ranking: Ranking
    """Moderated t of cases against controls, for each of `genes`."""

    def on(self, evidence: Evidence) -> Ranking:
        return self.ranking.take(self.genes.get_indexer(evidence.genes["id"]))


class Inputs(ExitStack):
    def __init__(self, home: Path, data: Path, sources: dict[str, Any] = SOURCES) -> None:
        super().__init__()
        self.callback(Server(home).stop)
        self.graph, self.data = self.enter_context(Graph(home)), data
        self._home, self._studies = home, data / "benchmarks/geo2kegg"
        self._others: dict[str, Inputs] = {}
        for name, (path, taxon) in sources.items():
            strong = 700 if name == "string" else None
            self.graph.load(data / path, name=f"{name}-source", taxon=taxon, min_score=strong)

    def release(self, year: int) -> Inputs:
        """Human GO of 2019 or 2026."""
        return self._other_store(str(year), RELEASES[year])

    def two_species(self) -> Inputs:
        """Human and mouse GO of 2019, with MGI's orthologs."""
        return self._other_store("two-species", TWO_SPECIES)

    def _other_store(self, name: str, sources: dict[str, Any]) -> Inputs:
        if name not in self._others:
            self._others[name] = self.enter_context(Inputs(self._home / name, self.data, sources))
        return self._others[name]

    def links(self, taxon: str, *names: str, **form: Any) -> pd.DataFrame:
        """A source of `SOURCES`, or `go` or `substrates`, as `gene` and `evidence`."""
        chosen = [f"{name}-source" if name in SOURCES.keys() - {"go"} else name for name in names]
        return self.graph.evidence(chosen, taxon=taxon, **form)

    def evidence(self, taxon: str, *names: str, **form: Any) -> Evidence:
        return to_evidence(self.links(taxon, *names, **form), weighted=True)

    @cached_property
    def _symbols(self) -> pd.Series:
        """Of the studies' Entrez ids, one for each gene."""
        self.graph.add(self._studies / "limma_t.tsv.gz", name="studies", taxon="human")
        mapped = self.graph.mapping("studies").query("status == 'mapped'")
        return mapped.drop_duplicates("symbol").set_index("input_id")["symbol"]

    @cached_property
    def kegg(self) -> pd.Series:
        """The symbols in each pathway."""
        members = pd.read_table(self._studies / "kegg_2011_members.tsv.gz", dtype=str)
        return members["entrez"].map(self._symbols).dropna().groupby(members["pathway"]).apply(set)

    @cached_property
    def studies(self) -> list[Study]:
        sheets = pd.read_table(self._studies / "samples.tsv", dtype=str).groupby("study")
        studies = []
        for row in pd.read_table(self._studies / "studies.tsv").itertuples():
            sheet = sheets.get_group(row.study).drop(columns="study").dropna(axis="columns")
            block = "block" if "block" in sheet else None
            options = AddOptions(group="group", control="control", block=block, scale="log")
            path = self._studies / f"expr/{row.study}.tsv.gz"
            experiment = read_experiment(path, options, samples=sheet)
            symbols = experiment.identifiers.iloc[:, 0].map(self._symbols)
            ranking = experiment.contrasts[0].ranking.take(np.flatnonzero(symbols.notna()))
            target = row.target_kegg if pd.notna(row.target_kegg) else None
            genes = pd.Index(symbols.dropna())
            studies.append(Study(row.study, row.disease_code, target, genes, ranking))
        return studies
