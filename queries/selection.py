"""Resolving the user's selection of contrasts and of evidence."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple, get_args

from annograph.core.errors import InputError, unknown_name
from annograph.core.knowledge import EVIDENCE_CODES, EVIDENCE_KINDS, KINDS, Kind, SetCollection
from annograph.core.monitor import command
from annograph.core.options import Selection
from annograph.core.organisms import organism_name
from annograph.core.text import listing
from annograph.queries.cypher import cypher
from annograph.queries.experiments import (
    Selected,
    StoredContrast,
    Where,
    read_contrasts,
    read_experiment_names,
    read_metadata_values,
)
from annograph.queries.names import read_contrast_names
from annograph.queries.sources import Source
from annograph.store.client.transaction import Transaction


class LinkFilter(NamedTuple):
    """The relationships to export: those of one kind, perhaps of one source or ontology."""

    kind: Kind
    source: str | None = None
    prefix: str = ""
    namespace: str | None = None


RESERVED = {
    "go": [LinkFilter("annotations", prefix="GO:")],
    "go:bp": [LinkFilter("annotations", prefix="GO:", namespace="biological_process")],
    "go:mf": [LinkFilter("annotations", prefix="GO:", namespace="molecular_function")],
    "go:cc": [LinkFilter("annotations", prefix="GO:", namespace="cellular_component")],
    "substrates": [LinkFilter("substrates")],
    "regulators": [],
    "all": [LinkFilter(kind) for kind in EVIDENCE_KINDS.values()],
}
COLLECTIONS: tuple[str, ...] = get_args(SetCollection)
"""These names select the sources of gene sets by their `collection`, unless a source has one."""
_FILE_NAME = re.compile(r"\.(csv|tsv|txt|rnk|gct|xlsx?|h5ad|parquet|gz)$", re.IGNORECASE)


def evidence_sources(sources: Mapping[str, Source], taxon: str) -> list[Source]:
    return [s for s in sources.values() if s.taxon == taxon and KINDS[s.kind].relationship]


def split_evidence(given: Sequence[str], sources: Mapping[str, Source]) -> list[str]:
    """Split comma-separated evidence names, correct their letter case, and sort them.

    Raise InputError for an unknown name.
    """
    typed = [
        name.strip() for item in given for name in ([item] if item in sources else item.split(","))
    ]
    known, names = list(dict.fromkeys([*RESERVED, *COLLECTIONS, *sources])), set()
    for name in typed:
        matches = [name] if name in known else [k for k in known if k.lower() == name.lower()]
        if len(matches) != 1:
            usable = [source.name for source in sources.values() if KINDS[source.kind].relationship]
            raise unknown_name("evidence", name, {*RESERVED, *COLLECTIONS, *usable})
        names.add(matches[0])
    return sorted(names)


def split_codes(given: Sequence[str]) -> tuple[str, ...]:
    """Split comma-separated evidence codes and sort them. Raise InputError for an unknown one."""
    codes = {code.strip().upper() for item in given for code in item.split(",")}
    for code in codes - set(EVIDENCE_CODES):
        raise unknown_name("evidence code", code, EVIDENCE_CODES)
    return tuple(sorted(codes))


def sources_named(name: str, sources: Mapping[str, Source]) -> list[Source]:
    """Return the sources of any organism that one evidence name can draw on."""
    usable = [source for source in sources.values() if KINDS[source.kind].relationship]
    if kinds := {link_filter.kind for link_filter in RESERVED.get(name, ())}:
        return [source for source in usable if source.kind in kinds]
    if name in sources:
        return [source for source in usable if source.name == name]
    return [source for source in usable if source.kind == "sets" and source.collection == name]


def select_evidence(
    names: Sequence[str], sources: Mapping[str, Source], taxon: str
) -> list[LinkFilter]:
    usable = {source.name: source for source in evidence_sources(sources, taxon)}
    filters = []
    for name in split_evidence(names, sources):
        if name in COLLECTIONS and name not in sources:
            members = sources_named(name, usable)
            filters += [LinkFilter(source.kind, source.name) for source in members]
        elif name in usable and not RESERVED.get(name):
            filters.append(LinkFilter(usable[name].kind, name))
        elif RESERVED.get(name):
            filters += RESERVED[name]
        else:
            raise InputError(
                f"{name} holds no evidence on the genes of {organism_name(taxon)}. "
                f"Choose from: {listing([*RESERVED, *usable], 20)}."
            )
    return list(dict.fromkeys(filters))


def select_contrasts(tx: Transaction, selection: Selection) -> list[StoredContrast]:
    """Return the contrasts that match any selector and all of `where`, in selector order.

    A list in `where` means any of its values.
    """
    if not (experiments := read_experiment_names(tx)):
        raise InputError(f"no experiment is stored yet. Add one: {command('add', 'FILE')}.")

    @cache
    def contrasts_of(*within: str) -> list[str]:
        return list(tx.row(cypher("reads/names_of_contrasts"), experiments=within)["names"])

    scope = [
        _named(selector, experiments, contrasts_of) for selector in selection.selectors or ["*"]
    ]
    where: dict[str, list[list[str]]] = {}
    for key, value in (selection.where or {}).items():
        where[key] = _wanted_values(tx, key, value, scope, where)
    if not (chosen := list({c.node: c for c in read_contrasts(tx, scope, where)}.values())):
        raise InputError(
            f"{scope[0].experiments[0]} has no contrasts left. Add it again, or remove it."
        )
    return chosen


def selectors_of(tx: Transaction, contrasts: Sequence[StoredContrast]) -> tuple[str, ...]:
    """Name exactly these contrasts. An experiment stands for its contrasts if all are meant."""
    sizes = Counter(contrast.experiment for contrast in contrasts)
    whole = {name for name, n in sizes.items() if len(read_contrast_names(tx, name) or ()) == n}
    return tuple(
        dict.fromkeys(c.experiment if c.experiment in whole else str(c) for c in contrasts)
    )


def _wanted_values(
    tx: Transaction, key: str, value: object, scope: Sequence[Selected], where: Where
) -> list[list[str]]:
    """Find the stored values of a metadata key that match the user's value, or any of a list."""
    if not (values := read_metadata_values(tx, key, scope, where)):
        keys = {known for contrast in read_contrasts(tx, scope, where) for known in contrast.meta}
        raise unknown_name("metadata key", key, sorted(keys))
    given = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not (matches := {str(one): _matching(str(one), values) for one in given}):
        raise InputError(f"where gives no value for {key}. Choose from: {listing(values)}.")
    if unknown := [pattern for pattern, names in matches.items() if not names]:
        # A value that no contrast at all has is an error, even if another value matches.
        stored = read_metadata_values(tx, key, [Selected(read_experiment_names(tx))])
        unknown = [pattern for pattern in unknown if not _matching(pattern, stored)]
    if unknown or not any(matches.values()):
        raise unknown_name(key, (unknown or list(matches))[0], values)
    return [own for names in matches.values() for name in names for own in values[name]]


def common_taxon(contrasts: Sequence[StoredContrast]) -> str:
    """Return the contrasts' organism. Raise InputError if they are of several."""
    taxa = list(dict.fromkeys(contrast.taxon for contrast in contrasts))
    if len(taxa) > 1:
        names = listing(map(organism_name, taxa))
        raise InputError(
            f"these contrasts are of several organisms ({names}). Select those of one."
        )
    return taxa[0]


def _named(
    selector: str, experiments: Sequence[str], contrasts_of: Callable[..., list[str]]
) -> Selected:
    experiment, _, name = selector.partition("/")
    if not (within := _matching(experiment, experiments)):
        if _FILE_NAME.search(selector):
            raise InputError(
                f"{selector} names a file. Store it first: {command('add', selector)}."
            )
        raise unknown_name("experiment", experiment, experiments)
    wanted = None
    if name:
        names = contrasts_of(*within)
        if not (wanted := _matching(name, names)):
            raise unknown_name(f"contrast of {experiment}", name, sorted(names))
    return Selected(within, wanted)


def _matching(pattern: str, names: Collection[str]) -> list[str]:
    # A name with brackets or a star in it still selects itself.
    return [pattern] if pattern in names else [n for n in names if fnmatchcase(n, pattern)]
