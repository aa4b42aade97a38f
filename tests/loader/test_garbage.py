import gc

import pytest

from annograph.loader.garbage import uncollected


def test_collection_resumes_after_the_outermost_pause_even_on_an_error():
    with uncollected():
        with pytest.raises(ZeroDivisionError), uncollected():
            _ = 1 / 0
        assert not gc.isenabled()
    assert gc.isenabled()
    with pytest.raises(ZeroDivisionError), uncollected():
        _ = 1 / 0
    assert gc.isenabled()
