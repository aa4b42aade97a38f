"""GO terms predicted from sequence, by eggNOG-mapper or InterProScan."""

import re
from dataclasses import replace

from annograph.core.errors import InputError
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.build import build_annotations
from annograph.loader.knowledge.formats import Format
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import RowReader, first_rows, mostly

_EGGNOG_HEADER = re.compile(r"(?m)^#? ?query(_name)?\tseed_(eggNOG_)?ortholog.*")
_DIGEST = r"[0-9a-fA-F]{32}"


def read_eggnog(file: InputFile, _options: LoadOptions) -> Knowledge:
    header = _EGGNOG_HEADER.search(file.head)
    names = header[0].split("\t") if header else []
    position = next((names.index(name) for name in ("GOs", "GO_terms") if name in names), None)
    if header is None or position is None:
        raise InputError(
            f"{file.name} has no #query line with a GOs column. "
            "Load the file that ends in .emapper.annotations, with its header."
        )
    skip = file.head.count("\n", 0, header.end()) + 1
    columns = {"gene": 0, "seed": 1, "terms": position}
    patterns = {"gene": ".+", "seed": ".+"}
    lines = RowReader(file, columns, patterns, "a query and its seed ortholog", skip=skip)
    return _predicted(lines, "Check eggNOG-mapper's --go_evidence.")


def read_interproscan(file: InputFile, _options: LoadOptions) -> Knowledge:
    columns = {"gene": 0, "digest": 1, "terms": 13}
    patterns = {"gene": ".+", "digest": _DIGEST}
    lines = RowReader(file, columns, patterns, "a protein and its sequence's MD5 digest")
    return _predicted(lines, "Run InterProScan with --goterms.")


def _predicted(lines: RowReader, remedy: str) -> Knowledge:
    rows = lines.table()[["gene", "terms"]].drop_duplicates()
    rows["evidence"] = rows.pop("terms").str.findall(r"GO:\d{7}")
    rows = rows.explode("evidence").dropna().astype("str")
    if rows.empty:
        raise InputError(f"{lines.file.name} holds no GO term. {remedy}")
    return replace(build_annotations(rows.assign(codes="IEA")), notes=tuple(lines.notes))


def _is_eggnog(file: InputFile) -> bool:
    return bool(_EGGNOG_HEADER.search(file.head))


def _is_interproscan(file: InputFile) -> bool:
    return mostly(
        [len(row) > 10 and bool(re.fullmatch(_DIGEST, row[1])) for row in first_rows(file)]
    )


EGGNOG = Format(
    "eggnog", "GO annotations (eggNOG-mapper)", read_eggnog, _is_eggnog, refused_by_add=True
)
INTERPROSCAN = Format(
    "interproscan",
    "GO annotations (InterProScan)",
    read_interproscan,
    _is_interproscan,
    refused_by_add=True,
)
