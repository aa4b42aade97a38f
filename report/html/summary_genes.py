"""What the first screen says of a contrast's genes: how many changed, and which lead."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annograph.core.arrays import Integers
from annograph.core.measurements import count_significant
from annograph.core.options import Direction
from annograph.core.order import best_first
from annograph.core.ranking import Ranking, oriented
from annograph.core.results import SIGNIFICANT
from annograph.core.text import count, number, series
from annograph.report.contrasts import ContrastResults, RunResults
from annograph.report.results import by_direction, parse_list

TOP_OF_THE_LIST = 100
_GENES = 10
_AT = f"adjusted p ≤ {SIGNIFICANT}"


class Explained(NamedTuple):
    sentence: str
    others: list[str]
    """The top genes that no finding has."""


def how_many(results: ContrastResults) -> str:
    own = results.measurements
    measured = ~np.isnan(own.ranking.values)
    genes = count(measured.sum(), "gene")
    if results.unranked:
        up, down = (own.ranking.values > 0).sum(), (own.ranking.values < 0).sum()
        signs = "" if results.is_list else f", {up:,} up and {down:,} down"
        return f"The list has {count(up + down, 'gene')}{signs}, in a background of {genes}."
    if (listed := (measured & own.rows.has_row).sum()) < measured.sum():
        # A table with a background was filtered, so it says nothing of the other genes.
        lists = f"The table lists {listed:,} of {count(measured.sum(), 'measured gene')}."
        return f"{lists} {_how_many_changed(own.ranking, 'those')}"
    return _how_many_changed(own.ranking, genes)


def _how_many_changed(ranking: Ranking, genes: str) -> str:
    values = ranking.values
    up, down = (values > 0), (values < 0)
    unsigned = "" if ranking.signed else " The statistic has no sign, so none is up or down."
    if ranking.padj is not None and (significant := count_significant(ranking)) is not None:
        passes = ranking.padj <= SIGNIFICANT
        if not significant:
            return f"Of {genes}, none is significant ({_AT}).{unsigned}"
        signs = f": {(passes & up).sum():,} went up and {(passes & down).sum():,} went down"
        return f"Of {genes}, {significant:,} changed ({_AT}){signs * ranking.signed}.{unsigned}"
    untested = "The table has no adjusted p-values, so no gene is called significant."
    if ranking.effects is not None and ranking.signed:
        rose, fell = (ranking.effects >= 1).sum(), (ranking.effects <= -1).sum()
        return (
            f"Of {genes}, {rose:,} have a log fold change of 1 or more, and {fell:,} of −1 or "
            f"less. {untested}"
        )
    span = f"{number(np.fmin.reduce(values))} to {number(np.fmax.reduce(values))}"
    return f"The values of {genes} run from {span}. {untested}{unsigned}"


def other_rows(results: ContrastResults) -> str:
    own = results.measurements
    more = (own.significant_rows or 0) - (count_significant(own.ranking) or 0)
    rows = count(more, "significant row")
    return f"Not counted: {rows} with no gene, or with a repeated one." if more > 0 else ""


def top_genes(results: ContrastResults, direction: Direction) -> Integers:
    """List the genes that changed, best first. If some are significant, leave out the others."""
    ranking = results.measurements.ranking
    genes = best_first(ranking, direction)
    if ranking.padj is not None and count_significant(ranking):
        return genes[ranking.padj[genes] <= SIGNIFICANT]
    return genes


def _symbols(results: ContrastResults, genes: Integers) -> list[str]:
    return list(results.measurements.rows.genes["symbol"].take(genes.tolist()))


def leading_genes(
    results: ContrastResults, directions: Sequence[Direction]
) -> dict[str, list[list[str]]]:
    """Give, under each title, the first symbols of each direction."""
    if results.unranked:
        return {}
    ranking = results.measurements.ranking
    orders = {"Top genes": [top_genes(results, direction) for direction in directions]}
    # Among genes that are not significant, the largest changes are mostly noise.
    if ranking.effects is not None and count_significant(ranking):
        orders["Largest changes"] = [
            genes[np.argsort(-oriented(ranking.effects[genes], direction), kind="stable")]
            for genes, direction in zip(orders["Top genes"], directions, strict=True)
        ]
    return {
        title: [_symbols(results, genes[:_GENES]) for genes in own] for title, own in orders.items()
    }


def explained(
    results: ContrastResults, direction: Direction, runs: Sequence[RunResults]
) -> Explained:
    """Count the top genes that are in a module, or among the hits of a significant set."""
    top = top_genes(results, direction)
    symbols = _symbols(results, top if results.unranked else top[:TOP_OF_THE_LIST])
    parts, others = [], set(symbols)
    for run in runs:
        rows = by_direction(run.rows).get(direction, [])
        held = {gene for row in rows for gene in parse_list(row["genes"])}
        others -= held
        noun = "modules" if run is results.primary_run("modules") else "enriched sets"
        parts.append(f"the {noun} hold {sum(symbol in held for symbol in symbols):,}")
    genes = count(len(symbols), "gene")
    if results.is_list:
        among = f"the list's {genes}"
    elif count_significant(results.measurements.ranking) == 0:
        among = f"the {genes} at the {'bottom' if direction == 'down' else 'top'} of the ranking"
    else:
        either = " of either direction" * results.measurements.ranking.signed
        went = either if direction == "abs" else f" that went {direction}"
        among = f"the {'' if results.unranked else 'top '}{genes}{went}"
    return Explained(f"Of {among}, {series(parts)}.", [s for s in symbols if s in others])
