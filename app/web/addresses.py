"""The addresses of the site's pages, and which page each column of a table links to.

Names stand in the query string, since a browser would change a path such as `..`.
"""

from collections.abc import Collection
from urllib.parse import urlencode

_GENE = "/gene?name={}&taxon={taxon}"
_NAMED_SET = "/set?name={}"
_LINKS = {
    **dict.fromkeys(("symbol", "genes", "via"), _GENE),
    **dict.fromkeys(("label", "modules", "terms", "theme", "substrates"), _NAMED_SET),
    "evidence": _NAMED_SET,
    "regulator": "/set?name={}&source={source}",
    "experiment": "/experiment?name={}",
    "contrast": "/experiment?name={experiment}&contrast={}",
    "module": "/report?select={experiment}%2F{contrast}"
    "#module&row={direction}-{module}&label={label}",
}


def address(path: str, **values: object) -> str:
    """Write an address without the values that are empty."""
    query = urlencode({name: value for name, value in values.items() if value}, doseq=True)
    return f"{path}?{query}" if query else path


def page_of(kind: str, key: str, source: str = "") -> str:
    """Return the address of what `Graph.search` found, or of a row with such a `kind` and id."""
    if kind in ("gene", "partner", "ortholog"):
        return address("/gene", name=key)
    if kind in ("experiment", "contrast"):
        experiment, _, contrast = key.partition("/")
        return address("/experiment", name=experiment, contrast=contrast)
    if kind == "metadata":
        return address("/contrasts", where=key)
    return address("/set", id=key, source=source)


def column_links(columns: Collection[str]) -> dict[str, str]:
    """Give the address of each column of names. {} stands for the name, and {key} for a cell."""
    links = {column: _LINKS[column] for column in columns if column in _LINKS}
    for column in columns:
        if column.startswith("meta_"):
            links[column] = address("/contrasts", where=f"{column.removeprefix('meta_')}=") + "{}"
    if "id" in columns and "symbol" in columns:
        links["symbol"] = "/gene?name={id}"
    elif "id" in columns:
        links["name"] = "/open?kind={kind}&id={id}&source={source}"
    if "experiment" not in columns:
        links.pop("contrast", None)
    if not {"experiment", "contrast"} <= set(columns):
        links.pop("module", None)
    # Beside `classic`, this column names a run's evidence, and no term or set.
    if "classic" in columns:
        links.pop("evidence", None)
    return links
