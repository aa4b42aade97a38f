"""The report in Chromium. Every test also checks for errors and for requests."""

import io
import re
from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from annograph.report.html.page import write_report
from tests.report.made_up import AWKWARD, awkward_findings, findings, with_regulators

ONE, THREE = findings(), findings(contrasts=3)
OVERLAPS = """svg => {
  const nodes = [...svg.querySelectorAll("[data-node]")];
  const boxes = nodes.map(node => node.querySelector("rect").getBBox());
  const spills = nodes.filter((node, i) => node.getBBox().width > boxes[i].width + 0.1);
  const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width
    && a.y < b.y + b.height && b.y < a.y + a.height;
  return spills.length + boxes.filter((a, i) => boxes.slice(0, i).some(b => meet(a, b))).length;
}"""


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """Write the report of some findings, once."""
    reports = {}

    def write(made):
        if id(made) not in reports:
            write_report(made, path := tmp_path_factory.mktemp("report") / "report.html")
            reports[id(made)] = made, path
        return reports[id(made)][1]

    return write


@pytest.fixture
def show(chromium, written):
    page, opened = chromium.new_page(), set()
    errors, requests = [], set()
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.on("request", lambda request: requests.add(request.url))

    def open_report(made, width=1280):
        opened.add(address := written(made).as_uri())
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(address)
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_report
    page.close()
    assert (errors, requests) == ([], opened)


def column(table, name):
    index = table.locator("th").all_text_contents().index(name)
    return table.locator(f"tbody td:nth-child({index + 1})").all_text_contents()


def test_the_first_screen_tells_the_story(show):
    page = show(with_regulators(ONE, {"MYC": 4.0, "REST": -6.5}))
    for words in ("199 changed", "100 went up and 99 went down", "G0, G1, G2", "G999, G998", "MYC"):
        expect(page.locator("#summary")).to_contain_text(words)
    for part in ("svg [data-gene=G0]", "a:text-is('REST')", ".explained >> nth=1"):
        expect(page.locator(f"#summary {part}")).to_be_in_viewport()
    held = {
        gene
        for table in (ONE.giga, ONE.iga)
        for genes in table.query("direction == 'up'")["genes"]
        for gene in genes
    }
    unexplained = [f"G{i}" for i in range(100) if f"G{i}" not in held]
    assert page.locator(".explained").first.locator("a").all_text_contents() == unexplained
    sections = page.locator("#contrast section").evaluate_all("all => all.map(own => own.id)")
    assert sections == ["summary", "modules", "themes", "regulators", "central"]


def test_a_chart_opens_a_folded_module_whose_boxes_do_not_overlap(show):
    page = show(ONE)
    page.locator("#modules [data-href='#down-6']").first.click()
    expect(page.locator("#down-6.arrived svg")).to_be_in_viewport()
    expect(page.locator("#up-2")).to_contain_text("gene family")
    page.locator("details").evaluate_all("all => all.forEach(folded => folded.open = true)")
    for picture in page.locator(".picture svg").all():
        assert picture.evaluate(OVERLAPS) == 0


def test_every_link_of_a_module_can_be_looked_up(show):
    card, module = show(ONE).locator("#up-1"), ONE.giga.iloc[0]
    card.locator("summary").click()
    card.get_by_label("Filter by genes").fill(" ".join(module["genes"][:2]))
    shared = [{"0", "1"} <= set(members.split()) for members in module["links"]]
    expect(card.get_by_role("status")).to_contain_text(f"of {sum(shared)} rows, filtered from 12")


def test_tables_sort_filter_and_grow(show):
    table = show(ONE).locator("[data-table=themes]")
    hits = sorted(ONE.iga["hits"])
    table.get_by_role("button", name="hits").click()
    assert column(table, "hits") == [str(number) for number in hits[:10]]
    table.get_by_role("button", name="hits").click()
    table.get_by_role("button", name="Show more").click()
    assert column(table, "hits") == [str(number) for number in hits[::-1]]


@pytest.mark.parametrize(
    ("label", "typed", "query"),
    [
        ("rows", "DOWN", "direction == 'down'"),
        ("rows", "<0.01", "q_value < 0.01"),
        ("rows", "up hits >= 20", "direction == 'up' and hits >= 20"),
        ("rows", "name:ribosome q_value<1e-3", "name.str.contains('ribosome') and q_value < 1e-3"),
        ("by hits", "10..20", "10 <= hits <= 20"),
        ("by log10_p", "< −5", "log10_p < -5"),
    ],
)
def test_a_table_filters_by_words_numbers_and_columns(show, label, typed, query):
    table, expected = show(ONE).locator("[data-table=themes]"), ONE.iga.query(query)
    table.get_by_label(f"Filter {label}").fill(typed)
    with table.page.expect_download() as download:
        table.get_by_role("button", name="Download").click()
    assert 0 < len(expected) < len(ONE.iga)
    assert pd.read_table(download.value.path())["name"].tolist() == expected["name"].tolist()


def test_mapped_rows_are_not_the_unmapped_ones_and_can_be_copied(show):
    page = show(replace(ONE, mapping=ONE.mapping.replace({"damaged": "unmapped", "G0": "=G0"})))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    table = page.locator("#mapping-table")
    table.get_by_label("Filter rows").fill("mapped")
    table.get_by_role("button", name="Copy").click()
    expect(table.get_by_role("button", name="Copied")).to_be_visible()
    copied = pd.read_table(io.StringIO(page.evaluate("navigator.clipboard.readText()")))
    assert copied["status"].tolist() == ["mapped"] * 1000
    assert copied["symbol"][0] == "'=G0"


def test_a_picture_zooms_pans_and_shows_tooltips(show):
    page = show(ONE)
    card, gene = page.locator("#up-1"), ONE.giga["genes"][0][0]
    svg = card.locator("svg")

    def view():
        return [float(number) for number in svg.get_attribute("viewBox").split()]

    card.locator(f"[data-gene={gene}]").hover()
    expect(page.locator("#tip")).to_contain_text(f"(id-{gene})\nlog fold change:")
    whole = view()
    card.get_by_label("Zoom in").click()
    zoomed = view()
    assert zoomed[2] == pytest.approx(whole[2] / 1.5)
    svg.hover()
    page.mouse.down()
    svg.hover(position={"x": 20, "y": 20})
    page.mouse.up()
    assert view()[0] > zoomed[0]
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    page.evaluate("new Promise(requestAnimationFrame)")
    assert view()[2] < zoomed[2] - 1
    card.get_by_label("Show it all").click()
    assert view() == whole


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("g2", "G2 t 4.98, log fold change 2.49, adjusted p 4.0e-150, rank 3 up"),
        ("G999", "rank 1 down.It is in none of the findings"),
        ("ID-G2", "G2 has the identifier ID-G2"),
        ("old2", "G2 has the alias old2"),
        ("ENSG00000000002", "G2 has the identifier"),
        ("ENSG00000000002.17", "G2 has the identifier"),
        ("G5", "One of its rows, probe-5: t 0.25"),
        ("1-mar", "damaged by a spreadsheet, so it was not analysed.t 7"),
        ("TWIN2", "twin matches several genes"),
        ("?", "No row here has ?"),
        ("OLD", "No row here has OLD"),
        ("G2, G999", "rank 1 down"),
    ],
)
def test_search_answers_for_every_row_under_any_name(show, typed, answer):
    page = show(ONE)
    page.fill("#search", typed)
    expect(page.locator("#found")).to_contain_text(answer)


def test_a_hit_names_and_opens_the_set_that_holds_the_gene(show):
    page, row = show(ONE), ONE.iga.iloc[-1]
    assert row["name"] != row["theme"]
    page.fill("#search", row["genes"][-1])
    expect(page.locator("#found li").first).to_be_visible()
    for more in page.locator("#found li button").element_handles():
        more.click()
    page.locator("#found li", has_text="down significant").get_by_text(row["name"]).click()
    expect(page.locator("tr.arrived")).to_contain_text(f"down{row['name']}{row['id']}")
    expect(page.locator("tr.arrived")).to_be_in_viewport()


def test_a_heatmap_cell_opens_its_module_or_else_its_genes(show):
    table = THREE.comparisons["sets"][1].drop(columns="stress/time 0").iloc[[0, -1]]
    page = show(
        replace(THREE, comparisons={"modules": ("go", table.assign(**{"stress/time 2": -9.0}))})
    )
    absent, present = (page.locator("tbody tr", has_text=label) for label in table["label"])
    present.locator("td a").last.click()
    expect(page.locator("#choice")).to_have_value("stress/time 2")
    expect(page.locator(".module.arrived h4")).to_contain_text(table["label"].iloc[1])
    absent.first.locator("td a").last.click()
    expect(page.locator("#cell.arrived")).to_contain_text("in time 2: score −9")
    strongest = max(table["genes"].iloc[0], key=lambda gene: abs(int(gene[1:]) - 500))
    expect(page.locator("#cell li").first).to_contain_text(f"{strongest}: t ")
    page.go_back()
    expect(absent.first.locator("td a").last).to_be_focused()


def test_a_link_to_a_contrast_that_the_report_lacks_says_so(show):
    page = show(THREE)
    page.evaluate("location.hash = '#up-1&contrast=stress/gone'")
    expect(page.locator("#lost")).to_be_in_viewport()
    expect(page.locator("#lost")).to_contain_text("no contrast stress/gone")


def test_the_menu_changes_the_contrast_and_its_tables(show):
    page = show(THREE)
    page.select_option("#choice", "stress/time 2")
    expect(page.locator("#summary h2")).to_contain_text("time 2")
    labels = THREE.giga.loc[THREE.giga["contrast"] == "time 2", "label"].tolist()
    expect(page.locator("[data-table=modules] a:not(.gene)")).to_have_text(labels[:10])


@pytest.mark.parametrize(
    ("p_labels", "words"), [(float("nan"), "not tested on replicates"), (0.01, "passed the test")]
)
def test_regulators_are_ranked_up_and_down_and_found_by_their_genes(show, p_labels, words):
    page = show(with_regulators(ONE, {"MYC": 4.0, "REST": -6.5, "NR3C1": 9.25}, p_labels))
    section = page.locator("#activity")
    expect(section).to_contain_text(words)
    expect(section).not_to_contain_text("significan")
    expect(section.locator("svg").first).to_contain_text(re.compile("NR3C1.*MYC.*9.25"))
    expect(section.locator("svg").last).to_contain_text(re.compile("REST.*−6.5.*G991"))
    assert column(section, "name") == ["NR3C1", "MYC", "REST"]
    assert ("family-wise" in page.locator("#paragraph").inner_text()) == (p_labels == 0.01)
    page.fill("#search", "G991")
    page.locator("#found").get_by_role("link", name="REST").click()
    expect(section.locator("tr.arrived")).to_contain_text("REST")


def test_awkward_names_stay_text(show):
    page = show(awkward_findings())
    page.select_option("#choice", f"{AWKWARD[0]}/{AWKWARD[4]}")
    expect(page.locator("#summary h2")).to_contain_text(f"What changed in {AWKWARD[4]}")
    expect(page.locator("h1")).to_have_text(AWKWARD[0])
    expect(page.locator("#up-1 [data-gene]")).to_have_text(AWKWARD)
    for name in AWKWARD:
        page.fill("#search", name)
        expect(page.locator("#found p b").first).to_have_text(name)
    page.go_back()
    expect(page.locator("#regulators svg")).to_contain_text("".join(AWKWARD))
    assert page.locator("img, b:text-is('x')").count() == 0


def test_the_policy_blocks_a_script_and_a_request_that_get_into_the_page(
    chromium, written, tmp_path
):
    path = tmp_path / "report.html"
    (tmp_path / "other.css").write_text("h1 { display: none }")
    added = '<script>document.title = "ran"</script><link rel="stylesheet" href="other.css">'
    path.write_text(written(ONE).read_text("utf-8").replace("</head>", f"{added}</head>"), "utf-8")
    with chromium.new_page() as page:
        page.goto(path.as_uri())
        assert page.title() == "stress · annograph"
        assert page.locator("h1").is_visible()


@pytest.mark.parametrize(
    ("methods", "summary", "modules"),
    [(("giga", "iga"), "none found", "No module was found"), ((), "not searched", "Not run")],
)
@pytest.mark.parametrize("contrasts", [1, 2])
def test_nothing_found_differs_from_nothing_run(show, contrasts, methods, summary, modules):
    page = show(findings(contrasts, modules=0, sets=0, top=0, methods=methods))
    expect(page.locator("#summary")).to_contain_text(summary)
    expect(page.locator("#modules")).to_contain_text(modules)


def test_one_result_makes_a_report(show):
    made = findings(modules=1, sets=0, top=0)
    page = show(replace(made, results={**made.results, "giga": made.giga[:1]}))
    expect(page.locator(".module")).to_have_count(1)


def test_a_large_report_says_what_it_leaves_out(show, monkeypatch):
    for limit, most in {
        "figures.MAX_PICTURES": 20,
        "figures.MAX_CHARTS": 5,
        "tables._MAX_SET_GENES": 10,
        "tables._MAX_RANK_ROWS": 10,
        "gene_data.MAX_NUMBERS": 900,
    }.items():
        monkeypatch.setattr(f"annograph.report.html.{limit}", most)
    page = show(findings(contrasts=3, sets=30))
    expect(page.locator("#modules")).to_contain_text("only the first 3 are drawn")
    expect(page.locator("#themes")).to_contain_text("60 of all 180 such rows")
    expect(page.locator("#central")).to_contain_text("120 of all 144 such rows")
    page.locator("#modules .chart [data-href='#up-6']").click()
    expect(page.locator("#modules-table tr.arrived")).to_contain_text("up6")
    page.select_option("#choice", index=2)
    expect(page.locator("#contrast")).to_contain_text("only its strongest contrasts have charts")
    for gene, answer in (("G3", "rank 4 up"), ("G500", "holds only the stronger values")):
        page.fill("#search", gene)
        expect(page.locator("#found")).to_contain_text(answer)


def with_heatmap(contrasts, tissues):
    made = findings(contrasts=contrasts, modules=0, sets=0, top=0, methods=())
    # Lists have no volcano, which keeps these tests quick.
    made.contrasts["statistic"] = "listed"
    made.contrasts["meta_tissue"] = tissues
    scores = {f"stress/time {i}": range(50, 0, -1) for i in range(contrasts)}
    table = pd.DataFrame({"label": [f"set {i}" for i in range(50)], "genes": "G1", **scores})
    return replace(made, comparisons={"sets": ("go", table)})


def test_a4_has_every_column_of_a_heatmap(show):
    page = show(
        with_heatmap(40, [f"adenocarcinoma of the lung, grade {i // 2}" for i in range(40)])
    )
    pages = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    text = "".join("".join(sheet.extract_text().split()) for sheet in pages)
    assert [i for i in range(40) if f"grade{i // 2}:time{i}" not in text] == []


def test_every_row_and_column_of_500_contrasts_is_reached_on_a_phone(show):
    page = show(with_heatmap(500, ["liver", "brain"] * 250), width=375)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    heatmap = page.locator("[data-heatmap]")
    expect(heatmap.locator("[scope=colgroup]")).to_have_text(["brain", "liver"])
    assert len(set(heatmap.locator("[scope=col]").all_text_contents())) == 500
    for _ in range(2):
        heatmap.locator("button", has_text="Next rows").click()
    heatmap.locator("td a").last.focus()
    for name in ("[scope=row]", "[scope=col]"):
        expect(heatmap.locator(name).last).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator("#cell h3")).to_have_text("set 49 in liver: time 498: score 1")


def test_on_a_phone_labels_are_legible_and_the_search_leaves_the_picture_in_view(show):
    page = show(ONE, width=375)
    sizes = page.locator("svg text:visible").evaluate_all(
        "all => all.map(own => parseFloat(getComputedStyle(own).fontSize) * own.getScreenCTM().d)"
    )
    # A rotated text has no vertical scale.
    assert min(size for size in sizes if size > 1) > 8
    box = page.locator("#up-1 [data-gene]").last
    box.click()
    expect(page.locator("#found")).to_be_visible()
    assert box.bounding_box()["y"] + 25 < page.locator("#found").bounding_box()["y"]


def test_runs_on_two_kinds_of_evidence_have_their_own_tables_and_links(show):
    other = ONE.giga.head(1).assign(run_evidence="Reactome", label="Glycolysis")
    run = ONE.runs.head(1).assign(evidence="Reactome", version="0.2.0")
    page = show(
        replace(
            ONE,
            results={**ONE.results, "giga": pd.concat([ONE.giga, other])},
            runs=pd.concat([ONE.runs, run]),
        )
    )
    expect(page.locator("#modules h3.run")).to_have_text(
        ["Evidence: go annograph 0.1.0", "Evidence: Reactome annograph 0.2.0"]
    )
    first, second = page.locator("[data-table=modules]").all()
    assert column(second, "label") == ["Glycolysis"]
    assert "Glycolysis" not in column(first, "label")
    page.get_by_role("link", name="1 module on Reactome").click()
    expect(page.locator("#run2-modules")).to_be_in_viewport()
    page.fill("#search", other["genes"][0][0])
    expect(page.locator("#found")).to_contain_text("Glycolysis on Reactome")
    page.locator("#found").get_by_role("link", name="Glycolysis").click()
    expect(page.locator("#run2-up-1")).to_be_in_viewport()
