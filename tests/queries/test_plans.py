"""Plans that are made on an empty graph are still in use after the first load."""

import re
from importlib.resources import files

import pytest

from tests.servers import driver_of

QUERIES = {
    f"{folder}/{file.name}": file.read_text()
    for folder in ("reads", "writes")
    for file in (files("annograph.queries") / folder).iterdir()
}
LOOP = re.compile(r"^UNWIND (\$|range)", re.MULTILINE)
SCANS = ("AllNodesScan", "NodeByLabelScan", "NodeIndexScan", "SeekByRange", "TypeScan")


def operators(step):
    yield step["operatorType"].partition("@")[0]
    for child in step.get("children", ()):
        yield from operators(child)


@pytest.mark.usefixtures("store")
def test_no_query_scans_the_graph_once_a_row(connection):
    looped = {name: text for name, text in QUERIES.items() if LOOP.search(text)}
    assert len(looped) > 20
    with driver_of(connection) as driver, driver.session() as session:
        plans = {
            name: session.run(f"EXPLAIN {text}").consume().plan for name, text in looped.items()
        }
    scanning = {
        name: operator
        for name, plan in plans.items()
        for operator in operators(plan)
        if operator.endswith(SCANS)
    }
    assert scanning == {}
