"""Reading a randomly damaged file gives an experiment or an InputError, never a traceback."""

import random
from contextlib import suppress

import pandas as pd
import pytest

from annograph.core.errors import InputError
from annograph.core.options import AddOptions
from annograph.loader.experiments.meta import read_contrast_meta
from annograph.loader.experiments.peaks import read_peaks
from annograph.loader.experiments.read import read_experiment
from tests.loader.experiments.test_results import CUFFDIFF, SEURAT
from tests.loader.tables.test_table import ROWS, SAVED, workbook

TEXTS = [
    *(text for text in SAVED.values() if len(text) < 200),
    *[
        CUFFDIFF,
        SEURAT,
        ",baseMean,log2FoldChange,stat,pvalue,padj\nA,9,1,3,0.003,0.01\nB,8,-2,-1,0.3,NA\n",
        "gene,contrast,FC,-log10 p\nA,x,2,1\nB,x,0.5,3\nA,y,4,2\nB,y,0.1,1\n",
        ",a,,b,\nid,logFC,FDR,logFC,FDR\nA,1,0.1,2,0.2\nB,-1,0.5,-2,0\n",
        "mz,rt,t\n85.03,59,2\n85.03,60,-1\n",
        "gene,a,b\nA,10,20\nB,300,400\n",
        "A\nB\n7157\n",
    ]
    * 3,
]
PIECES = [
    *'\t\n\r ,;|"#-.0\0²٣',
    "NA",
    "Inf",
    "1e999",
    "1e308",
    "gene",
    "p",
    "rank",
    "group",
    "9" * 30,
]
OPTIONS = [
    *[{}] * 6,
    *({"scale": "linear"}, {"flip": True}, {"missing": ["0", "x"]}, {"split_by": "gene"}),
    *({"column": [name]} for name in ("heat", "stat", "pvalue", "gene", "FC", "p_value")),
    {"id_column": "heat"},
]


def damaged(data, rng):
    for _ in range(rng.randint(1, 5)):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 0, 1, 1, 3, 10, 1000])
        piece = rng.choice(
            [b"", rng.choice(PIECES).encode(), rng.randbytes(1), data[start:end] * 2]
        )
        data = data[:start] + piece + data[end:]
    return data


def read_damaged(path, seed, originals):
    """Damage a file, and return whether it can still be read."""
    rng = random.Random(seed)
    path.write_bytes(damaged(rng.choice(originals), rng))
    options = AddOptions(**rng.choice(OPTIONS))
    with suppress(InputError):
        read_peaks(path, options) if seed % 2 else read_contrast_meta(path, ["A", "ABC1"])
    try:
        experiment = read_experiment(path, options, background=rng.choice([None, "genome", path]))
    except InputError:
        return False
    assert {len(c.ranking.values) for c in experiment.contrasts} == {len(experiment.identifiers)}
    assert len({c.name for c in experiment.contrasts}) == len(experiment.contrasts)
    return True


@pytest.mark.parametrize("binary", [False, True])
def test_damage_never_gives_a_traceback(tmp_path, binary):
    packed = [workbook(a=ROWS), pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_parquet()]
    originals = packed if binary else [text.encode() for text in TEXTS]
    outcomes = {read_damaged(tmp_path / "a.txt", seed, originals) for seed in range(200)}
    assert outcomes == {True, False}
