"""The sentences of the methods paragraph on how the genes were ranked."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from annograph.core.notes import FLIPPED, normalisation_in, tool_in
from annograph.core.text import count, listing
from annograph.report.contrasts import ContrastResults

_STATISTICS = {
    ("DESeq2", "stat"): "DESeq2's Wald statistic",
    ("limma", "t"): "limma's moderated t statistic",
    ("", "value"): "their values in the input table",
}
_COLLAPSE = {
    "strongest": "the one of largest magnitude was used",
    "mean": "their mean was used",
    "median": "their median was used",
}


def where(names: Sequence[str], contrasts: Sequence[ContrastResults]) -> str:
    """Name the contrasts that a sentence is about, unless they are all.

    An experiment stands for its contrasts if it is about all of them.
    """
    meant = set(names)
    partly = {c.experiment for c in contrasts if c.name not in meant}
    own = [c.name if c.experiment in partly else c.experiment for c in contrasts if c.name in meant]
    return f" in {listing(dict.fromkeys(own), 4)}" if partly else ""


def input_sentences(contrasts: Sequence[ContrastResults]) -> list[str]:
    """Say each thing once, and together with the others that are true of the same contrasts."""
    clauses = defaultdict(list)
    for describe in (_normalisation, _ranking, _sign, _duplicates, _background):
        alike = defaultdict(list)
        for results in contrasts:
            alike[describe(results)].append(results.name)
        for text in filter(None, alike):
            clauses[where(alike[text], contrasts)].append(text)
    sentences = [f"{text}." for text in clauses.pop("", ())]
    for scope, texts in clauses.items():
        joined = "; ".join(text[0].lower() + text[1:] for text in texts)
        sentences.append(f"In{scope.removeprefix(' in')}, {joined}.")
    return sentences


def _normalisation(results: ContrastResults) -> str:
    return normalisation_in(results.notes)


def _ranking(results: ContrastResults) -> str:
    if results.unranked:
        genes = count(np.count_nonzero(np.nan_to_num(results.measurements.ranking.values)), "gene")
        kind = "" if results.is_list else ", marked as up or down,"
        return f"An unranked list of {genes}{kind} was analysed"
    tool, statistic = tool_in(results.notes), results.statistic
    named = _STATISTICS.get((tool, statistic), f"{statistic} from {tool}" if tool else statistic)
    unsigned = "" if results.measurements.ranking.signed else ", which has no sign"
    return f"Genes were ranked by {named}{unsigned}"


def _sign(results: ContrastResults) -> str:
    return "The signs of the input were reversed" if FLIPPED in results.notes else ""


def _duplicates(results: ContrastResults) -> str:
    if results.unranked or "duplicate" not in set(results.measurements.rows.others["status"]):
        return ""
    return f"Where several rows matched one gene, {_COLLAPSE[results.collapse]}"


def _background(results: ContrastResults) -> str:
    measured = ~np.isnan(results.measurements.ranking.values)
    if not results.unranked and not (measured & ~results.measurements.rows.has_row).any():
        return ""
    genes = f"{measured.sum():,}"
    background = f"{genes} measured genes"
    if results.genome:
        background = f"the {genes} genes that were annotated or in the input"
    others = "" if results.unranked else ", and those without a value counted as unchanged"
    return f"The background was {background}{others}"
