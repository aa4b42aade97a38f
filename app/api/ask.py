"""Cypher for users, the library of named queries, and one gene at a glance."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from annograph.api.lab import Lab
from annograph.api.lookup import find_gene, resolve
from annograph.core.errors import InputError
from annograph.core.progress import progress
from annograph.queries.catalog import library, named_query
from annograph.queries.changes import review_query
from annograph.queries.profile import read_profile


class Asking(Lab):
    def query(
        self,
        cypher_or_name: str,
        param: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        timeout: float = 60,
        **parameters: Any,
    ) -> pd.DataFrame:
        """Run Cypher as it is typed, or a query of the library by its name.

        Parameters are keywords, or the items of `param`. Cypher can only read, unless `write` is
        given, and is stopped after `timeout` seconds; 0 is no limit. A write that changes values or
        evidence outdates the runs that rested on them.
        """
        given = {**(param or {}), **parameters}
        if not (named := named_query(cypher_or_name)):
            if write:
                self._store.create()
            return self._store.query(
                cypher_or_name, given, write=write, timeout=timeout, review=review_query
            )
        typed = named.arguments(given)
        arguments = self._store.read(lambda tx: resolve(tx, typed))
        return self._store.query(self._store.labelled(named.text), arguments, timeout=timeout)

    def query_text(
        self, name: str, param: Mapping[str, Any] | None = None, **parameters: Any
    ) -> str:
        """A library query with this store's labels, to paste into Neo4j Browser.

        If any parameter is given, the values of all are written into it.
        """
        if not (named := named_query(name)):
            raise InputError("--show prints a query of the library. Name one from `list queries`.")
        if not (given := {**(param or {}), **parameters}):
            return self._store.labelled(named.text)
        typed = named.arguments(given)
        arguments = self._store.read(lambda tx: resolve(tx, typed))
        return self._store.labelled(named.written_out(arguments))

    def queries(self) -> pd.DataFrame:
        """The library: each query's name, what it answers, and its parameters."""
        rows = [(query.name, query.summary, query.signature) for query in library().values()]
        return pd.DataFrame(rows, columns=["name", "description", "parameters"])

    def gene(self, name: str | int, taxon: str | int | None = None) -> pd.DataFrame:
        """One gene's names and evidence, and its value, rank and modules in every contrast.

        `kind` says what a row is: gene, xref, alias, term, substrate, set, partner or contrast.
        `rank` is the gene's place in its `direction` among the `measured` genes. `modules` are
        those of the current runs, and `module_evidence` names the evidence of each.
        """
        with progress(f"Reading {name}"):
            return self._store.read(lambda tx: read_profile(tx, find_gene(tx, str(name), taxon)))
