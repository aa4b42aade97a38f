"""The report's sentences on how the identifiers mapped."""

from annograph.core.results import Findings
from annograph.core.text import count, series

_STATUSES = {
    "duplicate": "sharing a gene with another row",
    "ambiguous": "matching several genes",
    "damaged": "damaged by a spreadsheet",
    "unmapped": "not found",
}


def mapping_sentences(findings: Findings) -> dict[str, list[str]]:
    """Describe, for each experiment, how its identifiers mapped and how its file was read."""
    sentences: dict[str, list[str]] = {name: [] for name in findings.contrasts["experiment"]}
    for name, rows in findings.mapping.groupby("experiment") if len(findings.mapping) else ():
        statuses = rows["status"].value_counts()
        matched = rows[rows["gene_id"].fillna("") != ""]
        matched_by = [f"{way} ({n:,})" for way, n in matched["matched_by"].value_counts().items()]
        genes = count(matched["gene_id"].nunique(), "gene")
        own = sentences.setdefault(str(name), [])
        own.append(
            f"{len(matched):,} of {count(len(rows), 'identifier')} "
            f"({1000 * len(matched) // len(rows) / 10:g}%) mapped to {genes}"
            + (f", by {series(matched_by)}." if matched_by else ".")
        )
        if problems := [
            f"{statuses[s]:,} {words}" for s, words in _STATUSES.items() if s in statuses
        ]:
            own.append(f"Other rows: {series(problems)}.")
    return {name: own + findings.notes.get(name, []) for name, own in sentences.items()}
