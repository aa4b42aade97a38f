"""Files that are replaced atomically."""

import os

import pytest

from annograph.core.errors import InputError
from annograph.core.files import replacing


def test_a_pipe_is_not_replaced_by_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "rows.tsv")
    with pytest.raises(InputError, match="device or a pipe"), replacing(pipe):
        pass
    assert [path.is_fifo() for path in tmp_path.iterdir()] == [True]
