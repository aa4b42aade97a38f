"""Reading one source from a file of genes that go up and a file of genes that go down."""

from dataclasses import replace

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.knowledge import Knowledge
from annograph.core.monitor import parameter
from annograph.core.options import LoadOptions
from annograph.core.text import count, listing
from annograph.loader.knowledge.detect import read_knowledge
from annograph.loader.knowledge.formats.signatures import without_direction
from annograph.loader.knowledge.weights import build_weighted_sets
from annograph.loader.tables.input_file import InputFile


def read_directions(
    up: InputFile | None, down: InputFile | None, options: LoadOptions
) -> Knowledge:
    """Read signatures from both files, or activated and repressed targets from either or both."""
    files = {sign: file for sign, file in ((1, up), (-1, down)) if file}
    halves = {sign: _read_half(file, options) for sign, file in files.items()}
    title = " and ".join(file.name for file in files.values())
    regulons = all(half.collection == "regulators" for half in halves.values())
    rows = [_signed_rows(half, sign) for sign, half in halves.items()]
    if len(rows) == 1 and not regulons:
        raise InputError(
            f"signatures need both {parameter('up')} and {parameter('down')}. Give the other "
            f"file, or load {title} as a plain file."
        )
    notes = _check_pairs(title, *rows) if len(rows) == 2 else []
    sets = build_weighted_sets(title, pd.concat(rows), "regulators" if regulons else "signatures")
    of_halves = [note for half in halves.values() for note in half.notes]
    made = f"Made {'signed regulons' if regulons else 'signatures'} from {title}."
    return replace(
        sets,
        taxon=next(iter(halves.values())).taxon,
        scored=any(half.scored for half in halves.values()),
        notes=(*of_halves, made, *notes),
    )


def _read_half(file: InputFile, options: LoadOptions) -> Knowledge:
    half = read_knowledge(file, options)
    if half.kind != "sets":
        raise InputError(
            f"{file.name} holds no gene sets. Give GMT files, or tables of regulators and their "
            f"targets with {parameter(format='regulons')}."
        )
    signs = {weight > 0 for weight in half.links.get("weight", ()) if abs(weight) > 0}
    if half.collection == "signatures" or len(signs) > 1:
        raise InputError(
            f"{file.name} has both directions already. Load it as a plain file, without "
            f"{parameter('up')} and {parameter('down')}."
        )
    return half


def _signed_rows(half: Knowledge, sign: int) -> pd.DataFrame:
    rows = half.links.rename(columns={"start": "gene", "end": "evidence"})
    described = half.nodes.set_index("id")["description"]
    return rows.assign(
        evidence=without_direction(rows["evidence"], sign),
        description=rows["evidence"].map(described),
        weight=sign * (rows["weight"].abs().fillna(1) if "weight" in rows else 1.0),
    )


def _check_pairs(title: str, up: pd.DataFrame, down: pd.DataFrame) -> list[str]:
    """Raise InputError unless the files are two halves. Return a note on the unpaired sets."""
    if up[["gene", "evidence"]].equals(down[["gene", "evidence"]]):
        raise InputError(f"{title} hold the same genes. Give one file for each direction.")
    first, second = ({*rows["evidence"].unique().tolist()} for rows in (up, down))
    if not first & second:
        raise InputError(
            f"{title} have no set name in common: one has {min(first)!r}, and the other "
            f"{min(second)!r}. Give each set the same name in both, and check which file is "
            f"{parameter('up')}."
        )
    single = sorted(first ^ second)
    if not single:
        return []
    return [f"Only one direction is given for {count(len(single), 'set')} ({listing(single, 3)})."]
