"""Every command, and the method or function behind it, on a small and a large input."""

import pandas as pd

import annograph as ag
from benchmarks.speed.bench import LIMMA, method, plain_function
from benchmarks.speed.measure import call, command

HEAT = "gasch/Heat.Shock.15.minutes.hs.1"
# One contrast, two groups of contrasts, a gene, a table to add and a source to load.
CASES = {
    "yeast": (
        HEAT,
        "gasch/Heat.Shock*hs.1",
        "gasch/?iauxic*",
        "HSP12",
        "yeast/DE_yeast_TF_stress.txt.gz",
        "yeast/yeastHighQuality.sif",
    ),
    "human": (
        "studies/GSE14762",
        "studies/GSE1*",
        "studies/GSE3*",
        "TP53",
        LIMMA,
        "human/ReactomePathways.gmt.gz",
    ),
}


def run(bench):
    studies = bench.data / "benchmarks/geo2kegg/limma_t.tsv.gz"
    command("--home", bench.human, "load", bench.data / "human/Homo_sapiens.gene_info.gz")
    command("--home", bench.human, "add", studies, "--name", "studies")
    bench.table("Commands", "seconds through the API")
    for organism, (one, some, others, gene, table, network) in CASES.items():
        home = getattr(bench, organism)
        experiment = one.partition("/")[0]
        for name, arguments, options in (
            ("giga", [one], {}),
            ("giga", [one], {"classic": True, "permutations": 100}),
            ("iga", [one], {}),
            ("ksd", [one], {}),
            ("pagerank", [one], {"generank": True}),
            ("compare", [some], {}),
            ("similar", [one], {}),
            ("signature", [], {"of": some, "against": others}),
            ("validate", [some], {"repeats": 2}),
            ("gene", [gene], {}),
            ("query", ["MATCH (m:Module) RETURN count(m)"], {}),
            ("mapping", [experiment], {}),
            ("report", [one], {"out": bench.folder / "r.html"}),
            (
                "report",
                [one],
                {"out": bench.folder / "r.html", "figures": bench.folder / "figures"},
            ),
            ("export", [some], {"out": bench.folder / "m.graphml"}),
        ):
            api = call(method, home, name, arguments, options, repeats=1)
            timed = command("--home", home, name, *arguments, *_flags(options))
            shown = "".join(f" --{key}" for key in options.keys() & {"classic", "figures"})
            bench.row(f"`{name}{shown}`, {organism}", timed, f"{api.seconds:.3g}")
        api = call(method, home, "runs", [], {}, repeats=1)
        bench.row(
            f"`list runs`, {organism}",
            command("--home", home, "list", "runs"),
            f"{api.seconds:.3g}",
        )
        for name, kind, argument in (
            ("add", "experiment", bench.data / table),
            ("run", "experiment", bench.data / table),
            ("load", "source", bench.data / network),
            ("coexpression", "source", experiment),
        ):
            _writing(bench, home, organism, name, kind, argument)
    _with_replicates(bench)
    _without_a_store(bench)


def _with_replicates(bench):
    folder = bench.data / "benchmarks/geo2kegg"
    sheet = pd.read_table(folder / "samples.tsv").query("study == 'GSE14762'")[["sample", "group"]]
    options = {"name": "matrix", "samples": sheet, "group": "group", "control": "control"}
    with ag.connect(bench.human) as graph:
        graph.add(folder / "expr/GSE14762.tsv.gz", taxon="human", scale="log", **options)
    for name in ("giga", "iga"):
        api = call(method, bench.human, name, ["matrix"], {}, repeats=1)
        timed = command("--home", bench.human, name, "matrix")
        bench.row(f"`{name}`, human, {len(sheet)} samples", timed, f"{api.seconds:.3g}")


def _flags(options):
    return [
        word
        for key, value in options.items()
        for word in ([f"--{key}"] if value is True else [f"--{key}", value])
    ]


def _writing(bench, home, organism, name, kind, argument):
    """A command that stores something, which is then removed again."""
    options = {"name": "timed"} | ({"out": bench.folder / "r.html"} if name == "run" else {})
    timed = command("--home", home, name, argument, *_flags(options))
    removal = command("--home", home, "remove", kind, "timed")
    api = call(method, home, name, [argument], options, repeats=1, warm=False)
    api_removal = call(method, home, "remove", [kind, "timed"], {}, repeats=1, warm=False)
    bench.row(f"`{name}`, {organism}", timed, f"{api.seconds:.3g}")
    if name in ("add", "load"):
        bench.row(f"`remove {kind}`, {organism}", removal, f"{api_removal.seconds:.3g}")


def _without_a_store(bench):
    peaks = bench.data / "formats/mummichog_testdata0710.txt.gz"
    api = call(method, bench.yeast, "peaks", [peaks], {"ion_mode": "positive"}, repeats=1)
    bench.row("`peaks`", command("peaks", peaks, "--ion-mode", "positive"), f"{api.seconds:.3g}")
    bench.row("`demo`", command("demo", bench.folder / "demo"), "")
    for action in ("backup", "restore"):
        timed = command("--home", bench.human, "server", action, bench.folder / "human.dump")
        bench.row(f"`server {action}`, human", timed, "")

    bench.table("Functions without a database")
    gasch = pd.read_csv(
        bench.data / "yeast/gasch2000_log2ratios.tsv.gz", sep="\t", index_col="GENE"
    )
    gasch[[HEAT.partition("/")[2]]].to_parquet(heat := bench.folder / "heat.parquet")
    for organism, home, scores in (
        ("yeast", bench.yeast, heat),
        ("human", bench.human, bench.scores),
    ):
        functions = bench.evidence("go:mf", home, terms="close")
        for name, evidence, options in (
            ("giga", bench.evidence("go", home), {}),
            ("iga", bench.evidence("go", home, terms="propagated"), {}),
            ("ksd", functions, {}),
            ("pagerank", functions, {}),
        ):
            bench.row(
                f"`ag.{name}`, {organism}", call(plain_function, name, scores, evidence, options)
            )
        options = {"kernel": "diffusion", "direction": "up"}
        dense = call(plain_function, "ksd", scores, functions, options, repeats=1, warm=False)
        bench.row(f"`ag.ksd`, diffusion kernel, up, {organism}", dense)
        bench.row(f"`ag.depth`, gene-function graph, {organism}", call(_depth, functions))


def _depth(evidence):
    from scipy import sparse

    import annograph as ag
    from annograph.api.frames import to_evidence

    block = to_evidence(pd.read_parquet(evidence), weighted=True).matrix
    adjacency = sparse.block_array([[None, block], [block.T, None]], format="csr")
    return lambda: ag.depth(adjacency)
