"""Reading GEO's DataSet SOFT files and series matrices, with their sample descriptions."""

import math
import re
from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.organisms import find_organism
from annograph.loader.experiments.samples.scales import StatedScale
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.table import Table, parse_table

_START = re.compile(r'^"?(\^DATASET\b|\^SERIES\b|!Series_\w+"?\t)', re.IGNORECASE | re.MULTILINE)
_BEGIN = re.compile(r'^"?!(dataset|series_matrix)_table_begin.*', re.IGNORECASE | re.MULTILINE)
_END = re.compile(r'\n"?!(dataset|series_matrix)_table_end', re.IGNORECASE)
_VALUE_TYPES = {
    # GEO's "count" is a single channel's intensity, not a number of reads.
    "count": StatedScale("linear"),
    "transformed count": StatedScale("log"),
    "log ratio": StatedScale("log"),
    "log2 ratio": StatedScale("log"),
    "log10 ratio": StatedScale("log", 10),
    "log e ratio": StatedScale("log", math.e),
}

Descriptions = dict[str, dict[str, str]]
"""For each characteristic, such as "tissue", its value in each sample."""


class GeoFile(NamedTuple):
    table: Table
    sheet: pd.DataFrame
    scale: StatedScale | None
    taxon: str | None


def is_geo(file: InputFile) -> bool:
    """Return whether a file is a GEO DataSet or series. A GEO platform is neither."""
    marked = file.head_bytes.replace(b"\0", b"").lstrip(b'\xef\xbb\xbf\xff\xfe" \r\n')
    return marked.startswith((b"^", b"!")) and bool(_START.search(file.head))


def read_geo(file: InputFile) -> GeoFile:
    """Read a GEO file's matrix, and the sample sheet, scale and taxon from its header."""
    text = file.text()
    begin = _BEGIN.search(text)
    if not begin and re.search(r"(?im)^\^SERIES\b", text):
        raise InputError(
            f"{file.name} is a GEO family file, with a table for each sample. "
            "Download the series matrix file from the same GEO page."
        )
    if not begin or not (end := _END.search(text, begin.end())):
        raise InputError(f"{file.name} is cut short: its table has no end. Download it again.")
    head, body = text[: begin.start()], text[begin.end() : end.start() + 1]
    if "\n" not in body.strip():
        raise InputError(
            f"{file.name} describes samples but holds no values, as is usual for sequencing. "
            "Download the counts from the GEO page's supplementary files, and add those."
        )
    # Blank lines stand in for the descriptions, so that messages give the file's own row numbers.
    table = parse_table("\n" * head.count("\n") + body, file.name)
    samples = [column for column in table.columns if re.fullmatch(r"GSM\d+", column)]
    if len(samples) < 2:
        raise InputError(f"{file.name} has fewer than two GSM samples, so none can be compared.")
    metadata, described = _dataset(head) if begin[1].lower() == "dataset" else _series(head)
    key = "accession" if "sample" in described else "sample"
    sheet = pd.DataFrame(described, index=pd.Index(samples, name=key), dtype="str").fillna("")
    scale = _VALUE_TYPES.get("".join(metadata["dataset_value_type"][:1]).lower())
    return GeoFile(table, sheet, scale, _taxon(metadata))


def _dataset(head: str) -> tuple[dict[str, list[str]], Descriptions]:
    """Parse a DataSet's header into its metadata, and its samples' subsets and titles."""
    metadata: dict[str, list[str]] = defaultdict(list)
    described: Descriptions = defaultdict(dict)
    for entity in head.split("\n^"):
        own = {
            key.lower(): value.strip() for key, value in re.findall(r"(?m)^!(\w+) *=(.*)", entity)
        }
        for key, value in own.items():
            metadata[key].append(value)
        for sample in re.findall(r"GSM\d+", own.get("subset_sample_id", "")):
            levels = described[own.get("subset_type") or "subset"]
            _add(levels, sample, own.get("subset_description", ""))
    described["title"] = dict(re.findall(r"(?m)^#(GSM\d+) = Value for \w+: ([^;\n]*)", head))
    return metadata, described


def _series(head: str) -> tuple[dict[str, list[str]], Descriptions]:
    """Parse a series' header into its metadata, and its samples' characteristics and titles."""
    rows = [[cell.strip('" ') for cell in line.split("\t")] for line in head.split("\n")]
    metadata = defaultdict(list, {key.lower().lstrip("!"): cells for key, *cells in rows})
    samples = metadata["sample_geo_accession"]
    described: Descriptions = defaultdict(dict)
    for key, *cells in rows:
        if channel := re.fullmatch(r"!sample_characteristics(?:_ch1|(_ch\d))?", key.lower()):
            # A sample that lacks a tag has its later ones a row higher, so each cell is read alone.
            for sample, cell in zip(samples, cells, strict=False):
                tag, colon, value = cell.partition(":")
                tag, value = (
                    (tag.strip().lower(), value.strip()) if colon else ("characteristics", cell)
                )
                if value:
                    _add(described[tag + (channel[1] or "")], sample, value)
    # The source's name mostly repeats a characteristic, and is the only description in old series.
    if not any(len(set(levels.values())) > 1 for levels in described.values()):
        described["source name"] = dict(
            zip(samples, metadata["sample_source_name_ch1"], strict=False)
        )
    described["title"] = dict(zip(samples, metadata["sample_title"], strict=False))
    return metadata, described


def _add(levels: dict[str, str], sample: str, level: str) -> None:
    levels[sample] = f"{levels[sample]}, {level}" if sample in levels else level


def _taxon(metadata: dict[str, list[str]]) -> str | None:
    """Return the organism whose genes the probes measure, if there is only one."""
    keys = ("series_platform_taxid", "dataset_platform_organism", "sample_taxid_ch1")
    stated = next((set(metadata[key]) - {""} for key in keys if metadata[key]), set())
    organism = find_organism(stated.pop()) if len(stated) == 1 else None
    return organism.taxon if organism else None
