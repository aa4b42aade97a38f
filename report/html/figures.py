"""The figures of one contrast's part of the page."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from annograph.report.contrasts import ACTIVITY, ContrastResults, RunResults
from annograph.report.figures import charts, genes, networks, ontology
from annograph.report.figures.diagram import Diagram
from annograph.report.figures.panel import Chart
from annograph.report.html.svg import chart_svg
from annograph.report.modules import ModuleRow
from annograph.report.results import by_direction

MAX_CHARTS = 200
"""matplotlib takes a twentieth of a second for a chart, so a page has about this many."""
MAX_PICTURES = 1500
"""The approximate limit on module pictures in the whole page."""
_MIN_PER_DIRECTION, _MAX_PER_DIRECTION = 2, 40
_MODULE, _WIDE = networks.Style(), networks.Style(1000)


@dataclass
class PageFigures:
    results: ContrastResults
    number: int
    terms: ontology.TermHierarchy
    pictures: int
    """How many modules are drawn in each direction."""
    has_charts: bool
    """Whether it has more charts than its volcano."""
    _drawn: int = 0

    def volcano(self) -> Markup:
        return self._svg(partial(genes.volcano, genes=genes.Genes.of(self.results)), "All genes")

    def overview(self, run: RunResults) -> Markup:
        chart = partial(charts.overview, modules=run.modules, measure=self.results.measure)
        return self._svg(chart, "The strongest modules")

    def top_themes(self, run: RunResults) -> Markup:
        headings, table = self.results.headings, run.table("themes")
        top = 10 // len(self.results.directions)
        chart = partial(charts.themes, rows=run.rows, top=top, headings=headings, table=table)
        return self._svg(chart, "The most significant themes")

    def by_direction(self, run: RunResults, table: str) -> list[Markup]:
        """Draw the first rows of one of the page's tables, with a chart for each direction."""
        draw = {"themes": charts.themes, ACTIVITY: charts.activity, "depth": charts.depth}[table]
        draw = partial(draw, headings=self.results.headings, table=run.table(table))
        return [
            self._svg(partial(draw, rows=rows), f"The first rows: {self.results.headings[side]}")
            for side, rows in by_direction(run.rows).items()
            if self.has_charts
        ]

    def module(self, module: ModuleRow) -> Diagram:
        return networks.module_picture(module, self.results.measure, _MODULE)

    def module_map(self, run: RunResults) -> Diagram | None:
        shared = networks.shared_links(run.modules)
        return networks.module_map(run.modules, _WIDE) if shared else None

    def dags(self, run: RunResults) -> dict[str, Diagram]:
        return {
            direction: diagram
            for direction, rows in by_direction(run.rows).items()
            if (diagram := ontology.dag(rows, self.terms, _WIDE, table=run.table("themes")))
        }

    def _svg(self, chart: Chart, description: str) -> Markup:
        self._drawn += 1
        return chart_svg(chart, f"c{self.number}-{self._drawn}", description)


def page_figures(
    contrasts: Sequence[ContrastResults], terms: ontology.TermHierarchy
) -> list[PageFigures]:
    """Share the page's charts and pictures among the contrasts, the strongest first."""
    numbers = sorted(module.number for results in contrasts for module in results.modules)
    share = numbers[MAX_PICTURES] - 1 if len(numbers) > MAX_PICTURES else _MAX_PER_DIRECTION
    pictures = min(max(share, _MIN_PER_DIRECTION), _MAX_PER_DIRECTION)
    spare, whole = MAX_CHARTS - len(contrasts), set[int]()
    for number in strongest_first(contrasts):
        runs = (run for runs in contrasts[number].by_method.values() for run in runs)
        spare -= sum(len(by_direction(run.rows)) for run in runs)
        if spare >= 0 or not whole:
            whole.add(number)
    return [PageFigures(own, i, terms, pictures, i in whole) for i, own in enumerate(contrasts)]


def strongest_first(contrasts: Sequence[ContrastResults]) -> list[int]:
    """Order the contrasts by how much was found in them."""

    def weakness(number: int) -> tuple[float, int]:
        modules, themes = (contrasts[number].primary_run(own) for own in ("modules", "themes"))
        log10_p = sum(module.log10_p for module in modules.modules) if modules else 0
        return log10_p, -len(themes.rows) if themes else 0

    return sorted(range(len(contrasts)), key=weakness)
