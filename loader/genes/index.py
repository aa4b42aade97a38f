"""Matching identifiers to the genes of one organism."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from annograph.core.arrays import Flags, Integers
from annograph.core.genes import Gene
from annograph.loader.genes.variants import (
    ACCESSION,
    group_members,
    joined_names,
    name_before_r,
    names_before_spreadsheet,
    strip_version_and_prefix,
)

_Lookup = dict[str, tuple[int, ...]]


class Match(NamedTuple):
    candidates: Sequence[int] = ()
    """Positions in the index's genes."""
    matched_by: str = ""
    """How it matched: "id", "symbol", "alias", "case" or "repair"."""
    failure: str = "unmapped"
    """Why there is no gene: "unmapped", "ambiguous" or "damaged". It is "" if there is one."""

    @property
    def gene(self) -> int:
        return -1 if self.failure else self.candidates[0]


class NameIndex:
    """Looks up genes by id or cross-reference, then symbol, then alias, then ignoring case."""

    def __init__(self, genes: Sequence[Gene]) -> None:
        self.genes = genes
        self._matches: dict[str, Match] = {}
        self._exact = [
            ("id", _lookup(gene.xrefs or (gene.id,) for gene in genes)),
            ("symbol", _lookup((gene.symbol,) for gene in genes)),
            ("symbol", _lookup(gene.other_symbols for gene in genes)),
            ("alias", _lookup(gene.aliases for gene in genes)),
        ]

    def match(self, identifier: str) -> Match:
        """Return the gene that an identifier refers to, or the reason why there is none."""
        if identifier not in self._matches:
            self._matches[identifier] = self._match(identifier.strip())
        return self._matches[identifier]

    def match_all(self, identifiers: Sequence[str]) -> list[Match]:
        known = self._matches.get
        return [known(identifier) or self.match(identifier) for identifier in identifiers]

    @cached_property
    def placeholders(self) -> Flags:
        """Which genes are placeholders, followed by False for position -1."""
        return np.array([*(gene.is_placeholder for gene in self.genes), False])

    @cached_property
    def labels(self) -> pd.DataFrame:
        """The genes' `id` and `symbol`, followed by a blank row for position -1."""
        rows = [*(gene[:2] for gene in self.genes), ("", "")]
        return pd.DataFrame(rows, columns=["id", "symbol"], dtype="str")

    def _match(self, identifier: str) -> Match:
        if found := self._match_name(identifier):
            return found
        if _is_plain(identifier):
            return Match()
        if joined := joined_names(identifier):
            matches = [self.match(name) for name in joined]
            return min(matches, key=lambda match: (bool(match.failure), not match.candidates))
        if members := group_members(identifier):
            return self._match_group(members)
        if (name := name_before_r(identifier)) and (found := self._match_name(name)):
            return found if found.failure else found._replace(matched_by="repair")
        if (names := names_before_spreadsheet(identifier)) is not None:
            # Symbols such as SEPT2 have since been renamed, so aliases are searched too.
            genes = sorted(
                {
                    g
                    for name in names
                    for by in self._casefolded
                    for g in by.get(name.casefold(), ())
                }
            )
            return Match(genes, "repair", "") if len(genes) == 1 else Match(genes, "", "damaged")
        return Match()

    def _match_group(self, members: list[str]) -> Match:
        """Match a group to a gene if all its members are that gene's."""
        # An unknown accession is most likely an unreviewed entry of the same gene.
        matches = [
            match
            for member in members
            if (match := self.match(member)).candidates or not re.match(ACCESSION, member)
        ]
        genes = sorted({gene for match in matches for gene in match.candidates})
        if len(genes) == 1 and not any(match.failure for match in matches):
            return matches[0]
        return Match(genes, failure="ambiguous" if genes else "unmapped")

    def _match_name(self, identifier: str) -> Match | None:
        for matched_by, lookup in self._exact:
            if genes := lookup.get(identifier):
                return _unique_match(genes, matched_by)
        if (plain := strip_version_and_prefix(identifier)) != identifier:
            return self._match_name(plain)
        for lookup in self._casefolded:
            if genes := lookup.get(identifier.casefold()):
                return _unique_match(genes, "case")
        return None

    @cached_property
    def _casefolded(self) -> list[_Lookup]:
        # A gene keeps its first id when that id's source is removed, so it is tried last.
        lookups = [lookup for _, lookup in self._exact] + [
            _lookup((gene.id,) for gene in self.genes)
        ]
        folded: list[_Lookup] = [{} for _ in lookups]
        for lookup, merged in zip(lookups, folded, strict=True):
            for name, genes in lookup.items():
                key = name.casefold()
                merged[key] = tuple(sorted({*merged[key], *genes})) if key in merged else genes
        return folded


def matched_genes(matches: Sequence[Match]) -> Integers:
    """Return the `gene` of each match."""
    return np.array([-1 if failure else genes[0] for genes, _, failure in matches], np.int64)


def names_looked_up(identifiers: Iterable[str]) -> set[str]:
    """Return every name, case-folded, that any index could look up to match these identifiers."""
    names: set[str] = set()

    class Recorder(dict[str, tuple[int, ...]]):
        def get(self, name: str, default: Any = None, /) -> Any:
            names.add(name.casefold())
            return default

    # In an index without genes no attempt succeeds, so all are made.
    index = NameIndex(())
    index._exact, index._casefolded = [("", Recorder())], [Recorder()]
    for identifier in identifiers:
        if _is_plain(identifier):
            names.add(identifier.casefold())
        else:
            index.match(identifier)
    return names


def _is_plain(identifier: str) -> bool:
    """Return whether an identifier can only be a name as it stands, in any letter case."""
    return identifier.isalnum() and not identifier.startswith("X")


def _lookup(names_of_genes: Iterable[Iterable[str]]) -> _Lookup:
    # Python's garbage collector skips tuples of numbers, but would visit a list for every name.
    lookup: _Lookup = {}
    further: dict[str, list[int]] = defaultdict(list)
    for gene, names in enumerate(names_of_genes):
        own = (gene,)
        for name in names:
            if name in lookup:
                further[name].append(gene)
            else:
                lookup[name] = own
    lookup.update({name: (*lookup[name], *genes) for name, genes in further.items()})
    lookup.pop("", None)
    return lookup


def _unique_match(genes: Sequence[int], matched_by: str) -> Match:
    return Match(genes, matched_by, "") if len(genes) == 1 else Match(genes, "", "ambiguous")
