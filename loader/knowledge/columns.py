"""Finding and cleaning the columns of a user's own table of knowledge."""

import unicodedata

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.text import listing
from annograph.loader.tables.stream import check_row_limit, skipped_rows
from annograph.loader.tables.table import Table
from annograph.loader.tables.vocabulary import GENE_COLUMN_NAMES, MISSING_KNOWLEDGE

DESCRIPTION = ("description", "gene description", "approved name", "product", "title")


def text_cells(table: Table, column: str) -> pd.Series[str]:
    """Return a column as text, with "" for missing values such as NA and "-"."""
    text = table.text(column)
    return text.mask(text.str.fullmatch(MISSING_KNOWLEDGE), "")


def two_columns(table: Table, names: tuple[str, ...], what: str) -> tuple[str, str]:
    """Return the column of genes and the column with one of `names`, or else the first two."""
    other = table.find(*names)
    gene = next(
        (found for name in GENE_COLUMN_NAMES if (found := table.find(name)) not in (None, other)),
        None,
    )
    unnamed = [column for column in table.columns if column not in (gene, other)]
    # R and pandas save row numbers in a first column without a name.
    if table.has_header and unnamed[:1] == ["column 1"] and is_row_numbers(table, unnamed[0]):
        unnamed.pop(0)
    chosen = [column or (unnamed.pop(0) if unnamed else None) for column in (gene, other)]
    if chosen[0] is None or chosen[1] is None:
        raise InputError(
            f"{table.name} needs a column of genes and a column of {what}, but has only "
            f"{listing(table.columns)}. Separate the columns with tabs or commas."
        )
    return chosen[0], chosen[1]


def is_row_numbers(table: Table, column: str) -> bool:
    text = table.text(column)
    if not text.is_unique or not text.str.fullmatch(r"\d{1,8}").all():
        return False
    return len(table) > 1 and bool(text.astype(int).max() <= 2 * len(table))


def drop_malformed_rows(
    table: Table, rows: pd.DataFrame, bad: pd.Series[bool], expected: str
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Return the rows that are not `bad`, and a note on those that are."""
    lines = table.rows[bad.to_numpy(dtype=bool)].tolist()
    return rows[~bad], tuple(skipped_rows(table.name, lines, len(rows) - len(lines), expected))


def split_list_cells(name: str, rows: pd.DataFrame, column: str, separator: str) -> pd.DataFrame:
    """Split the cells of a column at `separator`, giving each item a row of its own."""
    several = rows[column].str.contains(separator)
    split = rows[several].assign(**{column: rows[column][several].str.split(separator, regex=True)})
    check_row_limit(name, int(split[column].map(len).astype(int).sum()))
    split = split.explode(column).astype({column: "str"})
    rows = pd.concat([rows[~several], split.assign(**{column: split[column].str.strip()})])
    return rows[rows[column] != ""].reset_index(drop=True)


def split_gene_lists(name: str, rows: pd.DataFrame) -> pd.DataFrame:
    """Give each gene in a list a row of its own. ADE5,7 and PIP1;2 are single genes."""
    numbers = rows["gene"].str.fullmatch(r"[\d,; ]+")
    genes = rows["gene"].mask(numbers, rows["gene"].str.replace(r"[,; ]+", "///", regex=True))
    genes = genes.str.replace(r"[,;](\D|$)", r"///\1", regex=True)
    rows = split_list_cells(name, rows.assign(gene=genes), "gene", "///")
    if rows.empty:
        raise InputError(f"no row of {name} links a gene to anything. Check its columns.")
    return rows


def join_set_spellings(rows: pd.DataFrame) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Give one name to the sets in `evidence` that differ only in case or spaces, with a note."""
    canonical = _canonical_set_names(rows["evidence"].unique().tolist())
    changed = [f"{old!r} as {new!r}" for old, new in sorted(canonical.items()) if old != new]
    rows = rows.assign(evidence=rows["evidence"].map(canonical).astype("str"))
    return rows, (f"Read {listing(changed, 3)}.",) if changed else ()


def _canonical_set_names(names: list[str]) -> dict[str, str]:
    """Map set names that differ only in case or spaces to one. Short codes keep their case."""
    first: dict[str, str] = {}
    canonical = {}
    for name in sorted(names, key=lambda name: (len(name), name)):
        plain = " ".join(unicodedata.normalize("NFKC", name).split())
        key = plain.casefold().removesuffix(".") if len(plain) > 3 else plain
        canonical[name] = first.setdefault(key, plain)
    return canonical
