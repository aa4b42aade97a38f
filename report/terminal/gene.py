"""Print the profile of one gene on a terminal."""

from collections import defaultdict
from itertools import islice
from textwrap import fill
from typing import TextIO

import pandas as pd
from rich.console import Console
from rich.table import Table

from annograph.core.organisms import organism_name
from annograph.core.text import count, listing, printable, shorten

_MAX_CONTRASTS = 20
_MAX_GENES = 4
_MAX_NAMES = 6
_HEADINGS = {
    "xref": "Ids",
    "alias": "Aliases",
    "molecular_function": "Function",
    "biological_process": "Process",
    "cellular_component": "Component",
    "term": "Terms",
    "substrate": "Substrates",
    "set": "Sets",
    "partner": "Partners",
    "ortholog": "Orthologs",
}


def print_gene(profile: pd.DataFrame, stream: TextIO) -> None:
    """Show the table of `Graph.gene` as a page: names, evidence, and the highest ranks."""
    console = Console(file=stream, markup=False, highlight=False, emoji=False)
    gene = profile.iloc[0].fillna("")
    title = f"{gene['symbol']} ({gene['gene_id']}), {organism_name(gene['taxon'])}"
    console.print(printable(title), style="bold")
    if gene["name"]:
        console.print(fill(printable(gene["name"]), console.width))
    console.print()
    console.print(_annotation_table(profile))
    contrasts = profile[profile["kind"] == "contrast"]
    if gene["gene_id"] not in set(contrasts["gene_id"]):
        console.print("No stored contrast measured it.")
    by_gene = contrasts.groupby("gene_id", sort=False)
    for gene_id, own in islice(by_gene, _MAX_GENES):
        subject = "Measured"
        if gene_id != gene["gene_id"]:
            subject = f"Its ortholog {_with_organism(own).iloc[0]} is measured"
        in_modules = int(own["modules"].map(bool).sum())
        heading = f"{subject} in {count(len(own), 'contrast')}, and in a module in {in_modules:,}."
        console.print(f"\n{printable(heading)}", style="bold")
        console.print(_rank_table(own, console.width))
    shown = f"The top {_MAX_CONTRASTS}, modules first. " * any(by_gene.size() > _MAX_CONTRASTS)
    shown += f"{_MAX_GENES} of {by_gene.ngroups} genes. " * (by_gene.ngroups > _MAX_GENES)
    console.print(f"\n{shown}For everything: --out FILE.tsv, or a pipe.", style="dim")


def _with_organism(rows: pd.DataFrame) -> pd.Series[str]:
    return rows["symbol"] + " (" + rows["taxon"].map(organism_name) + ")"


def _annotation_table(profile: pd.DataFrame) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim", no_wrap=True)
    grid.add_column(overflow="fold")
    topics = profile["namespace"].where(profile["namespace"].isin(_HEADINGS), profile["kind"])
    names = (
        profile["name"].fillna(profile["id"]).mask(topics == "ortholog", _with_organism(profile))
    )
    for topic, heading in _HEADINGS.items():
        if own := names[topics == topic].drop_duplicates().tolist():
            grid.add_row(heading, printable(listing(own, _MAX_NAMES)))
    return grid


def _modules(labels: list[str], evidence: list[str]) -> str:
    """Join the labels of one contrast's modules, followed by the evidence of their run."""
    by_evidence = defaultdict(list)
    for label, name in zip(labels, evidence, strict=True):
        by_evidence[name].append(label)
    return "; ".join(f"{', '.join(own)} [{name}]" for name, own in by_evidence.items())


def _rank_table(contrasts: pd.DataFrame, width: int) -> Table:
    best = contrasts.assign(
        outside_modules=~contrasts["modules"].map(bool),
        share=contrasts["rank"] / contrasts["measured"],
    )
    best = best.sort_values(["outside_modules", "share"]).head(_MAX_CONTRASTS)
    experiments = contrasts["experiment"].unique()
    names = (
        best["contrast"] if len(experiments) == 1 else best["experiment"] + "/" + best["contrast"]
    )
    columns = {
        f"contrast of {experiments[0]}" if len(experiments) == 1 else "contrast": names.tolist(),
        "value": [f"{value:.3g}" for value in best["value"]],
        "rank": [
            "" if pd.isna(rank) else f"{rank:,} {direction:<4}"
            for rank, direction in zip(best["rank"], best["direction"], strict=True)
        ],
        "modules": list(map(_modules, best["modules"], best["module_evidence"], strict=True)),
    }
    widths = [max(map(len, [name, *cells])) for name, cells in columns.items()]
    room = max(width - widths[1] - widths[2] - 6, 20)
    widths[0] = min(widths[0], max(room - widths[3], room * 2 // 3))
    widths[3] = room - widths[0]
    grid = Table(box=None, pad_edge=False, header_style="underline")
    for name, limit in zip(columns, widths, strict=True):
        number = name in ("value", "rank")
        grid.add_column(
            shorten(printable(name), limit), justify="right" if number else "left", no_wrap=True
        )
    for name, value, rank, modules in zip(*columns.values(), strict=True):
        # Contrasts differ at the end of their names, and modules at the start.
        name = shorten(printable(name)[::-1], widths[0])[::-1]
        grid.add_row(name, value, rank, shorten(printable(modules), widths[3]))
    return grid
