"""Reading experiments, their contrasts and the contrasts' vectors."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from annograph.core.arrays import Integers
from annograph.core.ranking import Design, Ranking
from annograph.core.results import META
from annograph.queries.codec import unpack_array
from annograph.queries.cypher import Properties, cypher
from annograph.queries.stamps import read_stamps
from annograph.store.client.transaction import Transaction

type Where = Mapping[str, Sequence[list[str]]]
"""The values to select by metadata key, each as Cypher's `toStringList` writes it. A value that was
set in Cypher can have any type, which the driver may not send back as it was."""


@dataclass(eq=False)
class StoredContrast:
    node: str
    experiment: str
    name: str
    taxon: str
    statistic: str
    signed: bool
    measured: int
    has_effects: bool
    revision: int
    checksum: str
    """The checksum of its vectors, from when annograph last wrote or checked them."""
    meta: dict[str, str]
    """Its experiment's metadata and its own, which takes precedence."""

    def __str__(self) -> str:
        return f"{self.experiment}/{self.name}"


class Vectors(NamedTuple):
    ranking: Ranking
    """The contrast's values, indexed by slot."""
    chosen: Integers
    """For each gene with duplicate rows, the number of the row that represents it."""


class Selected(NamedTuple):
    """What one selector names."""

    experiments: Sequence[str]
    contrasts: Sequence[str] | None = None
    """The names of their contrasts, or None for all."""


def read_experiment_names(tx: Transaction) -> list[str]:
    return sorted(tx.row(cypher("reads/experiment_names"))["names"])


def read_experiments(tx: Transaction, names: Iterable[str] | None = None) -> dict[str, Properties]:
    """Return the properties of the named experiments that exist, or of all."""
    wanted = read_experiment_names(tx) if names is None else list(names)
    rows = tx.rows(cypher("reads/experiments"), names=wanted)
    return {row["experiment"]["name"]: row["experiment"] for row in rows}


def read_contrasts(
    tx: Transaction,
    scope: Sequence[Selected] | None = None,
    where: Where | None = None,
) -> list[StoredContrast]:
    """Return the contrasts in `scope`, or all, whose metadata has one of the values in `where`."""
    if scope is None:
        scope = [Selected(read_experiment_names(tx))]
    contrasts = []
    for row in tx.rows(cypher("reads/contrasts"), **_selection(scope, where)):
        shared = _meta(row["meta"])
        for fields in row["contrasts"]:
            fields[-1] = shared | _meta(fields[-1])
            contrasts.append(StoredContrast(*fields))
    return contrasts


def read_all_contrasts(tx: Transaction) -> Sequence[StoredContrast]:
    """Return every contrast. The list is kept until the next write, and must not be changed."""
    return tx.cached("contrasts", read_stamps(tx).contents, lambda: read_contrasts(tx))


def read_metadata_values(
    tx: Transaction,
    key: str,
    scope: Sequence[Selected],
    where: Where | None = None,
) -> dict[str, list[list[str]]]:
    """Return the values of one key among the contrasts that `read_contrasts` would give.

    They are listed under the text that shows them, and a list also under that of each item.
    """
    query, found = cypher("reads/metadata_values"), defaultdict(list)
    for value, texts in tx.row(query, key=META + key, **_selection(scope, where))["values"]:
        for shown in [value, *value] if isinstance(value, list) else [value]:
            found[str(shown)].append(texts)
    return dict(sorted(found.items()))


def read_checksums(tx: Transaction) -> list[str]:
    return list(tx.row(cypher("reads/contrast_checksums"))["checksums"])


def _selection(scope: Sequence[Selected], where: Where | None) -> Properties:
    values = {META + key: list(own) for key, own in (where or {}).items()}
    return {"scope": [list(selected) for selected in scope], "where": values}


def _meta(pairs: Sequence[Sequence[Any]]) -> dict[str, str]:
    return {key.removeprefix(META): str(value) for key, value in pairs}


def read_metadata_labels(tx: Transaction, keys: Sequence[str]) -> dict[str, list[str]]:
    """Return the keys that are metadata, each with the labels of the nodes that have it."""
    return {
        row["key"]: labels
        for row in tx.rows(cypher("reads/metadata_labels"), keys=keys)
        if (labels := [label for label in ("Experiment", "Contrast") if row[label]])
    }


def read_vectors(
    tx: Transaction, contrasts: Sequence[StoredContrast], *, with_padj: bool = False
) -> list[Vectors]:
    nodes = [contrast.node for contrast in contrasts]
    rows = tx.rows(cypher("reads/contrast_vectors"), nodes=nodes, padj=with_padj)
    vectors = []
    for contrast, row in zip(contrasts, rows, strict=True):
        effects, padj = (
            None if row[key] is None else np.array(row[key], np.float64)
            for key in ("effects", "padj")
        )
        values, design = np.array(row["values"], np.float64), _design(row["design"])
        ranking = Ranking(values, effects, padj, signed=contrast.signed, design=design)
        vectors.append(Vectors(ranking, unpack_array(row["chosen"])))
    return vectors


def read_samples(tx: Transaction, contrasts: Sequence[StoredContrast]) -> list[tuple[int, ...]]:
    """Return the columns of its experiment's sample matrix that each contrast compares, if any."""
    rows = tx.rows(cypher("reads/contrast_designs"), nodes=[c.node for c in contrasts])
    return [design.samples if (design := _design(row["design"])) else () for row in rows]


def _design(stored: str | None) -> Design | None:
    if not stored:
        return None
    return Design(**{key: value and tuple(value) for key, value in json.loads(stored).items()})


def outdate_values(tx: Transaction, nodes: Sequence[str]) -> None:
    """Record that these contrasts have new values, which outdates all their runs."""
    if nodes:
        tx.run(cypher("writes/outdate_values"), nodes=nodes, revision=tx.revision)


def read_revisions(tx: Transaction, contrasts: Sequence[StoredContrast]) -> list[int]:
    """Return the revision at which each contrast's values last changed, omitting removed ones."""
    nodes = [contrast.node for contrast in contrasts]
    revisions: list[int] = tx.row(cypher("reads/contrast_revisions"), nodes=nodes)["revisions"]
    return revisions


def contrast_keys(contrasts: Sequence[StoredContrast]) -> pd.DataFrame:
    """Return the columns `experiment` and `contrast` of a result table, a row per contrast."""
    rows = [(contrast.experiment, contrast.name) for contrast in contrasts]
    return pd.DataFrame(rows, columns=["experiment", "contrast"])


def contrast_metadata(contrasts: Sequence[StoredContrast]) -> pd.DataFrame:
    """Return the columns `meta_KEY` of a result table, a row per contrast."""
    meta = pd.DataFrame([contrast.meta for contrast in contrasts], dtype="str")
    return meta.sort_index(axis="columns").add_prefix(META)
