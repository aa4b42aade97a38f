"""The human set-up at the size of today's files, with the memory of a machine of 4 GB."""

import gzip
import os
import threading
from contextlib import contextmanager, suppress
from functools import partial
from unittest.mock import patch

import numpy as np
import pandas as pd
import psutil

from annograph.core.settings import cache_folder
from benchmarks.speed.bench import HUMAN, LIMMA, verdict
from benchmarks.speed.measure import command, watch_memory
from tests.mirror import Mirror
from tests.mirror_files import GO_RELEASE

ANNOTATIONS, GENES, LINKS = 910_000, 194_000, 4_000_000
MEGABYTES = 4000


def run(bench):
    bench.table("With ANNOGRAPH_MEMORY=4G", "server MB", "sum of the peaks", "home, MB", "")
    network, report = bench.folder / "network.sif", bench.folder / "report.html"
    annotations = _read(bench.data / HUMAN[1], skiprows=_comment_lines(bench.data / HUMAN[1]))
    _network(annotations[2].unique()).to_csv(network, sep="\t", header=False, index=False)
    with _providers(bench, annotations) as url, patch.dict(os.environ, _variables(bench, url)):
        home = bench.home("four gigabytes")
        for work, *arguments in (
            ("`run`", "run", bench.data / LIMMA, "--organism", "human", "--out", report),
            ("`remove source` of the gene names", "remove", "source", "human-names"),
            ("`server compact`", "server", "compact"),
            (f"`load` of a network of {LINKS:,} links", "load", network),
        ):
            with watch_memory(partial(_servers, home), 0.5) as server:
                timed = command("--home", home, *arguments)
            disk = sum(path.stat().st_size for path in home.rglob("*") if path.is_file()) / 1e6
            total = timed.megabytes + server[0]
            sizes = (f"{size:,.0f}" for size in (server[0], total, disk))
            bench.row(work, timed, *sizes, verdict(total <= MEGABYTES))
        bench.discard(home)


def _variables(bench, url):
    """The made-up downloads must stay out of the user's cache, so only Neo4j is shared with it."""
    (cache := bench.folder / "downloads").mkdir()
    for name in ("jars", "classes"):
        (cache / name).symlink_to(cache_folder() / name)
    return {
        "ANNOGRAPH_MEMORY": "4G",
        "ANNOGRAPH_CACHE": str(cache),
        "ANNOGRAPH_MIRROR": url,
        "no_proxy": "127.0.0.1",
    }


@contextmanager
def _providers(bench, annotations):
    """Serve the human files on loopback, and yield the address."""

    def unpacked(file):
        return gzip.decompress((bench.data / file).read_bytes())

    genes = _read(bench.data / "human/Homo_sapiens.gene_info.gz")
    gaf = b"!gaf-version: 2.1\n" + _text(_more_annotations(annotations))
    with Mirror() as mirror:
        for part, content in {
            f"{GO_RELEASE}/ontology/go-basic.obo": unpacked(HUMAN[0]),
            "HUMAN-uniprot.gaf": gzip.compress(gaf, 1),
            "Homo_sapiens.gene_info": gzip.compress(_text(_more_genes(genes)), 1),
            "organism_id:9606": _text(_enzymes(annotations), header=True),
            "CollecTRI": unpacked("regulons/collectri_human_2023.csv.gz"),
        }.items():
            mirror.files[mirror.path(part)] = content
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        yield mirror.url
        mirror.shutdown()


def _comment_lines(path):
    with gzip.open(path) as lines:
        return next(number for number, line in enumerate(lines) if not line.startswith(b"!"))


def _read(path, **options):
    return pd.read_table(path, header=None, dtype=str, na_filter=False, quoting=3, **options)


def _text(table, header=False):
    return table.to_csv(sep="\t", header=header, index=False, quoting=3).encode()


def _more_annotations(rows):
    """Add rows that give one row's gene the term of another."""
    genes, terms = (rows.sample(ANNOTATIONS - len(rows), random_state=seed) for seed in (0, 1))
    genes[[3, 4, 8]] = terms[[3, 4, 8]].to_numpy()
    return pd.concat([rows, genes])


def _more_genes(rows):
    """Add uncharacterised genes. The first row is the header."""
    more = rows[1:].sample(GENES - len(rows) + 1, replace=True, random_state=0)
    more[1] = np.arange(200_000_000, 200_000_000 + len(more)).astype(str)
    more[2], more[4], more[5] = "LOC" + more[1], "-", "-"
    return pd.concat([rows, more])


def _enzymes(annotations):
    """A UniProt table in which every fourth protein has a made-up reaction."""
    proteins = annotations.drop_duplicates(1)
    pairs = np.random.default_rng(0).integers(3000, size=(len(proteins), 2))
    reactions = [
        f"CATALYTIC ACTIVITY: Reaction=sugar {a} = acid {b};" if n % 4 == 0 else ""
        for n, (a, b) in enumerate(pairs)
    ]
    columns = {"Entry": proteins[1], "Gene Names (primary)": proteins[2], "Organism (ID)": 9606}
    return pd.DataFrame(columns | {"Protein names": proteins[9], "Catalytic activity": reactions})


def _network(genes):
    first, second = np.random.default_rng(0).choice(np.asarray(genes, object), (2, LINKS))
    return pd.DataFrame({"first": first, "kind": "pp", "second": second})


def _servers(home):
    """Yield the home's servers, of which compacting starts a second."""
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.name() == "java" and str(home) in " ".join(process.cmdline()):
                yield process
