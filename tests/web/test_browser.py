"""The site in Chromium, from a new store and a browser that has only the printed address."""

import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

import annograph as ag
from tests import toy

PROCESS, NAME = toy.process(0), "term 1000000"
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def site(lab, run_site):
    with run_site(lab, "--write", "--cypher") as running:
        yield running


@pytest.fixture
def page(chromium, site):
    """Every test also checks that no script failed, and that no other host was asked."""
    expect.set_options(timeout=30_000)
    with chromium.new_context(base_url=site.root) as context:
        opened, errors, asked = context.new_page(), [], []
        opened.on("pageerror", errors.append)
        opened.on("dialog", errors.append)
        opened.on("request", lambda request: asked.append(request.url))
        opened.goto(site.address)
        yield opened
    assert errors == []
    assert [url for url in asked if not url.startswith(site.root)] == []


def heading(page):
    return page.locator("main h2").first


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path()


def test_from_a_suggestion_to_a_gene_its_term_and_the_contrast_behind_a_score(page):
    assert "token" not in page.url
    page.get_by_label("Search").press_sequentially("toy1")
    expect(page.locator("#suggestions a").first).to_contain_text("gene TOY1 ")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(heading(page)).to_contain_text("TOY1")
    expect(page.locator("#values tbody tr")).to_have_count(7)
    expect(page.locator("#modules tbody")).to_contain_text("screenc0")
    expect(page.locator("#regulators tbody")).to_contain_text("TOY50")
    svg = downloaded(page, page.get_by_label("Download this figure"))
    assert "TOY1" in list(ElementTree.parse(svg).getroot().itertext())
    page.locator("#modules tbody a").first.click()
    expect(heading(page)).to_contain_text(PROCESS)
    page.get_by_label("A term k levels").fill("0.5")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#ancestors tbody tr").nth(1)).to_contain_text("20.25")
    expect(page.locator("#genes h2")).to_have_text("Its 10 genes")
    page.locator("#active td.number a").first.click()
    expect(page.locator("#values h2")).to_have_text(re.compile("Its genes in screen/c[012]"))
    values = pd.read_table(downloaded(page, page.locator("#values").get_by_text("Download")))
    assert sorted(values["symbol"]) == sorted(toy.PLANTED)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (PROCESS.lower(), "Its ancestors"),
        ("TOY50", "2 results for TOY50"),
        ("screen", "What c0 resembles"),
        ("liver", "3 of 3 rows"),
        ("nothing at all", "Nothing is called"),
    ],
)
def test_one_box_finds_every_kind(page, typed, shown):
    page.get_by_label("Search").fill(typed)
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text(shown)


def test_an_experiment_has_its_matches_and_a_report_that_links_back(page):
    page.get_by_role("link", name="screen").click()
    page.get_by_label("Contrast", exact=False).first.select_option("c4")
    expect(page.locator("#similar tbody tr").first).to_contain_text(re.compile("^c[35]"))
    page.get_by_role("link", name="Open the report").click()
    expect(page.locator("#summary h2")).to_contain_text("What changed in c4")
    expect(page.locator("#up-1")).to_contain_text("TOY10")
    saved = downloaded(page, page.get_by_role("link", name="Download"))
    assert 'id="site"' not in saved.read_text("utf-8")
    page.locator("#summary a.gene").first.click()
    page.locator("#found b a").click()
    expect(page.locator("#values h2")).to_have_text("Where it changed")


def test_contrasts_are_filtered_picked_compared_and_tested(page):
    page.get_by_role("link", name="Compare", exact=True).click()
    page.get_by_label("tissue").first.select_option("tissue=liver")
    expect(page.locator("#contrasts-table tbody tr")).to_have_count(3)
    page.locator("[data-group=a] [data-pick]").click()
    page.get_by_label("tissue").first.select_option("tissue=brain")
    for contrast in ("c3", "c4", "c5"):
        page.get_by_label(f"screen/{contrast} in group B").check()
    page.reload()
    page.get_by_role("link", name="Test how they differ").click()
    found = pd.read_table(downloaded(page, page.get_by_role("button", name="Download", exact=True)))
    assert (found["n"][0], found["n_against"][0]) == (3, 3)
    assert found.set_index("name")["t"].idxmax() == NAME
    page.get_by_role("link", name="Change them").click()
    page.get_by_role("link", name="Compare them").click()
    expect(page.locator(".heatmap [scope=colgroup]")).to_have_text(["group A", "group B"])
    saved = downloaded(page, page.get_by_role("button", name="Download", exact=True))
    scores = pd.read_table(saved, index_col="label").loc[NAME]
    assert (scores != scores.round(3)).all()
    page.locator(".heatmap tr", has_text=NAME).locator("td a").first.click()
    expect(page.locator("#values h2")).to_have_text("Its genes in screen/c0")


def test_without_picks_the_tables_own_filter_decides(page):
    page.goto("/contrasts")
    page.get_by_label("Filter rows").fill("brain")
    page.reload()
    page.get_by_role("link", name="Compare them").click()
    expect(heading(page)).to_have_text("What changed across 3 contrasts")
    page.get_by_label("Rows").first.select_option("modules")
    page.locator("[data-heatmap=modules] td a").first.click()
    expect(heading(page)).to_have_text("The modules named term 1000001")
    expect(page.locator("#values tbody tr")).to_have_count(10)


def test_a_modules_number_opens_it_in_the_report(page):
    page.goto("/gene?name=TOY1")
    page.locator("#modules td.number a").click()
    expect(page.locator("#up-1.arrived")).to_be_in_viewport()


def test_a_pasted_list_is_asked_about_and_reported_but_not_stored(page, lab):
    page.get_by_role("link", name="Analyse a table").click()
    page.get_by_label("Or paste genes").fill(", ".join(toy.PLANTED))
    page.get_by_role("button", name="Read it").click()
    page.get_by_role("link", name="the genome as background").click()
    expect(page.locator("#read")).to_contain_text("10 of 10 rows map")
    page.get_by_role("link", name="Analyse it").click()
    expect(page.locator("#summary")).to_contain_text(NAME)
    saved = downloaded(page, page.get_by_role("link", name="Download"))
    assert "screen/c" not in saved.read_text("utf-8")
    with ag.connect(lab) as graph:
        assert "pasted" not in set(graph.experiments()["name"])


def test_a_dropped_table_is_stored_when_the_user_says_so(page, lab):
    table = pd.DataFrame({"baseMean": 9.0, "size": toy.scores(31).abs(), "mine": toy.scores(0)})
    page.goto("/uploads")
    page.wait_for_selector("body[data-ready]")
    page.evaluate(DROP, ["new.csv", table.to_csv(index_label="gene")])
    expect(heading(page)).to_have_text("A question about new.csv")
    page.get_by_role("link", name="column=mine").first.click()
    page.get_by_role("link", name="Analyse it").click()
    page.locator("#similar a", has_text="screen/c").first.wait_for()
    page.get_by_role("link", name="Store it").click()
    page.get_by_label("A metadata key").first.fill("tissue")
    page.get_by_label("Its value").first.fill("heart")
    page.get_by_role("button", name="Store it").click()
    expect(page.locator("#modules tbody")).to_contain_text(NAME)
    with ag.connect(lab) as graph:
        assert graph.contrasts(where={"tissue": "heart"})["experiment"].tolist() == ["new"]
        graph.remove("experiment", "new")


def test_a_query_is_a_form_with_a_picture_and_its_text(page):
    page.get_by_role("link", name="Queries").click()
    page.get_by_role("link", name="neighborhood").click()
    page.get_by_label("gene An id").fill("toy1")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("pre")).to_contain_text('"P10001"')
    page.locator("svg [data-href]", has_text=re.compile("^TOY2$")).first.click()
    expect(page.locator("#values h2")).to_have_text("Where it changed")


def test_cypher_draws_paths_and_can_be_cancelled(page):
    def run(query):
        page.get_by_label("Cypher").fill(query)
        page.get_by_role("button", name="Run").click()

    page.get_by_role("link", name="Cypher").click()
    run("MATCH path = (:Contrast)<-[:ON]-(:Run)-[:FOUND]->(:Module)-[:CONTAINS]->() RETURN path")
    expect(page.locator("svg [data-node]")).to_have_count(13)
    run("MATCH (g:Gene) DETACH DELETE g")
    expect(page.get_by_role("alert")).to_contain_text("changes the database")
    run("UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a + b)")
    page.get_by_role("button", name="Cancel").click()
    expect(heading(page)).to_have_text("Cancelled")


def test_names_stay_text_and_pages_fit_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.get_by_role("link", name="a&b #1").click()
    expect(heading(page)).to_contain_text("a&b #1")
    odd = page.url
    for path in (
        odd,
        "/",
        "/gene?name=TOY70",
        "/contrasts",
        "/compare",
        "/search?q=img",
        "/uploads",
    ):
        page.goto(path)
        page.wait_for_selector("body[data-ready]:not(:has(#job))")
        assert page.evaluate("document.documentElement.scrollWidth") == 375, path
        assert page.locator("img").count() == 0
        assert "<img src=x" in page.locator("main").inner_text() or path == "/uploads"
