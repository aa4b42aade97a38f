import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from annograph.core.errors import InputError, StoreError
from annograph.store.client.plan import Plan
from annograph.store.client.read_only import check_read_only
from tests.servers import open_store
from tests.store.steps import genes, revision, wait_for

pytestmark = pytest.mark.usefixtures("shell_syntax")

ENDLESS = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN max(a + b)"
LOADS = [
    "LOAD CSV FROM $url AS row RETURN row",
    "load/* */csv FROM $url AS row RETURN row",
    "RETURN [x IN [1] | COLLECT { LOAD CSV FROM $url AS row RETURN row }]",
    "RETURN [x IN [1] | COLLECT { \\u004cOAD CSV FROM $url AS row RETURN row }]",
    "RETURN [x IN ['//'] | COLLECT { // '\rLOAD CSV FROM $url AS row RETURN row }] // '",
]


@pytest.fixture
def website():
    """A loopback address that serves one row, and the requests that it has had."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"a,b\n")

        def log_message(self, *_):
            requests.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Handler) as site:
        threading.Thread(target=site.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{site.server_port}/rows.csv", requests
        site.shutdown()


def test_values_are_returned_as_builtin_types(store):
    cypher = """
    CREATE path = (g:Gene {id: 'a'})-[r:ACTS_ON {on: date('2020-01-02')}]->(:Substrate)
    RETURN g, path, {nested: [r]} AS map, duration('P1D') AS time, point({x: 1, y: 2}) AS point
    """
    gene, link = {"_labels": ["Gene"], "id": "a"}, {"_type": "ACTS_ON", "on": "2020-01-02"}
    assert store.query(cypher, {}, write=True).to_dict("records") == [
        {
            "g": gene,
            "path": [gene, link, {"_labels": ["Substrate"]}],
            "map": {"nested": [link]},
            "time": "P1D",
            "point": [1.0, 2.0],
        }
    ]


def test_an_invalid_query_gets_an_error_with_a_remedy(store):
    for cypher, parameters, remedy in [
        ("RETRN 1", {}, r"(?s)Invalid input 'RETRN'.*line 1, column 1"),
        ("RETURN $gene, $hops", {"hops": 1}, "Add --param gene=VALUE"),
        ("RETURN $gene", {"gene": object()}, "Use text, numbers"),
        ("RETURN $n", {"n": 10**30}, "Use text, numbers"),
        ("RETURN 1 / 0", {}, "by zero"),
        (" ", {}, "empty"),
    ]:
        with pytest.raises(InputError, match=remedy):
            store.query(cypher, parameters)


def test_nothing_changes_without_write(store):
    for cypher in [
        "CREATE (:Gene {id: 'a'})",
        "PROFILE MATCH (n) DETACH DELETE n",
        "CALL () { CREATE (:Gene {id: 'a'}) } IN TRANSACTIONS",
        "DROP CONSTRAINT annograph_gene_id",
        "CREATE USER guest SET PASSWORD 'a long password'",
        "/* SHOW */ ALTER CURRENT USER SET PASSWORD FROM 'old password' TO 'new password'",
        "CALL db.createLabel('New')",
        "CALL `dbms` . `killConnections`([])",
        "USE system CALL dbms.killConnections([])",
        "TERMINATE TRANSACTION 'neo4j-transaction-1'",
    ]:
        with pytest.raises(InputError, match="unless run with --write"):
            store.query(cypher, {})
    assert (genes(store), revision(store)) == ([], 0)
    assert list(store.query("SHOW USERS", {})["user"]) == ["neo4j"]


def test_reading_needs_no_write(store):
    for cypher in [
        "RETURN 'LOAD CSV, CALL apoc.load.json()' AS `load csv` // CREATE (n)",
        "PROFILE MATCH (n) RETURN count(n.id), date.truncate('year', date());",
        "CALL db.labels()",
        "CALL dbms.components()",
        "SHOW INDEXES",
    ]:
        assert len(store.query(cypher, {}))


@pytest.mark.parametrize(
    "cypher",
    [
        "CALL apoc.load.json($url)",
        "RETURN [1][0..apoc.any()]",
        "RETURN apoc.`cypher`./**/runFirstColumnMany ($q, {})",
    ],
)
def test_plug_ins_need_write(cypher):
    with pytest.raises(InputError, match="calls apoc"):
        check_read_only(cypher, Plan("r", frozenset()))


def test_a_users_server_loads_csv_only_with_write(second_server, website):
    url, requests = website
    with closing(open_store(**second_server)) as store:
        for cypher in LOADS:
            with pytest.raises(InputError, match="LOAD CSV"):
                store.query(cypher, {"url": url})
        assert requests == []
        for cypher in LOADS:
            assert "'a', 'b'" in str(store.query(cypher, {"url": url}, write=True).iloc[0, 0])


def test_the_private_server_never_loads_csv(private, website, write):
    url, requests = website
    for source in (url, write("rows.csv", "a,b\n").as_uri()):
        with pytest.raises((InputError, StoreError), match=r"blocked|allow_csv_import"):
            private.query(LOADS[0], {"url": source}, write=True)
    assert requests == []


def test_each_kind_of_write_increments_the_revision(store):
    for number, cypher in enumerate(
        [
            "CREATE (:Gene {id: 'a'})",
            "CREATE INDEX samples FOR (s:Sample) ON (s.id)",
            "DROP INDEX samples",
            "CALL () { CREATE (:Gene {id: 'b'}) } IN TRANSACTIONS",
        ],
        start=1,
    ):
        store.query(cypher, {}, write=True)
        assert revision(store) == number
    assert genes(store) == ["a", "b"]


@pytest.mark.parametrize(("key", "renews"), [("altIds", True), ("formula", True), ("note", False)])
def test_an_edit_of_what_search_reads_renews_the_knowledge_stamp(store, key, renews):
    stamp = "MATCH (s:AnnographStore) RETURN s.knowledgeStamp"
    before = store.query(stamp, {})
    store.query(f"MATCH (t:Term) SET t.{key} = 'x'", {}, write=True)
    assert before.equals(store.query(stamp, {})) != renews


def test_a_runaway_query_times_out(store):
    with pytest.raises(InputError, match=r"stopped after 0\.5 seconds.*--timeout"):
        store.query(ENDLESS, {}, timeout=0.5)


def test_waiting_for_the_lock_does_not_count_towards_the_timeout(store, open_write):
    with open_write(store) as finish:
        threading.Timer(4.5, finish.set).start()
        store.query("CREATE (:Gene {id: 'patient'})", {}, write=True, timeout=2)
    assert genes(store) == ["patient", "slow"]


def test_ctrl_c_ends_the_query_on_the_server(store, ctrl_c):
    def is_running():
        return ENDLESS in set(store.query("SHOW TRANSACTIONS", {})["currentQuery"])

    def interrupt():
        wait_for(is_running)
        ctrl_c()

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        store.query(ENDLESS, {}, timeout=0)
    wait_for(lambda: not is_running(), 30)
