import io
from concurrent.futures import ThreadPoolExecutor

import matplotlib

from annograph.report.figures.panel import figure_of


def test_saving_on_several_threads_keeps_text_editable_and_restores_the_settings():
    def save(number):
        figure = figure_of(lambda panel: panel.notice(f"figure {number}"))
        figure.savefig(stream := io.StringIO(), format="svg")
        return stream.getvalue()

    before = matplotlib.rcParams.find_all("^(svg|pdf)")
    with ThreadPoolExecutor(4) as pool:
        saved = list(pool.map(save, range(16)))
    assert all(f">figure {number}</text>" in svg for number, svg in enumerate(saved))
    assert matplotlib.rcParams.find_all("^(svg|pdf)") == before
