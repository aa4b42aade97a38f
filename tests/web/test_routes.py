"""Who may use the site, what it may change, and its JSON API."""

import gzip
import html
import io
import json
import re
import threading
import time
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pytest
import requests
from fastapi.routing import iter_route_contexts

import annograph as ag
from annograph.queries.catalog import library
from annograph.store.server import backup
from annograph.store.server.private import Server
from annograph.web import limits
from annograph.web.access import Token
from annograph.web.application import routes_of
from tests import toy
from tests.servers import empty
from tests.web.arguments import arguments

TABLE = {"table": ("mine.csv", toy.scores(20).to_csv())}
ENDLESS = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a + b)"
RUNNING = "SHOW TRANSACTIONS YIELD currentQuery WHERE currentQuery STARTS WITH 'UNWIND range'"


@pytest.fixture(scope="module")
def client(serve):
    return serve(cypher=True)


def every_route(client):
    """List each route's method and a path that reaches it."""
    routes = iter_route_contexts(routes_of(client.site).routes)
    found = [(method, re.sub("{.*?}", "x", own.path)) for own in routes for method in own.methods]
    assert len(found) > 60
    return found


def finished(client, path, **parameters):
    """Ask again while the page shows a job's progress."""
    for _ in range(80):
        if (answer := client.get(path, params=parameters or None)).status_code != 202:
            return answer
    pytest.fail(f"{path} never finished")


def uploaded(client, files=TABLE, **data):
    return client.post("/uploads", files=files, data=data, follow_redirects=False)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Host": "genes.example.org"}, 400),
        ({"Host": "localhost.example.org:8642"}, 400),
        ({"Origin": "https://example.org"}, 403),
        ({"Origin": "http://localhost:8000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
    ],
)
def test_every_route_refuses_a_stranger(client, headers, status):
    for method, path in every_route(client):
        assert client.request(method, path, headers=headers).status_code == status, path


def test_the_token_becomes_a_cookie_and_can_be_renewed(serve, lab):
    client, token = serve(allowed_host=("genes.example.org",)), Token(lab)
    old = client.headers.pop("Authorization").split()[1]
    answer = client.get(f"/gene?name=TOY1&token={old}", follow_redirects=False)
    assert answer.headers["location"] == "/gene?name=TOY1"
    assert {"HttpOnly", "SameSite=lax"} <= set(answer.headers["set-cookie"].split("; "))
    assert client.get("/", headers={"Origin": "http://localhost:8642"}).status_code == 200
    proxied = {"Host": "genes.example.org", "Origin": "https://genes.example.org"}
    assert client.get("/", headers=proxied | {"Authorization": f"Bearer {old}"}).status_code == 200
    other_port = proxied | {"Host": "genes.example.org:8642"}
    assert "only its own pages" in client.get("/api/sources", headers=other_port).json()["detail"]
    assert (lab / "site-token").stat().st_mode & 0o077 == 0
    token.renew()
    assert client.get("/").status_code == 401
    (lab / "site-token").write_text(old)


def test_nothing_changes_the_graph_without_write(client, lab):
    with ag.connect(lab) as graph:
        before, cached = toy.picture(graph), sorted((lab / "cache").rglob("*.npy"))
        revision = graph.revision()
        upload = uploaded(client).headers["location"]
        for page in (upload, f"{upload}/report", "/report?select=screen", "/compare?of=modules"):
            assert finished(client, page).status_code == 200, page
        assert client.post("/api/analyses", files=TABLE).json()["giga"][0]["size"] == 10
        assert client.get("/api/compare?of=themes").json()
        assert client.post(f"{upload}/store", data={"experiment": "x"}).status_code == 403
        assert client.post("/api/experiments", files=TABLE).status_code == 403
        assert client.get("/api/cypher", params={"query": "CREATE (:X)"}).status_code == 400
        for path, operations in client.get("/openapi.json").json()["paths"].items():
            if "get" in operations and "{" not in path:
                declared = operations["get"].get("parameters", ())
                required = [own["name"] for own in declared if own["required"]]
                given = arguments(path.rpartition("/")[2], required)
                assert client.get(path, params=given).status_code == 200, path
        for page in ("/", "/gene?name=TOY1", "/set?name=TOY50", "/experiment?name=screen"):
            assert client.get(page).status_code == 200, page
        assert (toy.picture(graph), graph.revision()) == (before, revision)
        assert sorted((lab / "cache").rglob("*.npy")) == cached


def test_with_write_a_program_stores_a_table_but_replaces_none(serve, lab):
    client = serve(write=True)
    assert client.post("/api/experiments", files=TABLE).json()["status"] == "added"
    other = {"table": ("mine.csv", toy.scores(21).to_csv())}
    assert "stored already" in client.post("/api/experiments", files=other).json()["detail"]
    assert client.post("/api/experiments?replace=true", files=other).status_code == 422
    with ag.connect(lab) as graph:
        graph.remove("experiment", "mine")


def test_metadata_needs_its_key(serve):
    client = serve(write=True)
    upload = uploaded(client).headers["location"]
    form = {"experiment": "x", "meta_key": [""], "meta_value": ["lung"]}
    assert "both a key and a value" in client.post(f"{upload}/store", data=form).text


def test_a_matrix_gets_a_draft_of_its_sheet_which_can_be_pasted_back(client):
    names = [f"{group}_{n}" for group in ("control", "drug") for n in (1, 2, 3)]
    counts = np.random.default_rng(0).poisson(200, (toy.GENES, 6))
    matrix = pd.DataFrame(counts, toy.scores().index, names).to_csv(index_label="gene")
    upload = uploaded(client, {"table": ("counts.csv", matrix)}).headers["location"]
    assert f'href="{upload}/draft"' in finished(client, upload).text
    sheet = finished(client, f"{upload}/draft").text
    again = uploaded(client, None, earlier=upload.rpartition("/")[2], pasted_samples=sheet)
    assert "How counts.csv was read" in finished(client, again.headers["location"]).text


def test_following_each_answer_leads_to_a_table_that_is_read(client):
    values = toy.scores().round(2).astype(str)
    values.iloc[[20, 30]] = "below", "gone"
    page = uploaded(client, {"table": ("a.csv", values.to_csv())}).headers["location"]
    for _ in range(2):
        page = html.unescape(
            re.search(r'href="([^"]*missing=[^"]*)"', finished(client, page).text)[1]
        )
    assert "How a.csv was read" in finished(client, page).text


def test_a_consensus_says_if_nothing_is_significant(client):
    page = finished(
        client, "/consensus", a=["screen/c0", "screen/c3", "a&b #1"], unit="contrast"
    ).text
    assert "none is up or down on average at q ≤ 0.05" in " ".join(page.split())


def test_a_lists_page_has_its_genes_and_the_regulators_of_its_run(client, lab):
    with ag.connect(lab) as graph:
        graph.add(toy.PLANTED, name="hits", background="genome")
        try:
            graph.activity("hits", evidence="regulators")
            page = client.get("/experiment?name=hits").text
        finally:
            graph.remove("experiment", "hits")
    assert re.search("Listed:.*>TOY0<", page)
    assert re.search("Regulators that activate its genes:.*>TOY50<", page)
    assert "GiGA has not been run on it" in page


def test_free_cypher_needs_its_option(serve):
    client = serve()
    assert client.get("/cypher", params={"query": "RETURN 1"}).status_code == 403
    assert client.get("/api/cypher", params={"query": "RETURN 1"}).status_code == 403
    assert client.get("/api/queries/RETURN 1").status_code == 404
    assert client.get("/queries/RETURN 1").status_code == 404


@pytest.mark.parametrize("option", ["background", "samples", "contrast_meta", "draft_samples"])
def test_no_option_names_a_file_on_the_server(client, write, option):
    secret = write("secret.txt", "\n".join(toy.PLANTED))
    answer = client.post("/api/analyses", files=TABLE, params={option: str(secret)})
    assert answer.status_code == 422


def test_a_path_is_only_a_name(client, write):
    secret = write("secret.csv", "x")
    answers = [
        client.get("/api/contrasts", params={"select": str(secret.with_stem(stem))}).json()
        for stem in ("secret", "absent")
    ]
    assert answers[0]["detail"].replace("secret.", "absent.") == answers[1]["detail"]
    page = client.post("/uploads", files={"table": ("../../up.csv", TABLE["table"][1])})
    assert "How up.csv was read" in page.text
    assert "Read it with these" in page.text


def test_the_api_gives_what_the_graph_gives(client, lab):
    with ag.connect(lab, read_only=True) as graph:
        for path, expected in {
            "genes/TOY1": graph.gene("TOY1"),
            "experiments": graph.experiments(),
            "similar?contrast=screen/c0&top=2": graph.similar("screen/c0", top=2),
            "queries/neighborhood?gene=toy1&hops=1": graph.query("neighborhood", gene="TOY1"),
            "consensus?where=tissue=liver&against=tissue=brain": graph.consensus(
                where={"tissue": "liver"}, against={"tissue": "brain"}
            ),
        }.items():
            found = pd.DataFrame(client.get(f"/api/{path}").json())
            assert len(found) == len(expected) > 0
            for name, column in expected.dropna(axis="columns").items():
                assert found[name].tolist() == column.tolist(), (path, name)


def test_messages_are_in_a_header(client):
    notes = client.get("/api/genes/toy1").headers["Annograph-Notes"]
    assert json.loads(notes) == ["toy1 is TOY1 (P10001)."]


def test_the_description_has_every_route_with_its_parameters(client):
    described = client.get("/openapi.json").json()["paths"]
    api = {path for _, path in every_route(client) if path.startswith("/api/")}
    assert {re.sub("{.*?}", "x", path) for path in described} == api
    for name, query in library().items():
        parameters = described[f"/api/queries/{name}"]["get"]["parameters"]
        assert tuple(own["name"] for own in parameters) == query.parameters


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("genes/TOY1x", 404, "Did you mean TOY1"),
        ("similar", 422, "“contrast”"),
        ("similar?contrast=screen", 400, "Name one, such as screen/c0"),
        ("contrasts?wher=tissue=liver", 400, "Did you mean where"),
        ("queries/ancestor", 404, "Did you mean ancestors"),
        ("queries/neighborhood?gene=TOY1&hops=99", 400, "from 0 to 20"),
        ("cypher?query=UNWIND range(1, 900000000) AS n RETURN n", 400, "more than 100,000 rows"),
    ],
)
def test_a_refusal_names_its_cause(client, path, status, words):
    answer = client.get(f"/api/{path}")
    assert answer.status_code == status
    assert words in answer.json()["detail"]


def test_an_upload_past_a_limit_is_refused(client, monkeypatch):
    too_long = {"Content-Length": str(limits.MAX_UPLOAD + 1)}
    assert "larger than 100 MB" in client.post("/uploads", headers=too_long).text
    monkeypatch.setattr("annograph.web.uploads.MAX_UNPACKED", limits.MEGABYTE)
    packed = gzip.compress(b"TOY1\n" * limits.MEGABYTE)
    with ZipFile(book := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 2 * limits.MEGABYTE)
    for file in (("a.gz", packed), ("a.xlsx", book.getvalue())):
        assert "holds more than 1 MB" in client.post("/api/analyses", files={"table": file}).text
    assert "no HDF5" in uploaded(client, {"table": ("a.h5ad", b"\x89HDF\r\n\x1a\n")}).text


def test_long_jobs_block_no_page_are_limited_and_stop_when_cancelled(serve, lab, monkeypatch):
    monkeypatch.setattr("annograph.web.jobs.MAX_JOBS", 1)
    client = serve(cypher=True)
    page = client.get("/cypher", params={"query": ENDLESS})
    assert page.status_code == 202
    assert client.get("/gene?name=TOY1").status_code == 200
    assert client.get("/api/compare").status_code == 429
    job = re.search('data-job="(.*?)"', page.text)[1]
    client.post(f"/jobs/{job}/cancel")
    with pytest.raises(ag.CancelledError):
        client.site.jobs.find(job).future.result(20)
    assert client.get("/cypher", params={"query": ENDLESS}).status_code == 409
    assert client.site.graph.query(RUNNING).empty
    assert client.get("/api/compare").status_code == 200


def test_a_result_is_kept_until_the_graph_changes(client, lab):
    def work():
        calls.append(time.monotonic())
        return threading.current_thread()

    calls = []
    assert client.site.computed("key", "", work) is client.site.computed("key", "", work)
    with ag.connect(lab) as graph:
        graph.describe("screen", meta={"batch": "2"})
    client.site.computed("key", "", work)
    assert len(calls) == 2


def test_the_command_prints_one_address_and_cleans_up(lab, run_site, tmp_path):

    with run_site(lab, TMPDIR=str(tmp_path)) as site, requests.Session() as session:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{43}", site.address)
        assert "screen" in session.get(site.address).text
        session.post(f"{site.root}/uploads", files=TABLE)
        assert list(tmp_path.glob("annograph-upload-*"))
    assert not list(tmp_path.glob("annograph-*"))


@pytest.mark.slow
def test_a_stopped_server_or_a_restore_needs_no_restart(client, lab, tmp_path):
    Server(lab).stop()
    assert client.get("/api/genes/TOY1").json()[0]["symbol"] == "TOY1"
    backup.backup(Server(lab), tmp_path / "lab.dump", replace=False)
    with ag.connect(lab) as graph:
        graph.add(toy.scores(), name="later")
    assert "later" in finished(client, "/compare").text
    backup.restore(Server(lab), tmp_path / "lab.dump")
    assert "later" not in finished(client, "/compare").text
    assert client.get("/api/search?text=later").json() == []


def test_a_graph_that_was_emptied_gives_pages_that_say_so(client, lab):
    """This comes last, since it empties the lab."""
    empty({"home": lab})
    assert "No experiment is stored yet" in client.get("/").text
    for page in ("/contrasts", "/search?q=TOY1", "/suggestions?q=TOY1", "/queries/ancestors"):
        assert client.get(page).status_code == 200, page
    for page in ("/gene?name=TOY1", "/compare", uploaded(client).headers["location"]):
        assert "annograph " in finished(client, page).text.partition('role="alert"')[2], page
