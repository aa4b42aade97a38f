"""Recognising the result columns of DESeq2, edgeR, limma and other tools by their names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise

from annograph.loader.tables.vocabulary import RESULT_ROLES, Role, normalise_name

_PREFERENCE = {word: position for position, word in enumerate(RESULT_ROLES)}
FOLDS: tuple[Role, ...] = ("log", "fold")
P_VALUES: tuple[Role, ...] = ("p", "logp", "padj", "logpadj")

_AMBIGUOUS_WORDS = {"beta", "estimate", "coefficient", "fold", "ratio"}
"""These can also name a condition, so they are fold changes only beside a p-value."""

_TOOLS = {
    "DESeq2": {"basemean", "log2foldchange"},
    "edgeR": {"logcpm"},
    "limma": {"aveexpr"},
    "GEO2R": {"id", "adjpval", "pvalue", "b"},
    "Seurat": {"pct1", "pct2"},
    "scanpy": {"names", "scores"},
    "Cuffdiff": {"sample1", "sample2", "status", "teststat"},
}
_TOKEN = re.compile(r"[^\W_]+")


@dataclass
class ContrastColumns:
    """The columns that describe one contrast, such as its fold change and its p-value."""

    label: str
    """The part of the columns' names that names the contrast, or "" in a table of one contrast."""
    columns: dict[Role, str] = field(default_factory=dict)

    def first(self, *roles: Role) -> str | None:
        """Return the column with the first of these roles."""
        return next((self.columns[role] for role in roles if role in self.columns), None)


def tool_of(columns: Iterable[str]) -> str | None:
    """Return the name of the tool that writes these columns, or None."""
    words = set(map(normalise_name, columns))
    return next((tool for tool, needed in _TOOLS.items() if needed <= words), None)


def role_of(column: str) -> Role | None:
    """Return what a column holds, judged by its whole name, or None if the name is unknown."""
    return RESULT_ROLES.get(normalise_name(column))


def split_name(column: str) -> tuple[str, str] | None:
    """Split a name such as "logFC: heat" into its result word and its contrast label.

    The word is the longest known one at either end of the name. Return None if there is none.
    """
    tokens = list(_TOKEN.finditer(column))
    found = []
    for count in range(1, min(len(tokens), 4) + 1):
        head, tail = tokens[count - 1].end(), tokens[-count].start()
        found += [(column[:head], column[head:]), (column[tail:], column[:tail])]
    known = [(word, rest) for part, rest in found if (word := normalise_name(part)) in RESULT_ROLES]
    if not known:
        return None
    word, rest = max(known, key=lambda pair: len(pair[0]))
    label = " ".join(rest.split()).strip(" _.:-|,/") if normalise_name(rest) else ""
    if label.count("(") != label.count(")") or re.fullmatch(r"\([^()]*\)", label):
        label = label.strip("() ")
    return word, label


def without_label(column: str, label: str) -> str:
    """Return the part of a column's name that says what it holds: "FDR" of "FDR: heat"."""
    tokens = list(_TOKEN.finditer(column))
    if not label or label == column or (parts := split_name(column)) is None:
        return column
    ends = [column[: token.end()] for token in tokens] + [column[t.start() :] for t in tokens]
    return next(end for end in ends if normalise_name(end) == parts[0])


def group_result_columns(columns: Iterable[str]) -> list[ContrastColumns]:
    """Group result columns by contrast. Return [] if each column is a contrast of its own."""
    groups = list(_merge_split_groups(_by_label(columns)))
    # A lone "T" or "B" may be a sample, so a contrast has a fold change or a p-value.
    groups = [group for group in groups if group.first(*P_VALUES) or _has_fold_change(group)]
    several = [group for group in groups if len(group.columns.keys() - {"other"}) > 1]
    if any(len(column) > 1 for group in several for column in group.columns.values()):
        labelled = any(group.label for group in several)
        return [g for g in groups if g in several or (labelled and g.label and g.first("log"))]
    lone = groups[0].first(*FOLDS, *P_VALUES) if len(groups) == 1 else None
    return groups if lone and len(lone) > 1 and not groups[0].label else []


def _has_fold_change(group: ContrastColumns) -> bool:
    column = group.first(*FOLDS)
    return (
        column is not None
        and normalise_name(without_label(column, group.label)) not in _AMBIGUOUS_WORDS
    )


def _by_label(columns: Iterable[str]) -> list[ContrastColumns]:
    groups: dict[str, ContrastColumns] = {}
    preferences: dict[str, int] = {}
    for column in columns:
        if parts := split_name(column):
            word, label = parts
            group = groups.setdefault(re.sub(r"[\s_.:]+", " ", label), ContrastColumns(label))
            preferences[column] = _PREFERENCE[word]
            current = group.columns.setdefault(RESULT_ROLES[word], column)
            if preferences[column] < preferences[current]:
                group.columns[RESULT_ROLES[word]] = column
    return [group for group in groups.values() if group.columns.keys() != {"other"}]


def _merge_split_groups(groups: list[ContrastColumns]) -> Iterator[ContrastColumns]:
    """Join fold changes to the p-values next to them if their label is mistyped or missing."""
    yield from groups[:1]
    for left, right in pairwise(groups):
        shared = left.columns.keys() & right.columns.keys() - {"other"}
        apart = not shared and left.first(*FOLDS) and not right.first(*FOLDS)
        unlabelled = len(groups) == 2 and not (left.label and right.label)
        if (
            apart
            and right.first(*P_VALUES)
            and (unlabelled or _similar_labels(left.label, right.label))
        ):
            left.columns |= right.columns
        else:
            yield right


def _similar_labels(one: str, other: str) -> bool:
    same_numbers = re.findall(r"\d+", one) == re.findall(r"\d+", other)
    return same_numbers and SequenceMatcher(None, one, other).ratio() > 0.9
