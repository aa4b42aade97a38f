"""From the kernels' row and column numbers to result tables with names."""

from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray

from annograph.analysis.registry import Method
from annograph.core.arrays import Integers
from annograph.core.evidence import Evidence
from annograph.core.ranking import Ranking

Columns = dict[str, Any]


class Labelling:
    """Names the results on one evidence matrix. Vertices are its genes and then its nodes."""

    def __init__(self, evidence: Evidence, method: Method[Any]) -> None:
        self._evidence, self._method = evidence, method
        self._genes = len(evidence.genes)

    @cached_property
    def _ids(self) -> ExtensionArray:
        return _joined(self._evidence.genes["id"], self._evidence.nodes["id"])

    @cached_property
    def _names(self) -> ExtensionArray:
        return _joined(self._evidence.genes["symbol"], self._evidence.nodes["name"])

    def table(self, found: pd.DataFrame, ranking: Ranking, input_ids: NDArray[Any]) -> pd.DataFrame:
        """Make the result table, which has `direction` and the method's columns."""
        label = {"modules": self._modules, "sets": self._sets, "vertices": self._vertices}
        named = label[self._method.shape](found, ranking, input_ids)
        return pd.DataFrame(
            {
                column: named[column] if column in named else found[column].array
                for column in ["direction", *self._method.column_names]
            },
            copy=False,
        )

    def vertices(self, found: pd.DataFrame) -> list[Integers]:
        """List, for each row, the vertices that it is about."""
        if self._method.shape == "modules":
            parts = zip(found["genes"], found["evidence"], strict=True)
            return [np.concatenate([genes, nodes + self._genes]) for genes, nodes in parts]
        if self._method.shape == "sets":
            return list(found["node"].to_numpy()[:, np.newaxis] + self._genes)
        return list(self._vertex(found)[:, np.newaxis])

    def _modules(self, found: pd.DataFrame, ranking: Ranking, input_ids: NDArray[Any]) -> Columns:
        genes, nodes = found["genes"].tolist(), found["evidence"].tolist()
        effects = ranking.values if ranking.effects is None else ranking.effects
        return {
            "label": _text(self._names[self._genes :], found["label"]),
            "other_names": _lists(self._names[self._genes :], found["other_names"].tolist()),
            "anchor": _text(self._names, found["anchor"]),
            "genes": _lists(self._names, genes),
            "input_ids": _lists(input_ids, genes),
            "effects": _lists(effects, genes),
            "evidence": _lists(self._names[self._genes :], nodes),
            "evidence_ids": _lists(self._ids[self._genes :], nodes),
            "links": np.fromiter(self._links(genes, nodes), object, len(genes)),
        }

    def _links(self, genes: list[Integers], nodes: list[Integers]) -> list[list[str]]:
        """For each node of each module, the positions of the module's genes that it links."""
        if not genes:
            return []
        matrix = self._evidence.matrix
        sizes, widths = [len(own) for own in genes], [len(own) for own in nodes]
        edges = matrix[np.concatenate(genes)].tocoo()
        module = np.repeat(np.arange(len(genes)), sizes)[edges.row]
        wanted = np.repeat(np.arange(len(genes)), widths) * matrix.shape[1] + np.concatenate(nodes)
        node = pd.Index(wanted).get_indexer(pd.Index(module * matrix.shape[1] + edges.col))
        order = np.argsort(node, kind="stable")
        positions = (edges.row - np.cumsum([0, *sizes])[module])[order]
        bounds = np.searchsorted(node[order], np.arange(len(wanted) + 1)).tolist()
        words = np.arange(max(sizes)).astype(str).astype(object)[positions].tolist()
        links = [" ".join(words[start:end]) for start, end in pairwise(bounds)]
        return [links[start:end] for start, end in pairwise(np.cumsum([0, *widths]))]

    def _sets(self, found: pd.DataFrame, _ranking: Ranking, _input_ids: NDArray[Any]) -> Columns:
        """Name each row's `node`, and its `theme` (-1 for none) and `genes` if it has those."""
        names = self._names[self._genes :]
        named: Columns = {
            "id": _text(self._ids[self._genes :], found["node"]),
            "name": _text(names, found["node"]),
        }
        if "source" in self._method.column_names:
            named["source"] = _text(self._evidence.nodes["source"].array, found["node"])
        if "theme" in found:
            named["theme"] = _text(names, found["theme"])
        if "genes" in found:
            named["genes"] = _lists(self._names, found["genes"].tolist())
        return named

    def _vertex(self, found: pd.DataFrame) -> Integers:
        is_term = np.asarray(found["kind"].array == "term")
        vertex: Integers = found["index"].to_numpy() + is_term * self._genes
        return vertex

    def _vertices(self, found: pd.DataFrame, _ranking: Ranking, input_ids: NDArray[Any]) -> Columns:
        vertex = self._vertex(found)
        return {
            "id": _text(self._ids, vertex),
            "name": _text(self._names, vertex),
            "input_id": pd.array(np.append(input_ids, "")[vertex.clip(max=self._genes)], "str"),
        }


def _joined(genes: pd.Series[str], nodes: pd.Series[str]) -> ExtensionArray:
    return pd.concat([genes, nodes]).astype("str").array


def _text(names: ExtensionArray, positions: pd.Series[int] | Integers) -> ExtensionArray:
    """Take names. The position -1 gives an empty one."""
    return names.take(np.asarray(positions, np.int64), allow_fill=True, fill_value="")


def _lists(items: ExtensionArray | NDArray[Any], groups: list[Integers]) -> NDArray[Any]:
    # Only the names that are used become Python objects, and each of them once.
    picks, used = pd.factorize(np.concatenate([np.empty(0, np.int64), *groups]))
    flat = np.asarray(items.take(used)).astype(object)[picks].tolist()
    ends = pairwise(accumulate(map(len, groups), initial=0))
    return np.fromiter((flat[a:b] for a, b in ends), object, len(groups))
