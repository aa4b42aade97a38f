"""Combining the terms and other nodes of several sources."""

from collections.abc import Iterable
from functools import cached_property

import pandas as pd

from annograph.core.knowledge import SEPARATOR
from annograph.queries.cypher import Properties
from annograph.queries.sources import Source

# Known as roots even while no ontology is loaded.
_GO_ROOTS = {"GO:0003674", "GO:0005575", "GO:0008150"}
_PLACEHOLDER_TERM: Properties = {
    "definition": None,
    "obsolete": False,
    "altIds": [],
    "replacedBy": None,
}


def rows_by_id(sources: Iterable[Source]) -> dict[str, Properties]:
    """Return the sources' nodes by id. If several describe one, the latest release is used."""
    nodes: dict[str, Properties] = {}
    for source in sorted(sources, key=lambda s: (s.properties.get("release") or "", s.sha256)):
        table = source.table("nodes")
        columns = list(table.columns)
        for values in zip(*(table[column].tolist() for column in columns), strict=True):
            row = {key: None if v == "" else v for key, v in zip(columns, values, strict=True)}
            nodes[str(row["id"])] = row
    return nodes


class LoadedOntologies:
    """All the loaded ontologies, read when first needed."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.sources = [source for source in sources if source.kind == "ontology"]

    @cached_property
    def rows(self) -> dict[str, Properties]:
        rows = rows_by_id(self.sources)
        for row in rows.values():
            row["altIds"] = row["altIds"].split(SEPARATOR) if row["altIds"] else []
        return rows

    @cached_property
    def successors(self) -> dict[str, str]:
        """For each secondary or replaced id, the current term that its replacements lead to."""
        steps = {
            alternative: term
            for term, row in self.rows.items()
            for alternative in row["altIds"]
            if alternative not in self.rows
        }
        for term, row in self.rows.items():
            if row["obsolete"] and row["replacedBy"]:
                steps[term] = min(row["replacedBy"].split(SEPARATOR))
        ends = {}
        for start in steps:
            chain = [start]
            while chain[-1] in steps and steps[chain[-1]] not in chain:
                chain.append(steps[chain[-1]])
            if known := [term for term in chain[1:] if term in self.rows]:
                ends[start] = known[-1]
        return ends

    def terms(self, sources: Iterable[Source]) -> dict[str, Properties]:
        """Return the ontologies' terms, and placeholders for annotated terms that they lack."""
        placeholders = {
            term: {
                **row,
                **_PLACEHOLDER_TERM,
                "name": row["name"] or term,
                "root": term in _GO_ROOTS,
            }
            for term, row in rows_by_id(s for s in sources if s.kind == "annotations").items()
            if term not in self.rows and term not in self.successors
        }
        return self.rows | placeholders

    def annotation_notes(self, annotations: Source) -> list[str]:
        """Return notes on the annotations that use replaced, obsolete or unknown terms."""
        prefix = annotations.properties["ontology"]
        matching = [s for s in self.sources if s.properties.get("ontology") == prefix]
        if not matching:
            return [f"No {prefix} ontology is loaded, so its terms have no ancestors yet."]
        uses: pd.Series[int] = annotations.table("links")["end"].value_counts()
        moved = obsolete = unknown = 0
        for term, count in zip(uses.index.tolist(), uses.tolist(), strict=True):
            row = self.rows.get(self.successors.get(term, term))
            moved += count * (term in self.successors)
            unknown += count * (row is None)
            obsolete += count * bool(row and row["obsolete"])
        if not moved + obsolete + unknown:
            return []
        ontology_release, annotation_release = (
            s.properties.get("release") or "undated" for s in (matching[-1], annotations)
        )
        return [
            f"Checked against the ontology ({ontology_release}), of these annotations "
            f"({annotation_release}) {moved:,} follow a secondary or replaced id, "
            f"{obsolete:,} are to obsolete terms and are not used as evidence, "
            f"and {unknown:,} are to unknown terms, which are used without ancestors."
        ]
