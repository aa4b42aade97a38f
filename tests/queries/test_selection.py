"""Metadata that was set in Cypher is selected as it is shown, whatever its type."""

from annograph.core.options import Selection
from annograph.queries.selection import select_contrasts

CONTRASTS = """
CREATE (experiment:Experiment {name: 'e', meta_tag: 'plain'})
WITH experiment, [null, ['lung', 'liver'], ['lung'], [15, 30], 15, 0.00001, true, 0.0 / 0.0,
  datetime('2020-01-02T03:04Z')] AS tags
UNWIND range(0, size(tags) - 1) AS i
CREATE (experiment)-[:HAS_CONTRAST]->(:Contrast {name: toString(i), position: i, meta_tag: tags[i]})
"""


def test_metadata_of_any_type_is_selected_by_its_text_and_a_list_by_its_items(store):
    def select(**where):
        return store.read(lambda tx: select_contrasts(tx, Selection(where=where)))

    store.write(lambda tx: tx.run(CONTRASTS))
    for contrast in select():
        assert contrast.name in [found.name for found in select(tag=contrast.meta["tag"])]
    for value, names in (("lung", "12"), ("liv*", "1"), (15, "34"), ([30, "plain"], "03")):
        assert "".join(found.name for found in select(tag=value)) == names
