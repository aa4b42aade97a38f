"""The whole job on the bundled yeast example."""

from importlib.resources import as_file, files
from pathlib import Path

from annograph.api.graph import Graph
from annograph.core.progress import log
from annograph.store.server.private import Server

KNOWLEDGE = (
    "go-basic_2022-05-16.yeast.obo.gz",
    "sgd_2022-05-17.slim.gaf.gz",
    "yeast-GEM_9.0.0.xml.gz",
)
EXPERIMENT = "yeast_stress"
DIAUXIC_SHIFT = f"{EXPERIMENT}/diauxic_shift_*"


def load_example(graph: Graph) -> None:
    with as_file(files("annograph") / "example") as example:
        for outcome in graph.load(*(example / name for name in KNOWLEDGE)):
            log.info("%s", outcome)
        added = graph.add(
            example / "yeast_stress_log2ratios.tsv.gz",
            name=EXPERIMENT,
            missing="0",
            contrast_meta=example / "yeast_stress_samples.tsv",
        )
    log.info("%s", added)


def run_demo(folder: Path) -> Path:
    """Analyse the diauxic shift in a store in `folder`, and give the path of the report."""
    try:
        with Graph(folder) as graph:
            load_example(graph)
            log.info("Running GiGA, iGA and KSD on the diauxic shift.")
            graph.giga(DIAUXIC_SHIFT)
            graph.iga(DIAUXIC_SHIFT)
            graph.ksd(DIAUXIC_SHIFT)
            return graph.report(DIAUXIC_SHIFT, out=folder / "report.html")
    finally:
        Server(folder).stop()
