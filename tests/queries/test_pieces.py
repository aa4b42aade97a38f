"""Rewriting the files of the contrast cache."""

import numpy as np
import pytest

from annograph.core.ranking import Ranking
from annograph.queries import pieces


def contrasts(*numbers):
    return [(f"{n:016}", Ranking(np.arange(50.0) + n)) for n in numbers]


def cached(cache):
    """The first value of each cached contrast, by its number."""
    return {
        int(checksum): values[0]
        for piece in map(pieces.open_piece, cache.paths())
        for checksum, values in zip(piece["checksum"], piece["values"], strict=True)
    }


def change_a_value(path):
    record = np.lib.format.open_memmap(path, "r+")
    record["values"][0, 0] = 99
    record.flush()


@pytest.mark.parametrize("damaged", [False, True])
def test_trimming_does_not_copy_damage(tmp_path, damaged):
    cache = pieces.Pieces(tmp_path)
    cache.add(contrasts(0, 1))
    if damaged:
        change_a_value(*cache.paths())
    cache.keep_only([f"{0:016}"])
    assert cached(cache) == ({} if damaged else {0: 0})


def test_merging_does_not_copy_damage(tmp_path):
    cache, others = pieces.Pieces(tmp_path), range(1, pieces._MOST_SMALL + 1)
    cache.add(contrasts(0))
    change_a_value(*cache.paths())
    for n in others:
        cache.add(contrasts(n))
    assert len(cache.paths()) == 1
    assert cached(cache) == {n: n for n in others}
