"""Write every figure of some findings to a folder."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import get_args

from annograph.core.errors import InputError, unknown_name
from annograph.core.files import replacing
from annograph.core.monitor import parameter, progress
from annograph.core.options import FigureFormat
from annograph.core.results import Findings
from annograph.report.contrast_groups import groupings
from annograph.report.contrasts import ContrastResults, RunResults, by_contrast
from annograph.report.figures import charts, genes, networks, pictures
from annograph.report.figures.heatmaps import activity_heatmap
from annograph.report.figures.ontology import TermHierarchy
from annograph.report.figures.panel import Chart, figure_of
from annograph.report.results import by_direction, theme_representatives

type _Charts = Iterator[tuple[str, str, Chart]]
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
"""Without a date, the same findings give the same bytes."""


def write_figures(findings: Findings, folder: Path, format: FigureFormat) -> list[Path]:  # noqa: A002
    """Write each figure to a file that is named after its contrast and what it shows."""
    if format not in get_args(FigureFormat):
        raise unknown_name("figure format", format, get_args(FigureFormat))
    try:
        folder.expanduser().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"the folder {folder} cannot be created: {error.strerror}. Choose another for "
            f"{parameter('figures')}."
        ) from None

    def save(name: str, title: str, chart: Chart) -> Path:
        path = folder / f"{name}.{format}"
        with replacing(path) as draft:
            figure_of(chart, title).savefig(draft, format=format, metadata=_UNDATED[format])
        return path

    contrasts, ontology = by_contrast(findings), TermHierarchy.from_table(findings.dag)
    total = sum(len(results.modules) for results in contrasts) + 6 * len(contrasts)
    with progress("Drawing figures", total) as advance:
        paths = [save(*named) for named in _heatmaps(findings)]
        for results, stem in zip(contrasts, _stems(contrasts), strict=True):
            for name, title, chart in _charts(results, ontology):
                paths.append(save(f"{stem}_{name}", title, chart))
                advance(1)
    return paths


def _heatmaps(findings: Findings) -> _Charts:
    names = findings.contrasts["experiment"] + "/" + findings.contrasts["contrast"]
    for of, (_, comparison) in findings.comparisons.items():
        groups = next(iter(groupings(findings.contrasts[names.isin(comparison.columns)]).values()))
        chart = partial(activity_heatmap, comparison=comparison, groups=groups)
        yield f"heatmap_{_safe_name(of, 80)}", "", chart


def _charts(results: ContrastResults, ontology: TermHierarchy) -> _Charts:
    """Yield each figure's name, title and chart. A method's later runs add their evidence."""
    if not results.unranked:
        yield "volcano", results.contrast, partial(genes.volcano, genes=genes.Genes.of(results))
    for section, runs in results.by_section.items():
        for run in (run for run in runs if run.rows):
            for name, title, chart in _SECTION_CHARTS[section](run, results, ontology):
                if run.anchor_prefix or run.classic:
                    tag = f"{run.anchor_prefix}{_safe_name(run.title, 40)}"
                    yield f"{tag}_{name}", f"{title}, on {run.title}", chart
                else:
                    yield name, title, chart
    for run in (run for run in results.activity if run.rows):
        name = f"{run.anchor_prefix}activity_{_safe_name(run.title, 40)}"
        chart = partial(charts.activity, rows=run.rows, headings=results.headings)
        yield name, f"{results.contrast}, on {run.title}", chart


def _module_charts(run: RunResults, results: ContrastResults, _ontology: TermHierarchy) -> _Charts:
    modules, measure = run.modules, results.measure
    yield "overview", results.contrast, partial(charts.overview, modules=modules, measure=measure)
    if networks.shared_links(modules):
        yield "map", results.contrast, partial(pictures.module_map, modules=modules)
    for module in modules:
        name = f"module_{module.direction}-{module.number}_{_safe_name(module.label, 40)}"
        yield name, module.title, partial(pictures.module, found=module, measure=measure)


def _theme_charts(run: RunResults, results: ContrastResults, ontology: TermHierarchy) -> _Charts:
    headings = results.headings
    yield "themes", results.contrast, partial(charts.themes, rows=run.rows, headings=headings)
    for direction, rows in by_direction(run.rows).items():
        if any(row["id"] in ontology.names for row in theme_representatives(rows)):
            chart = partial(pictures.dag, sets=rows, terms=ontology)
            yield f"dag_{direction}", f"{headings[direction]}: {results.contrast}", chart


def _depth_charts(run: RunResults, results: ContrastResults, _ontology: TermHierarchy) -> _Charts:
    chart = partial(charts.depth, rows=run.rows, headings=results.headings)
    yield "depth", results.contrast, chart


_SECTION_CHARTS = {"modules": _module_charts, "themes": _theme_charts, "depth": _depth_charts}


def _stems(contrasts: list[ContrastResults]) -> list[str]:
    """Make a file name prefix for each contrast, numbered to be unique and to keep their order."""
    stems = [f"{_safe_name(c.experiment, 40)}_{_safe_name(c.contrast, 60)}" for c in contrasts]
    if len(stems) == 1:
        return stems
    return [f"{i:0{len(str(len(stems)))}}_{stem}" for i, stem in enumerate(stems, start=1)]


def _safe_name(name: str, max_length: int) -> str:
    return re.sub(r"[^A-Za-z0-9_.]+", "-", name)[:max_length].strip("-.") or "unnamed"
