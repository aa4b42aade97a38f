"""Arguments with which each question can be asked of the small lab."""

from annograph.queries.catalog import library
from tests import toy

_VALUES = {
    **dict.fromkeys(["gene", "name", "text"], "TOY1"),
    **dict.fromkeys(["term", "id"], toy.process(0)),
    **dict.fromkeys(["evidence", "regulator"], "TOY50"),
    "other_gene": "TOY2",
    "other_term": toy.process(1),
    "experiment": "screen",
    "label": "Strain",
    "property": "name",
    "query": "RETURN 1 AS one",
}


def arguments(question, required):
    known = _VALUES | {"contrast": "c0" if question in library() else "screen/c0"}
    group = {"select": ["screen"]} if question == "consensus" else {}
    return {name: known[name] for name in required} | group
