"""The addresses of places in the page, which its script reads."""

from urllib.parse import urlencode

from annograph.report.results import Row


def row_address(table: str, row: Row) -> str:
    """Return the address of a named row, in the table with this anchor."""
    return f"#{table}&{urlencode({'row': f'{row["direction"]} {row["name"]}'})}"


def cell_address(heatmap: str, label: str, contrast: str) -> str:
    """Return the address of a heatmap's cell."""
    return f"#cell&{urlencode({'heatmap': heatmap, 'row': label, 'contrast': contrast})}"
