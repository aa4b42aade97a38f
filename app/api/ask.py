"""Users' Cypher, the library of named queries, and the profile of one gene."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from annograph.api.lookup import resolve
from annograph.api.outdated import retry_if_outdated
from annograph.api.profile import gene_values, profile
from annograph.core.errors import InputError
from annograph.core.monitor import command, progress, warn
from annograph.core.options import QueryOptions
from annograph.core.results import META
from annograph.core.spooled_table import Table
from annograph.queries.catalog import NamedQuery, library, named_query
from annograph.queries.changes import review_query
from annograph.queries.experiments import read_metadata_labels
from annograph.store.client.store import Store
from annograph.store.client.transaction import LITERAL

_PROPERTY = re.compile(rf"{LITERAL}|\w\.(?P<read>\w+)|[{{,]\s*(?P<matched>\w+)\s*:", re.DOTALL)


def query(
    store: Store, cypher_or_name: str, parameters: Mapping[str, Any], options: QueryOptions
) -> pd.DataFrame:
    if named := named_query(cypher_or_name):
        arguments = _arguments(store, named, parameters)
        if named.name == "gene_values":
            return retry_if_outdated(lambda: gene_values(store, arguments))
        return store.query(store.labelled(named.text), arguments, timeout=options.timeout)
    if options.write:
        store.create()
    table = store.query(
        cypher_or_name,
        parameters,
        write=options.write,
        timeout=options.timeout,
        review=review_query,
    )
    if not options.write:
        _suggest_metadata(store, cypher_or_name, table)
    return table


def query_spooled(
    store: Store, cypher_or_name: str, parameters: Mapping[str, Any], options: QueryOptions
) -> Table:
    """Do the same as `query`, but keep a large result of read-only Cypher in a temporary file."""
    if options.write or named_query(cypher_or_name):
        return query(store, cypher_or_name, parameters, options)
    table = store.query_spooled(cypher_or_name, parameters, options.timeout)
    if isinstance(table, pd.DataFrame):
        _suggest_metadata(store, cypher_or_name, table)
    return table


def query_text(store: Store, name: str, parameters: Mapping[str, Any]) -> str:
    if not (named := named_query(name)):
        raise InputError(
            f"only a query of the library can be shown. Name one from {command('list queries')}."
        )
    text = named.with_values(_arguments(store, named, parameters)) if parameters else named.text
    return store.labelled(text)


def queries() -> pd.DataFrame:
    rows = [(named.name, named.summary, named.signature) for named in library().values()]
    return pd.DataFrame(rows, columns=["name", "description", "parameters"])


def gene(store: Store, name: str, taxon: str | None) -> pd.DataFrame:
    with progress(f"Reading {name}"):
        return retry_if_outdated(lambda: profile(store, name, taxon))


def _arguments(store: Store, named: NamedQuery, parameters: Mapping[str, Any]) -> dict[str, Any]:
    typed = named.arguments(parameters)
    return store.read(lambda tx: resolve(tx, typed))


def _suggest_metadata(store: Store, cypher: str, table: pd.DataFrame) -> None:
    """Say how the metadata that a query names is stored.

    Neo4j takes an unknown property as null, which gives no rows, a count of zero or an empty
    column.
    """
    counts_nothing = len(table) == 1 and 0 in table.select_dtypes("integer").to_numpy()
    if not (table.empty or counts_nothing or table.isna().all().any()):
        return
    used = {match["read"] or match["matched"] for match in _PROPERTY.finditer(cypher)} - {None}
    keys = sorted({key.removeprefix(META) for key in used})
    found = store.read(lambda tx: read_metadata_labels(tx, keys)) if keys else {}
    for key, labels in found.items():
        nodes = " and ".join(store.prefix + label for label in labels)
        warn(f"The metadata {key} is stored as text, in {META}{key} of {nodes} nodes.")
