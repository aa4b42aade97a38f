"""What the sections share: the data, the stores, the yardstick B and the printed tables."""

import shutil
from functools import cached_property

import pandas as pd

import annograph as ag
from annograph.store.server.private import Server
from benchmarks.speed import measure

HUMAN = ("ontology/go_2019-01.obo.gz", "human/goa_human_2019-01.gaf.gz")
YEAST = (
    "ontology/go-basic_2022-05-16.obo.gz",
    "yeast/gene_association.sgd.20250106.gaf.gz",
    "yeast/yeast-GEM_9.0.0.xml.gz",
)
LIMMA = "human/de/limma_toptable_GSE55235_symbols.csv.gz"


class Bench:
    def __init__(self, data, folder):
        self.data, self.folder = data, folder
        self._homes = set()

    def home(self, name):
        """The folder of a private store, whose server runs until `close`."""
        self._homes.add(home := self.folder / name)
        Server(home).start()
        return home

    def discard(self, home):
        self._homes.remove(home)
        Server(home).stop()
        shutil.rmtree(home)

    def close(self):
        for home in self._homes:
            Server(home).stop()

    @cached_property
    def human(self):
        """The home of a store with human GO, IntAct and the experiment `limma`."""
        with ag.connect(home := self.home("human")) as graph:
            graph.load(*(self.data / file for file in HUMAN))
            graph.add(self.data / LIMMA, name="limma")
            graph.load(self.data / "human/IntAct.sif.gz")
        return home

    @cached_property
    def yeast(self):
        """The home of a store with the 2025 yeast annotations and the experiment `gasch`."""
        with ag.connect(home := self.home("yeast")) as graph:
            graph.load(*(self.data / file for file in YEAST))
            graph.add(self.data / "yeast/gasch2000_log2ratios.tsv.gz", name="gasch")
        return home

    @cached_property
    def scores(self):
        """The file of the t column, for `read_scores`."""
        path = self.folder / "scores.parquet"
        pd.read_csv(self.data / LIMMA, index_col=0, keep_default_na=False)[["t"]].to_parquet(path)
        return path

    def evidence(self, evidence, home=None, **form):
        """The file of a `graph.evidence` table, by default the human store's."""
        home = home or self.human
        path = self.folder / f"{home.name} {evidence} {sorted(form.items())}.parquet"
        if not path.exists():
            with ag.connect(home) as graph:
                graph.evidence(evidence, **form).drop(columns=["name", "kind"]).to_parquet(path)
        return path

    @cached_property
    def processes(self):
        """The file of the propagated GO processes."""
        return self.evidence("go:bp", terms="propagated")

    @cached_property
    def yardstick(self):
        """B: blitzgsea on two processes, for the t column against the GO processes."""
        runs = [
            measure.call(_blitzgsea, self.scores, self.processes, repeats=1, warm=False)
            for _ in range(3)
        ]
        return sorted(runs)[1]

    def table(self, title, *more):
        """Start a Markdown table."""
        print(f"\n### {title}\n")
        columns = ["work", "seconds", "peak MB", "against B", *more]
        print(f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}", flush=True)

    def row(self, work, measurement, *more):
        ratio = measurement.seconds / self.yardstick.seconds
        against = f"{ratio:.2f} B" if ratio >= 0.5 else f"B / {1 / ratio:,.{int(ratio > 0.1)}f}"
        cells = [
            work,
            f"{measurement.seconds:.3g}",
            f"{measurement.megabytes:,.0f}",
            against,
            *more,
        ]
        print(f"| {' | '.join(cells)} |", flush=True)

    def target(self, work, measurement, share, megabytes=None):
        """A row with its target, as a share of B, and whether it is met."""
        goal = f"{share:g} B" if share >= 1 else f"B / {1 / share:.0f}"
        met = measurement.seconds <= share * self.yardstick.seconds
        if megabytes:
            goal, met = f"{goal}, {megabytes:,} MB", met and measurement.megabytes <= megabytes
        self.row(work, measurement, goal, verdict(met))


def verdict(met):
    return "met" if met else "**missed**"


def read_scores(path):
    return pd.read_parquet(path).iloc[:, 0]


def gene_sets(scores, evidence):
    """The sets of 5 to 500 measured genes, as the peers take them."""
    table = pd.read_parquet(evidence)
    sets = table[table["gene"].isin(scores.index)].groupby("evidence")["gene"].agg(list)
    return {name: genes for name, genes in sets.items() if 5 <= len(genes) <= 500}


def _blitzgsea(scores, evidence):
    import blitzgsea

    ranking = read_scores(scores)
    signature = pd.DataFrame({0: ranking.index.astype(object), 1: ranking.to_numpy()})
    sets = gene_sets(ranking, evidence)
    return lambda: blitzgsea.gsea(signature, sets, processes=2)


def plain_function(name, scores, evidence, options):
    """For `measure.call`: an analysis without a database."""
    arguments = read_scores(scores), pd.read_parquet(evidence)
    return lambda: getattr(ag, name)(*arguments, **options)


def method(home, name, arguments, options):
    """For `measure.call`: a method of an open graph."""
    graph = ag.connect(home)
    return lambda: getattr(graph, name)(*arguments, **options)
