"""OBO."""

import pytest

from annograph.core.errors import InputError
from tests.loader.knowledge.samples import OBO, read, rows


def test_terms_lose_comments_modifiers_and_escapes(write):
    found = read(write("a.obo", OBO))
    terms = found.nodes.set_index("id")
    assert terms.loc["GO:0000002"].to_dict() == {
        "name": '5\'-cap "<script>" ! making',
        "namespace": "molecular_function",
        "definition": 'It "works", somehow! Truly.',
        "root": False,
        "obsolete": False,
        "altIds": "GO:0000011|GO:0000012",
        "replacedBy": "",
    }
    assert terms.loc["GO:0000004", ["obsolete", "replacedBy"]].tolist() == [True, "GO:0000003"]
    assert terms.loc["GO:0000001", "namespace"] == "biological_process"
    assert (len(terms), found.release) == (4, "2024-02-03")


def test_has_part_intersections_and_typedefs_make_no_links(write):
    assert rows(read(write("a.obo", OBO)).links, "start", "type", "end") == {
        ("GO:0000002", "IS_A", "GO:0000001"),
        ("GO:0000003", "PART_OF", "GO:0000002"),
        ("GO:0000003", "REGULATES", "GO:0000001"),
    }


def test_a_term_whose_parent_is_missing_is_not_a_root(write):
    slim = "[Term]\nid: X:5\nis_a: X:9\n\n[Term]\nid: X:6\nis_a: X:5\n\n[Term]\nid: X:7\n"
    found = read(write("slim.obo", OBO + slim))
    assert found.nodes["id"][found.nodes["root"]].tolist() == ["GO:0000001"]
    assert "X:9" not in set(found.links["end"])
    assert "Dropped 1 link" in found.notes[1]


def test_stanzas_with_one_id_are_one_term(write):
    found = read(write("a.obo", OBO + "\n[Term]\nis_a: GO:0000001\nid: GO:0000003\n"))
    assert len(found.nodes) == 4
    assert ("GO:0000003", "IS_A") in rows(found.links, "start", "type")


def test_a_gci_relation_makes_no_link(write):
    general = '[Term]\nid: X:1\nrelationship: part_of GO:0000001 {gci_relation="part_of"}\n'
    assert "X:1" not in set(read(write("a.obo", OBO + general)).links["start"])


@pytest.mark.parametrize("ending", ['def: "It \\"wo', "is_a: GO:00000", "relationsh", "[Te", "id:"])
def test_a_file_cut_in_a_line_is_refused(write, ending):
    with pytest.raises(InputError, match="cut short"):
        read(write("a.obo", OBO[: OBO.index(ending) + len(ending)]))


def test_the_last_line_needs_no_line_break(write):
    assert len(read(write("a.obo", OBO.rstrip())).nodes) == 4


def test_a_header_alone_is_refused(write):
    with pytest.raises(InputError, match=r"no \[Term\]"):
        read(write("a.obo", "format-version: 1.2\n"))


def linked(parents):
    stanzas = (f"[Term]\nid: X:{term}\nis_a: X:{parent}\n" for term, parent in parents)
    return "format-version: 1.2\n[Term]\nid: X:0\n" + "".join(stanzas)


@pytest.mark.parametrize(
    ("parents", "cause"),
    [
        ([(n + 1, n) for n in range(1000)], "X:1000 lies below 1,000 terms"),
        ([(n + 1, n) for n in range(100_000)], "lies below 1,000 terms"),
        ([(n, (n + 1) % 100_000) for n in range(100_000)], "is in a cycle of 1,000 terms"),
        ([(n + 1, n) for n in range(1200)] + [(1, 600), (601, 1200)], "lies below 1,000 terms"),
    ],
)
def test_an_ontology_of_more_than_a_thousand_levels_is_refused(write, parents, cause):
    with pytest.raises(InputError, match=cause):
        read(write("a.obo", linked(parents)))


def test_a_thousand_levels_and_a_small_cycle_are_read(write):
    assert len(read(write("a.obo", linked((n + 1, n) for n in range(999)))).links) == 999
    notes = read(write("b.obo", linked([(1, 0), (1, 2), (2, 1), (3, 2)]))).notes
    assert "2 terms their own ancestors (X:1" in notes[-1]
