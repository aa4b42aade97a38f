"""Parsing files and tables into sources that are ready to load."""

import hashlib
import os
from typing import Any, NamedTuple

import pandas as pd

from annograph.core.knowledge import Knowledge
from annograph.core.monitor import progress
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.detect import knowledge_from_frame, read_knowledge
from annograph.loader.knowledge.origin import Origin, stem
from annograph.loader.tables.input_file import InputFile


class Incoming(NamedTuple):
    origin: Origin
    knowledge: Knowledge
    properties: dict[str, Any]
    """Further properties of its `Source` node."""


def from_file(
    path: str | os.PathLike[str],
    options: LoadOptions,
    name: str | None = None,
    *,
    default_name: str | None = None,
    release: str | None = None,
) -> Incoming:
    file = InputFile(path)
    with progress(f"Reading {file.name}"):
        knowledge = read_knowledge(file, options)
    default_name = default_name or stem(file.path)
    return Incoming(
        Origin(file.name, file.sha256, options, default_name, name, release), knowledge, {}
    )


def from_frame(frame: pd.DataFrame, name: str, options: LoadOptions) -> Incoming:
    return from_knowledge(knowledge_from_frame(frame, name, options), name, options)


def from_knowledge(
    knowledge: Knowledge, name: str, options: LoadOptions, **properties: Any
) -> Incoming:
    """Prepare knowledge that has no file for loading. Its checksum is that of its tables."""
    digest = hashlib.sha256()
    for table in (knowledge.genes, knowledge.nodes, knowledge.links):
        digest.update(table.sort_values(list(table.columns)).to_csv(index=False).encode())
    return Incoming(Origin(name, digest.hexdigest(), options, name, name), knowledge, properties)
