"""The report: one HTML file that works offline.

The strongest contrast is plain HTML. The other contrasts and all the tables are compressed inside
the file, and the browser unpacks them when they are needed.
"""

import gzip
import hashlib
import json
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from annograph.core.files import replacing
from annograph.core.monitor import progress
from annograph.core.results import Findings
from annograph.report.contrast_groups import ContrastGroup, groupings
from annograph.report.contrasts import COLLECTIONS, ContrastResults, by_contrast
from annograph.report.figures.networks import TOP_EVIDENCE
from annograph.report.figures.ontology import TermHierarchy
from annograph.report.html.across import STRONG_SCORE, heatmap_data, heatmap_layout, recurring
from annograph.report.html.environment import asset, environment
from annograph.report.html.figures import page_figures, strongest_first
from annograph.report.html.gene_data import gene_data
from annograph.report.html.identifiers import mapping_sentences
from annograph.report.html.methods_text import methods_section, run_sentences
from annograph.report.html.summary import contrast_summary
from annograph.report.html.tables import GLOSSARY, page_tables
from annograph.report.modules import ModuleRow
from annograph.report.results import DIRECTIONS
from annograph.report.tables import REPORT_EXTENSIONS, check_output

_SCRIPTS = (
    *("elements", "data", "address", "pictures", "keyboard", "saving", "filters", "tables"),
    *("heatmaps", "results", "cells", "genes", "search", "print", "page"),
)


def write_report(findings: Findings, path: Path, notices: Sequence[str] = ()) -> None:
    """Write the page, whole or not at all. It opens with the `notices`."""
    check_output(path, REPORT_EXTENSIONS)
    templates, contrasts = _templates(), by_contrast(findings)
    tables = page_tables(contrasts, findings.mapping)
    shared = {
        "truncation_notes": tables.truncation_notes,
        "collections": [name for name in COLLECTIONS if any(c.scored(name) for c in contrasts)],
        "total": len(contrasts),
    }
    sections = []
    with progress("Writing the report", len(contrasts)) as advance:
        for figures in page_figures(contrasts, TermHierarchy.from_table(findings.dag)):
            template = templates.get_template("contrast.html")
            sections.append(template.render(shared, results=figures.results, figures=figures))
            advance(1)
    first, groups = strongest_first(contrasts)[0], groupings(findings.contrasts)
    genes, numbers = gene_data(contrasts)
    packed = {
        "tables": _json({"glossary": GLOSSARY, **tables.tables}),
        "about": _json(_about(findings, contrasts, groups)),
        "genes": _json(genes),
        "numbers": numbers,
    }
    if len(sections) > 1:
        packed |= {str(position): html.encode() for position, html in enumerate(sections)}
    script = "\n".join(asset(f"{name}.js") for name in _SCRIPTS)
    page = templates.get_template("report.html").render(
        shared | _across(findings, contrasts),
        contrasts=contrasts,
        experiments=mapping_sentences(findings),
        notices=notices,
        first=first,
        opening=Markup(sections[first]),
        groupings=groups,
        packed={name: _compress(data) for name, data in packed.items()},
        methods=methods_section(contrasts, compared=bool(findings.comparisons)),
        style=Markup(asset("report.css")),
        script=Markup(script),
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with replacing(path) as draft:
        draft.write_bytes(page.encode())


def _across(findings: Findings, contrasts: Sequence[ContrastResults]) -> dict[str, Any]:
    """Gather what the template needs for the section on all contrasts."""
    compared = findings.comparisons
    # A module's label describes only some of its genes, so the headline names whole sets.
    headline = "sets" if "sets" in compared else next(iter(compared), None)
    runs = (run for results in contrasts for own in results.by_method.values() for run in own)
    shown = {run.evidence: run.shown_evidence for run in runs}
    return {
        "heatmaps": {name: shown.get(own, own) for name, (own, _) in compared.items()},
        "outdated": sum(bool(results.outdated) for results in contrasts),
        "recurring": recurring(headline, compared[headline][1], contrasts) if headline else {},
        "lists": [c.name for c in contrasts if c.is_list],
        "unsigned": [c.name for c in contrasts if not c.measurements.ranking.signed],
    }


def _about(
    findings: Findings, contrasts: Sequence[ContrastResults], groups: dict[str, list[ContrastGroup]]
) -> dict[str, Any]:
    """Describe the contrasts and the heatmaps to the page's script."""
    positions = {results.name: position for position, results in enumerate(contrasts)}
    return {
        "contrasts": [
            {
                "name": results.name,
                "experiment": results.experiment,
                "organism": results.organism,
                "statistic": results.statistic,
                "unranked": results.unranked,
                "signed": results.measurements.ranking.signed,
                "words": {key: heading.lower() for key, heading in results.headings.items()},
            }
            for results in contrasts
        ],
        **heatmap_layout(groups),
        "heatmaps": {
            name: heatmap_data(table, positions)
            for name, (_, table) in findings.comparisons.items()
        },
    }


def _evidence_rows(module: ModuleRow) -> str:
    """Write every link of a module for the page's script, with its genes as positions."""
    links = [(link.name, link.id, sorted(link.members)) for link in module.links]
    return _json({"genes": module.genes, "links": links}).decode()


def _templates() -> Environment:
    templates = environment()
    templates.filters["evidence_rows"] = _evidence_rows
    templates.globals.update(
        COLLECTIONS=COLLECTIONS,
        DIRECTIONS=DIRECTIONS,
        GLOSSARY=GLOSSARY,
        STRONG_SCORE=STRONG_SCORE,
        TOP_EVIDENCE=TOP_EVIDENCE,
        contrast_summary=contrast_summary,
        run_sentences=run_sentences,
    )
    return templates


def _json(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()


def _compress(data: bytes) -> Markup:
    return Markup(b64encode(gzip.compress(data, 5, mtime=0)).decode())
