"""The label prefix, which keeps annograph's nodes apart from a lab's own."""

import re
from functools import lru_cache

LAB_PREFIX = "Ag"
_LABELS = "Gene|Term|Substrate|GeneSet|Source|Experiment|Contrast|Run|Module|Original"

LITERAL = r"""//[^\r\n]*|/\*.*?\*/|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`"""
"""Cypher's comments, strings and quoted names, inside which nothing is syntax."""

_LABEL = re.compile(rf"{LITERAL}|(?<=[:|&!])(?P<label>{_LABELS})\b", re.DOTALL)


@lru_cache(maxsize=512)
def with_prefix(cypher: str, prefix: str) -> str:
    """Put the prefix on each of annograph's labels that follows `:`, `|`, `&` or `!`."""
    return _LABEL.sub(lambda match: prefix + match[0] if match["label"] else match[0], cypher)
