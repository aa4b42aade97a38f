"""OBO 1.2 and 1.4: stanzas of `tag: value` lines, of which [Term] stanzas are read."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annograph.core.errors import InputError
from annograph.core.knowledge import SEPARATOR, Knowledge
from annograph.core.options import LoadOptions
from annograph.core.text import count, listing
from annograph.loader.knowledge.build import rank_values, sorted_unique_rows
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.formats.obo_depth import check_depth
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.lines import split_lines
from annograph.loader.tables.stream import concat_blocks, truncated_error

_TAGS = "id|name|namespace|def|is_a|relationship|is_obsolete|alt_id|replaced_by"
_RELATIONS = {
    **dict.fromkeys(("part_of", "BFO:0000050", "OBO_REL:part_of"), "PART_OF"),
    **dict.fromkeys(("regulates", "negatively_regulates", "positively_regulates"), "REGULATES"),
    **dict.fromkeys(("RO:0002211", "RO:0002212", "RO:0002213"), "REGULATES"),
}
_ESCAPES = {"n": " ", "t": " ", "W": " "}
_WHOLE_LINE = re.compile(r'(\[\w+\]|!.*|(?!def:)[\w-]+:\s*\S.*|def:\s*"([^"\\]|\\.)*".*)?')


def recognise(file: InputFile) -> bool:
    return bool(re.search(r"\A\s*format-version:|^\[Term\][ \t]*$", file.head, re.MULTILINE))


def read(file: InputFile, _options: LoadOptions) -> Knowledge:
    tags, last_line = _term_tags(file)
    if not _WHOLE_LINE.fullmatch(last_line.strip()):
        raise truncated_error(file)
    tags, ids = _by_term(tags)
    if ids.empty:
        raise InputError(f"{file.name} holds no [Term] with an id. Download it again.")
    links = _links(tags, ids)
    terms = _terms(tags, ids, links, _header(file, "default-namespace") or "")
    known = links["end"] >= 0
    notes = []
    if missing := sorted(set(links["parent"][~known])):
        if last_line:
            raise truncated_error(file)
        notes.append(
            f"Dropped {count(int((~known).sum()), 'link')} to parents that the file lacks "
            f"({listing(missing, 3)})."
        )
    kept = known & (links["start"] != links["end"])
    links = sorted_unique_rows(links.loc[kept, ["start", "end", "type"]])
    links = links.assign(**{side: ids.take(links[side].to_numpy()) for side in ("start", "end")})
    notes += check_depth(file.name, links)
    version = _header(file, "data-version") or _header(file, "date")
    dated = re.search(r"\d{4}-\d\d-\d\d", version or "")
    return Knowledge(
        "ontology",
        nodes=terms,
        links=links,
        release=dated[0] if dated else version,
        notes=tuple(notes),
    )


def _header(file: InputFile, tag: str) -> str | None:
    found = re.search(rf"^{tag}:[ \t]*(\S+)", file.head.partition("\n[")[0], re.MULTILINE)
    return found[1] if found else None


def _term_tags(file: InputFile) -> tuple[pd.DataFrame, str]:
    """Return the tags, indexed by [Term] stanza or else -1, and any unterminated last line."""
    frames = []
    for block in file.blocks():
        lines = split_lines(block)
        wanted = lines.filter(pc.match_substring_regex(lines, rf"^\s*(\[|({_TAGS})\s*:)"))
        # Append a colon, so that a heading such as [Term] also splits into a tag and a value.
        colon, nothing = (pa.scalar(text, pa.large_string()) for text in (":", ""))
        parts = pc.split_pattern(
            pc.binary_join_element_wise(wanted, nothing, colon), ":", max_splits=1
        )
        tag, value = pc.list_element(parts, 0), pc.list_element(parts, 1)
        columns = {"tag": tag, "value": pc.binary_replace_slice(value, -1, 2**31, "")}
        frames.append(
            pa.table({k: pc.ascii_trim_whitespace(v) for k, v in columns.items()}).to_pandas()
        )
    tags = concat_blocks(file.name, iter(frames))
    heading = tags["tag"].str.startswith("[").to_numpy()
    stanza = np.cumsum(heading)
    is_term = np.append(False, tags["tag"][heading].str.startswith("[Term]"))
    tags = tags.set_axis(np.where(is_term[stanza] & (tags["value"] != ""), stanza, -1))
    return tags.astype({"tag": "category"}), lines[-1].as_py()


def _by_term(tags: pd.DataFrame) -> tuple[pd.DataFrame, pd.Index[str]]:
    """Return the tags, indexed by their term's position or else -1, and the terms' sorted ids."""
    named = _first_word(_values(tags, "id"))
    named = named[~named.index.duplicated()]
    positions, ids = rank_values(named)
    of_stanza = pd.Series(positions, index=named.index)
    return tags.set_axis(of_stanza.reindex(tags.index, fill_value=-1).to_numpy()), ids


def _values(tags: pd.DataFrame, tag: str) -> pd.Series[str]:
    return tags["value"][(tags["tag"] == tag).to_numpy() & (tags.index >= 0)]


def _first_word(values: pd.Series[str]) -> pd.Series[str]:
    # For this pattern pandas would call Python's `re` on every value.
    found = pc.extract_regex(pa.array(values.array), r"^(?P<word>[^\s\pZ!{]*)")
    words = pd.Series(pd.array(pc.struct_field(found, "word"), dtype="str"), index=values.index)
    return words[(words != "").to_numpy()]


def _links(tags: pd.DataFrame, ids: pd.Index[str]) -> pd.DataFrame:
    """Return the is_a, part_of and regulates links. Others, such as has_part, are ignored.

    `start` and `end` are positions in `ids`, and `end` is -1 where the `parent` is not among them.
    """
    # With the modifier gci_relation, a line is about some of the term's instances only.
    is_a, relations = (
        values[~values.str.contains("gci_relation=", regex=False).to_numpy()]
        for values in (_values(tags, "is_a"), _values(tags, "relationship"))
    )
    parents = _first_word(is_a).to_frame("parent").assign(type="IS_A")
    related = pd.DataFrame(
        {
            "parent": relations.str.replace(r"^\S+\s*([^\s!{]*).*", r"\1", regex=True).array,
            "type": relations.str.replace(r"\s.*", "", regex=True).map(_RELATIONS).array,
        },
        index=relations.index,
    ).dropna()
    links = pd.concat([parents, related]).astype("str").rename_axis("start").reset_index()
    # `get_indexer` would make a Python string of each id.
    ends = pc.index_in(*(pa.array(names, pa.large_string()) for names in (links["parent"], ids)))
    return links.assign(end=np.asarray(ends.fill_null(-1)))


def _terms(
    tags: pd.DataFrame, ids: pd.Index[str], links: pd.DataFrame, namespace: str
) -> pd.DataFrame:
    terms = pd.RangeIndex(len(ids))
    names = _values(tags, "name").str.replace(
        r"\s+(!.*|\{[^{}]*=[^{}]*\}\s*(!.*)?)$", "", regex=True
    )
    definitions = _values(tags, "def").str.replace(r'^"((?:[^"\\]|\\.)*)".*', r"\1", regex=True)
    obsolete = _first_word(_values(tags, "is_obsolete")).str.lower() == "true"
    upward = links[links["type"] != "REGULATES"]
    return pd.DataFrame(
        {
            "id": ids,
            "name": _single(_unescaped(names), terms),
            "namespace": _single(_first_word(_values(tags, "namespace")), terms, namespace),
            "definition": _single(_unescaped(definitions), terms),
            "root": terms.isin(upward["end"]) & ~terms.isin(upward["start"]),
            "obsolete": terms.isin(obsolete.index[obsolete]),
            "altIds": _several(_first_word(_values(tags, "alt_id")), terms),
            "replacedBy": _several(_first_word(_values(tags, "replaced_by")), terms),
        }
    )


def _single(values: pd.Series[str], terms: pd.RangeIndex, default: str = "") -> pd.Series[str]:
    if values.index.has_duplicates:
        values = values.sort_values()
        values = values[~values.index.duplicated()]
    return values.reindex(terms, fill_value=default)


def _several(values: pd.Series[str], terms: pd.RangeIndex) -> pd.Series[str]:
    items: dict[int, set[str]] = {}
    for term, value in zip(values.index.tolist(), values.tolist(), strict=True):
        items.setdefault(term, set()).add(value)
    cells = {term: SEPARATOR.join(sorted(found)) for term, found in items.items()}
    return pd.Series(cells, dtype="str").reindex(terms, fill_value="")


def _unescaped(values: pd.Series[str]) -> pd.Series[str]:
    escaped = values.str.contains("\\", regex=False).to_numpy()
    plain = values[escaped].str.replace(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[1]), regex=True)
    return pd.concat([values[~escaped], plain])


FORMAT = Format("obo", "an OBO ontology", read, recognise, refused_by_add=True)
