"""Joining genes to the lab's own nodes."""

from typing import NamedTuple

import pandas as pd

from annograph.api.lookup import find_taxa
from annograph.core.errors import InputError
from annograph.core.monitor import inform, parameter, progress
from annograph.core.options import LinkOptions
from annograph.core.organisms import organism_name
from annograph.core.text import count, listing
from annograph.loader.experiments.mapping import RowMapping
from annograph.loader.genes.index import NameIndex
from annograph.loader.genes.organism import identify_organism
from annograph.loader.genes.variants import suggest_source
from annograph.queries.genes import read_genes
from annograph.queries.lab import Field, Pair, change_links, read_lab_links, read_values
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction


class _Plan(NamedTuple):
    taxon: str
    mapping: pd.DataFrame
    new: set[Pair]
    stale: list[str]


def link(store: Store, label: str, options: LinkOptions) -> pd.DataFrame:
    field = Field(label, options.property)

    def write(tx: Transaction) -> _Plan:
        plan = _plan(tx, field, options.taxon)
        change_links(tx, field, plan.new, plan.stale)
        return plan

    with progress(f"Linking {label}"):
        plan = store.read(lambda tx: _plan(tx, field, options.taxon))
        if not options.dry_run and (plan.new or plan.stale):
            plan = store.write(write)
    inform(_summary(plan, options.dry_run))
    return plan.mapping


def _plan(tx: Transaction, field: Field, given: str | int | None) -> _Plan:
    nodes = read_values(tx, field)
    values, title = list(nodes), ".".join(field)
    indexes = {taxon: NameIndex(read_genes(tx, taxon).current) for taxon in find_taxa(tx, given)}
    taxon = (
        next(iter(indexes)) if len(indexes) == 1 else identify_organism([values], indexes, title)
    )
    if not taxon:
        raise InputError(
            f"few of the values of {title} are genes of any one organism: {listing(values, 3)}. "
            f"Check {parameter('property')}, or choose with {parameter('taxon')} from "
            f"{listing(indexes)}."
        )
    mapping = RowMapping(pd.DataFrame({"value": values}), indexes[taxon]).table()
    if (mapping["status"] == "unmapped").all():
        raise InputError(
            f"no value of {title} is a gene of {organism_name(taxon)}: {listing(values, 3)}. "
            + suggest_source(values, "property")
        )
    # Two names of one gene are not duplicates here: both are linked.
    mapping["status"] = mapping["status"].replace("duplicate", "mapped")
    mapping["nodes"] = [len(own) for own in nodes.values()]
    genes = zip(mapping["gene_id"].tolist(), nodes.values(), strict=True)
    wanted = {(gene, node) for gene, own in genes if gene for node in own}
    made = read_lab_links(tx, field, taxon)
    stale = [link for pair, link in made.items() if pair not in wanted]
    return _Plan(taxon, mapping, wanted - made.keys(), stale)


def _summary(plan: _Plan, dry_run: bool) -> str:
    mapping = plan.mapping
    made, removed = ("Would make", "remove") if dry_run else ("Made", "removed")
    lines = [
        f"{(mapping['status'] == 'mapped').sum():,} of {count(len(mapping), 'value')} matched "
        f"a gene of {organism_name(plan.taxon)}.",
        f"{made} {count(len(plan.new), 'link')}"
        + (f", and {removed} {len(plan.stale):,} whose value has gone." if plan.stale else "."),
    ]
    for status, rows in mapping[mapping["status"] != "mapped"].groupby("status"):
        lines.append(f"Left out as {status}: {listing(rows['input_id'])}.")
    return "\n".join(lines)
