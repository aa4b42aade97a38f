"""Write a methods paragraph for a paper from the stored runs."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from annograph.core.evidence import HUB_GENES
from annograph.core.ranking import is_mostly_zero
from annograph.core.results import LARGEST_SET, MethodInfo
from annograph.core.text import count, listing, series
from annograph.report.contrasts import ACTIVITY, ContrastResults, evidence_used
from annograph.report.html.methods_input import input_sentences, where
from annograph.report.html.references import REFERENCES
from annograph.report.results import Row

_EVIDENCE = {
    "go": "GO annotations",
    "go:bp": "GO biological processes",
    "go:mf": "GO molecular functions",
    "go:cc": "GO cellular components",
    "substrates": "shared substrates",
    "regulators": "the loaded regulons",
    "all": "all loaded evidence",
}
_DIRECTIONS = {
    "up": " Only the genes that went up were analysed in this way.",
    "down": " Only the genes that went down were analysed in this way.",
    "abs": " For this, genes were ranked by the magnitude of their change, whatever its sign.",
}
_SCORED_DIRECTIONS = {
    "up": " Only positive scores were kept.",
    "down": " Only negative scores were kept.",
    "abs": " These scores are of the magnitudes of the values and weights.",
}
_SAMPLE_TEST = (
    "Modules and sets{} also had to pass a test on the replicates at the same level (p_labels): "
    "each set's sum of squared moderated t was compared with the largest of any set under permuted "
    "sample labels or, for small and multi-group designs, random rotations (Langsrud 2005)."
)
_ACTIVITY = (
    "The activity score of a set is the t statistic of a linear model of all measured genes' "
    "values on the set's weights (Badia-i-Mompel et al. 2022)."
)
_COUNT_TEST = (
    "Since most values{} were 0, a set's p-value was the larger of two: from the t test, and from "
    "a binomial test on the number of its genes that changed."
)
_ACTIVITY_TEST = (
    "Scored sets{} also had to pass a family-wise test on the replicates at the same level "
    "(p_labels), under permuted sample labels or random rotations (Langsrud 2005)."
)
_NOT_EVIDENCE = {"names": "Gene names", "orthologs": "Orthologs"}


@dataclass(frozen=True)
class MethodsSection:
    """The methods paragraph, its references, and every source and parameter."""

    paragraph: str
    references: list[str]
    sources: list[dict[str, Any]]
    settings: list[tuple[str, str, str]]
    """Each distinct run: its method, its parameters and the contrasts that it ran on."""


def methods_section(contrasts: Sequence[ContrastResults], compared: bool = False) -> MethodsSection:
    """Describe each distinct way in which a method was run, and the heatmaps if `compared`."""
    distinct = _distinct_runs(contrasts)
    runs = [run for run, _ in distinct]
    sources = list({_key(s): s for run in runs for s in run["sources"]}.values())
    sentences = input_sentences(contrasts)
    if runs:
        versions = series(sorted({str(run["version"]) for run in runs}))
        sentences.append(f"The data were analysed with annograph {versions}.")
    methods = {method.name: method for results in contrasts for method in results.methods}
    for run, names in (pair for pair in distinct if pair[0]["method"] != ACTIVITY):
        parameters = run["parameters"] | {"evidence": evidence_used(run)}
        text = run_sentences(methods[run["method"]], parameters, where(names, contrasts))
        sentences.append(text + _direction(_DIRECTIONS, run, names, contrasts))
    sentences += _sample_test(contrasts, _SAMPLE_TEST, lambda method: method != ACTIVITY)
    scored = _activity_sentences(distinct, contrasts)
    if scored or compared:
        sentences += [_ACTIVITY, *["Contrasts were compared by these scores."] * compared, *scored]
    origins = defaultdict(list)
    for source in sources:
        origins[_NOT_EVIDENCE.get(source["kind"], "The evidence")].append(_source(source))
    sentences += [f"{what} came from {series(names)}." for what, names in origins.items()]
    paragraph = " ".join(sentences).replace(
        " GO ", " Gene Ontology (GO; Ashburner et al. 2000) ", 1
    )
    return MethodsSection(
        paragraph,
        [reference for short, reference in REFERENCES.items() if short in paragraph],
        sources,
        [(run["method"], _settings(run), _scope(names, contrasts)) for run, names in distinct],
    )


def _sample_test(
    contrasts: Sequence[ContrastResults], sentence: str, applies: Callable[[str], bool]
) -> list[str]:
    """Return the sentence with its scope, if a method that it `applies` to used replicates."""
    tested = [
        results.name
        for results in contrasts
        if any(applies(run["method"]) and pd.notna(run["held_back"]) for run in results.runs)
    ]
    return [sentence.format(where(tested, contrasts))] if tested else []


def _direction(
    sentences: dict[str, str], run: Row, names: list[str], contrasts: Sequence[ContrastResults]
) -> str:
    """Say which direction a run was limited to, if its contrasts have two."""
    has_two = any(len(c.directions) > 1 for c in contrasts if c.name in names)
    return sentences.get(run["parameters"].get("direction"), "") if has_two else ""


def _activity_sentences(
    distinct: Sequence[tuple[Row, list[str]]], contrasts: Sequence[ContrastResults]
) -> list[str]:
    """Describe activity once, with each evidence that it was run on."""
    alike: dict[str, list[str]] = {}
    for run, names in (pair for pair in distinct if pair[0]["method"] == ACTIVITY):
        parameters = run["parameters"] | {"evidence": evidence_used(run)}
        low, high = parameters["min_size"], parameters["max_size"]
        sizes = (
            f"{low:,} to {high:,} measured genes"
            if high
            else f"at least {count(low, 'measured gene')} (and at most {LARGEST_SET}, "
            "unless they were regulons, signatures or weighted sets)"
        )
        ending = (
            f"were scored{where(names, contrasts)} if they had {sizes}, and listed up to a "
            f"q-value of {parameters['alpha']:g} (Benjamini and Hochberg 1995)."
            f"{_direction(_SCORED_DIRECTIONS, run, names, contrasts)}"
        )
        projected = any(source["kind"] == "orthologs" for source in run["sources"])
        through = (
            " (of another organism, through orthologs, and shown with its symbols)"
            if projected
            else ""
        )
        alike.setdefault(ending, []).append(_evidence(parameters) + through)
    if not alike:
        return []
    counted = [c.name for c in contrasts if c.activity and _is_mostly_zero(c)]
    return [
        *(f"Sets from {series(evidence)} {ending}" for ending, evidence in alike.items()),
        "These q-values are corrected within each source, and take genes as independent.",
        *[_COUNT_TEST.format(where(counted, contrasts))] * bool(counted),
        *_sample_test(contrasts, _ACTIVITY_TEST, lambda method: method == ACTIVITY),
    ]


def _is_mostly_zero(results: ContrastResults) -> bool:
    ranking = results.measurements.ranking
    return bool(is_mostly_zero(int((ranking.values == 0).sum()), ranking.measured))


def _key(value: object) -> str:
    return json.dumps(value, sort_keys=True, default=str)


def _distinct_runs(contrasts: Sequence[ContrastResults]) -> list[tuple[Row, list[str]]]:
    distinct: dict[str, tuple[Row, dict[str, None]]] = {}
    for results in contrasts:
        for run in results.runs:
            key = _key([run[part] for part in ("method", "version", "parameters", "sources")])
            distinct.setdefault(key, (run, {}))[1][results.name] = None
    return [(run, list(names)) for _, (run, names) in sorted(distinct.items())]


def _scope(names: list[str], contrasts: Sequence[ContrastResults]) -> str:
    return f"all {len(names):,}" if len(names) == len(contrasts) > 1 else listing(names, 4)


def _settings(run: Row) -> str:
    return ", ".join(f"{name} = {_key(value)}" for name, value in run["parameters"].items())


def _source(source: dict[str, Any]) -> str:
    return (
        f"{source['name']} (release {source['release']})" if source["release"] else source["name"]
    )


def _evidence(parameters: dict[str, Any]) -> str:
    names = list(parameters.get("evidence") or ())
    text = series([_EVIDENCE.get(name, name) for name in names]) or "the loaded evidence"
    if parameters.get("propagate"):
        text += " (inherited by parent terms)"
    if codes := parameters.get("exclude_codes"):
        text += f" without the evidence codes {series(list(codes))}"
    return text


def _module_sentences(parameters: dict[str, Any], scope: str) -> str:
    text = (
        f"Modules of connected genes{scope} were found by graph-based iterative "
        f"Group Analysis (GiGA; Breitling et al. 2004a) on {_evidence(parameters)}, with a size "
        f"limit of {parameters['max_size']:,} genes."
    )
    if parameters["classic"]:
        return f"{text} As in that paper, those with p < 1/N were kept, for N genes in the graph."
    text += (
        " Unlike in that paper, a module grew only from evidence that was itself enriched at the "
        "top of the ranking, and took in well-ranked genes that share its evidence; evidence with "
        f"more than {parameters['max_evidence']:,} genes was left out."
    )
    if not parameters["permutations"]:
        return f"{text} Modules were kept at a Bonferroni-adjusted p ≤ {parameters['alpha']:g}."
    return (
        f"{text} P-values were adjusted against {count(parameters['permutations'], 'permutation')} "
        f"of the genes (seed {parameters['seed']}), and modules were kept "
        f"at adjusted p ≤ {parameters['alpha']:g}."
    )


def _theme_sentences(parameters: dict[str, Any], scope: str) -> str:
    return (
        f"Sets of {parameters['min_size']:,} to {parameters['max_size']:,} genes from "
        f"{_evidence(parameters)} were tested{scope} by iterative Group Analysis (iGA; Breitling "
        "et al. 2004b), with exact minimum-hypergeometric p-values (Eden et al. 2007) and a false "
        f"discovery rate of {parameters['alpha']:g} (Benjamini and Hochberg 1995); significant "
        "sets with largely the same genes were grouped into themes."
    )


def _depth_sentences(parameters: dict[str, Any], scope: str) -> str:
    kernel = f"the {parameters['kernel']} kernel"
    kernel += (
        f" (a = {parameters['a']:g}, p = {parameters['p']})"
        if parameters["kernel"] == "walk"
        else ""
    )
    text = (
        f"Genes and functions{scope} were ranked by kernelized spatial depth (KSD; Gao et al. "
        f"2009) with {kernel}, on the graph of genes and {_evidence(parameters)}, with related "
        f"terms joined within {count(parameters['levels'], 'level')} at c = {parameters['c']:g}."
    )
    if parameters.get("classic", True):
        return text
    return (
        f"{text} Unlike in that paper, no terms were joined through an ancestor of more than "
        f"{HUB_GENES} genes, and functions were ranked by the z-score of their depth among the "
        f"top genes, against permutations of the genes (seed {parameters['seed']})."
    )


def _pagerank_sentences(parameters: dict[str, Any], scope: str) -> str:
    method = (
        "GeneRank (Morrison et al. 2005), which restarts at genes in proportion to their values"
        if parameters["generank"]
        else "PageRank (Brin and Page 1998)"
    )
    return (
        f"Genes and functions{scope} were ranked by {method}, with a damping factor of "
        f"{parameters['damping']:g}, on the graph of genes and {_evidence(parameters)}."
    )


_SENTENCES = {
    "modules": _module_sentences,
    "themes": _theme_sentences,
    "depth": _depth_sentences,
    "pagerank": _pagerank_sentences,
}


def run_sentences(method: MethodInfo, parameters: dict[str, Any], scope: str = "") -> str:
    """Describe one run. `scope` names its contrasts, as `where` does."""
    if describe := _SENTENCES.get(method.section or method.name):
        return describe(parameters, scope)
    return f"{method.title} was run{scope} on {_evidence(parameters)}."
