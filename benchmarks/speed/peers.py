"""Other packages and ours, on the same human work in the same run."""

import os
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd
from xopen import xopen

import annograph as ag
from annograph.store.server.private import Server
from benchmarks.speed.bench import HUMAN, LIMMA, gene_sets, plain_function, read_scores, verdict
from benchmarks.speed.compendium import noisy_studies
from benchmarks.speed.measure import call, command

_STUDY = 500


def run(bench):
    bench.table("Peers", "ours", "seconds", "peak MB", "times faster")
    tenth = _tenth(bench)
    ours = call(plain_function, "iga", bench.scores, bench.processes, {})
    _row(bench, "blitzgsea, the GO processes", bench.yardstick, "`ag.iga`", ours)
    for work, peer, direction in (
        ("gseapy prerank, a tenth of them, 1,000 permutations", _gseapy, "both"),
        ("decoupler gsea, that tenth, 1,000 permutations", _decoupler, "both"),
        ("xlmhglite, that tenth, exact p, one direction", _xlmhglite, "up"),
    ):
        theirs = call(peer, bench.scores, tenth, repeats=1, warm=False)
        ours = call(plain_function, "iga", bench.scores, tenth, {"direction": direction})
        _row(bench, work, theirs, "`ag.iga`", ours)
    scores, q = _activity(bench)
    _from_files(bench)
    functions = bench.evidence("go:mf", terms="close")
    ours = call(plain_function, "pagerank", bench.scores, functions, {"direction": "up"}, repeats=9)
    for work, built in (("from the same table", False), ("on a graph already built", True)):
        theirs = call(_igraph, bench.scores, functions, built, repeats=9)
        _row(bench, f"igraph PageRank, {work}", theirs, "`ag.pagerank`, from the table", ours)
    print(
        f"\ngoatools tests the top {_STUDY} genes, and `iga` every threshold in both directions. "
        "Our commands include Python's start, and leave out the server's start and memory. "
        f"`ag.activity` and `ulm` differ by at most {scores:.0e} in scores (target 1e-9: "
        f"{verdict(scores <= 1e-9)}), and {q:.0e} in q-values, which `ulm` has in single precision."
    )


def _row(bench, work, theirs, our_work, ours):
    ratio = theirs.seconds / ours.seconds
    faster = f"{ratio:,.1f}" if ratio >= 1 else f"**{ratio:.2f} (slower)**"
    bench.row(work, theirs, our_work, f"{ours.seconds:.3g}", f"{ours.megabytes:,.0f}", faster)


def _activity(bench):
    """Add the row, and return by how much scores and q-values differ from decoupler's."""
    inputs = noisy_studies(bench, 1000), bench.data
    theirs = call(_ulm, *inputs)
    for wide, work, ours in (
        (True, " (target 15)", "`ag.activity`, scores and p-values"),
        (False, "", "`ag.activity`, the sorted table"),
    ):
        timed = call(_our_activity, *inputs, wide, repeats=9)
        _row(bench, f"decoupler ulm, 1,000 contrasts, CollecTRI{work}", theirs, ours, timed)
    found, differences = _our_activity(*inputs)(), []
    for column, wanted in zip(("score", "q_value"), _ulm(*inputs)(), strict=True):
        table = found.pivot_table(column, "contrast", "id")
        assert table.shape == wanted.shape
        table = table.loc[wanted.index, wanted.columns]
        differences.append(np.abs(table - wanted).to_numpy().max())
    return differences


def _regulator_inputs(contrasts, data):
    """The contrasts by symbol, and CollecTRI. decoupler takes no missing values, so those are 0."""
    names = pd.read_table(data / "human/Homo_sapiens.gene_info.gz", index_col="GeneID")["Symbol"]
    table = pd.read_csv(contrasts, index_col=0)
    symbols = names.reindex(table.index).dropna().drop_duplicates()
    # decoupler drops a gene that is 0 everywhere, and ours would count it as measured.
    symbols = symbols[table.loc[symbols.index].notna().any(axis=1)]
    values = table.loc[symbols.index].fillna(0).to_numpy()
    net = pd.read_csv(data / "regulons/collectri_human_2023.csv.gz").drop(columns="PMID")
    return pd.DataFrame(values, symbols.to_numpy(), table.columns), net


def _our_activity(contrasts, data, wide=False):
    values, net = _regulator_inputs(contrasts, data)
    return lambda: ag.activity(values, net, wide=wide)


def _ulm(contrasts, data):
    import decoupler

    values, net = _regulator_inputs(contrasts, data)
    rows = values.T
    return lambda: decoupler.mt.ulm(rows, net, tmin=5)


def _tenth(bench):
    """The file of every tenth GO process of 5 to 500 measured genes."""
    chosen = list(gene_sets(read_scores(bench.scores), bench.processes))[::10]
    table = pd.read_parquet(bench.processes)
    table[table["evidence"].isin(chosen)].to_parquet(path := bench.folder / "tenth.parquet")
    return path


def _from_files(bench):
    """goatools keeps nothing, so each study reads the ontology and the annotations again."""
    files = [bench.folder / Path(file).stem for file in HUMAN]
    for packed, plain in zip(HUMAN, files, strict=True):
        with xopen(bench.data / packed, "rb") as stream:
            plain.write_bytes(stream.read())
    theirs = call(_goatools, bench.scores, *files, repeats=1, warm=False)
    home = bench.home("against goatools")
    first = command("--home", home, "load", *files)
    first += command("--home", home, "add", bench.data / LIMMA)
    first += command("--home", home, "iga", "--evidence", "go")
    again = command("--home", home, "iga", "--evidence", "go", "--force", repeats=3)
    Server(home).stop()
    work = "goatools, ontology, GAF and one study"
    _row(bench, work, theirs, "`load`, `add` and `iga` on a new store", first)
    _row(bench, work, theirs, "`iga` on a loaded store", again)


def _gseapy(scores, evidence):
    import gseapy

    ranking = read_scores(scores)
    sets = gene_sets(ranking, evidence)
    return lambda: gseapy.prerank(
        ranking, sets, min_size=5, max_size=500, permutation_num=1000, threads=2, no_plot=True
    )


def _decoupler(scores, evidence):
    import decoupler

    ranking = read_scores(scores)
    members = pd.Series(gene_sets(ranking, evidence)).explode()
    net = pd.DataFrame({"source": members.index, "target": members.to_numpy()})
    data = ranking.to_frame().T
    # Its kernels are compiled before the timing, as ours are.
    decoupler.mt.gsea(data, net[net["source"].isin(members.index.unique()[:3])], times=10)
    return lambda: decoupler.mt.gsea(data, net, tmin=5, times=1000)


def _xlmhglite(scores, evidence):
    from xlmhglite import get_xlmhg_test_result

    ranking = read_scores(scores)
    order = ranking.sort_values(ascending=False).index
    sets = gene_sets(ranking, evidence).values()
    ranks = [np.sort(order.get_indexer(genes)).astype(np.uint16) for genes in sets]
    return lambda: [get_xlmhg_test_result(len(order), members).pval for members in ranks]


def _goatools(scores, ontology, annotations):
    from goatools.anno.gaf_reader import GafReader
    from goatools.goea.go_enrichment_ns import GOEnrichmentStudyNS
    from goatools.obo_parser import GODag

    ranking = read_scores(scores)

    def study():
        with Path(os.devnull).open("w") as quiet, redirect_stdout(quiet):
            terms, gaf = GODag(str(ontology), prt=None), GafReader(str(annotations), prt=None)
            ids = pd.Series({row.DB_Symbol: row.DB_ID for row in gaf.associations})
            measured = ids.reindex(ranking.sort_values(ascending=False).index).dropna().tolist()
            test = GOEnrichmentStudyNS(measured, gaf.get_ns2assc(), terms, methods=["fdr_bh"])
            return test.run_study(measured[:_STUDY], prt=None)

    return study


def _igraph(scores, evidence, built):
    """The graph that ours ranks: the genes that go up, whose scores weight their edges."""
    import igraph

    ranking, links = read_scores(scores), pd.read_parquet(evidence)

    def build():
        table = links[links["gene"].isin(ranking.index[ranking > 0])]
        (genes, names), (terms, _) = table["gene"].factorize(), table["evidence"].factorize()
        weights = table["weight"].to_numpy() * ranking[names].to_numpy()[genes]
        return igraph.Graph(edges=np.column_stack([genes, terms + len(names)])), weights.tolist()

    ready = build()

    def pagerank():
        graph, weights = ready if built else build()
        return graph.pagerank(weights=weights)

    return pagerank
