"""Every reader on a file of real size, and on one of ten times as many identifiers."""

import pyarrow as pa

from annograph.core.options import AddOptions, LoadOptions
from annograph.loader.experiments.peaks import read_peaks
from annograph.loader.experiments.read import read_experiment
from annograph.loader.knowledge.detect import read_knowledge
from annograph.loader.knowledge.registry import FILE_FORMATS, TABLE_FORMATS
from annograph.loader.tables.input_file import InputFile
from benchmarks.speed import growth, inputs
from benchmarks.speed.measure import call

FORMATS = FILE_FORMATS | TABLE_FORMATS
_STRESSES = AddOptions(group="treatment", control="Mock", within="strain")
_DESIGNS = {
    "counts with a sheet": _STRESSES,
    "AnnData": _STRESSES,
    "GEO SOFT": AddOptions(group="disease state", block="individual"),
    "series matrix": AddOptions(
        merge=["synovial tissue isolated from osteoarthritic joint=osteoarthritis"]
    ),
}


def run(bench):
    sheet = inputs.sample_sheet(bench.data, bench.folder / "samples.csv")
    for title, makers in (
        ("Readers of knowledge", {name: inputs.KNOWLEDGE[name] for name in FORMATS}),
        ("Readers of experiments", inputs.EXPERIMENTS),
    ):
        growth.table(bench, f"{title}, at ten times their real size")
        for name, make in makers.items():
            parts, suffix = make(bench.data), inputs.SUFFIXES.get(name, ".txt")
            files = [inputs.write(bench.folder / f"x{n}{suffix}", parts, n) for n in (1, 10)]
            small, large = (
                call(_reader, name, files[0], file, sheet, repeats=1, warm=False) for file in files
            )
            growth.row(bench, f"{name}, {files[1].stat().st_size / 1e6:,.1f} MB", small, large)
            files[1].unlink()


def _reader(name, small, file, sheet):
    """A first reading of the small file keeps imports out of both times."""
    read(name, small, sheet)
    # Otherwise only the large file would pay for getting its memory from the system.
    pa.default_memory_pool().release_unused()
    return lambda: read(name, file, sheet)


def read(name, file, sheet):
    if name in FORMATS:
        knowledge = read_knowledge(InputFile(file), LoadOptions())
        if not knowledge.notes[0].endswith(f" as {FORMATS[name].description}."):
            raise RuntimeError(f"{name} is not recognised. {knowledge.notes[0]}")
        return knowledge
    if name == "peaks":
        return read_peaks(file, AddOptions())[1]
    options = _DESIGNS.get(name, AddOptions())
    return read_experiment(
        file,
        options,
        samples=sheet if options is _STRESSES else None,
        background="genome" if name in ("Seurat", "gene list") else None,
    )
