"""Single commands that write more than one transaction can hold."""

from benchmarks.speed.measure import command
from benchmarks.speed.screen import EXPERIMENTS, loaded_home, perturbations, read_studies


def run(bench):
    bench.table("Large writes", "target", "")
    home, studies = loaded_home(bench, "large"), read_studies(bench.data)
    files = [bench.folder / f"e{seed}.parquet" for seed in range(EXPERIMENTS)]
    for seed, file in enumerate(files):
        perturbations(studies, seed).to_parquet(file)
    bench.target(
        "`add` of 1,000 files of ten contrasts", command("--home", home, "add", *files), 20, 1500
    )
    for file in files:
        file.unlink()
    bench.discard(home)

    home, wide = loaded_home(bench, "wide"), bench.folder / "wide.parquet"
    table = perturbations(studies, 0, 5000)
    table.set_axis(["NEWNAME", *map(str, table.index[1:])]).rename_axis("gene").to_parquet(wide)
    (alias := bench.folder / "alias.tsv").write_text(f"gene\talias\n{table.index[0]}\tNEWNAME\n")
    for work, *arguments in (
        ("`add` of one table of 5,000 contrasts", "add", wide),
        ("`load` of an alias that remaps them all", "load", alias),
        ("`remove` of that experiment", "remove", "experiment", "wide"),
    ):
        bench.row(work, command("--home", home, *arguments), "", "")
    wide.unlink()
    bench.discard(home)
