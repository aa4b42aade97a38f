"""A loopback server that stands in for the public providers, with small made-up files.

Each organism has the 60 genes of `genes(organism)`, in six groups of ten that share a GO term, a
substrate, a pathway and STRING links.
"""

import gzip
import hashlib
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import combinations
from urllib.parse import unquote

import pytest

from annograph.core import downloads

GO_RELEASE = "2026-08-05"
OLD_GO_RELEASE = "2026-03-25"
MODIFIED = "Tue, 03 Nov 2026 04:00:00 GMT"

Gene = namedtuple("Gene", "group symbol entrez accession locus protein")
Provider = namedtuple("Provider", "species taxon string gaf old_gaf gene_info")
PROVIDERS = {
    "human": Provider("Homo sapiens", 9606, 9606, "HUMAN-uniprot", "goa_human", "Mammalia"),
    "yeast": Provider("Saccharomyces cerevisiae", 559292, 4932, "YEAST-mod", "sgd", "Fungi"),
}


def genes(organism):
    """`locus` is a human gene's Ensembl id or a yeast gene's ORF, and `protein` is STRING's id."""
    if organism == "human":
        return [
            Gene(n // 10, f"HUM{n}", 5000 + n, f"P{10000 + n}", f"ENSG{n:011}", f"ENSP{n:011}")
            for n in range(60)
        ]
    return [
        Gene(n // 10, f"YST{n}", 850000 + n, f"Q{10000 + n}", f"YAL{n:03}W", f"YAL{n:03}W")
        for n in range(60)
    ]


def term(group):
    return f"GO:90000{group:02}"


def _lines(header, rows, separator="\t"):
    return header + "".join(separator.join(map(str, row)) + "\n" for row in rows)


def _ontology(release):
    stanza = "\n[Term]\nid: {}\nname: {}\nnamespace: biological_process\n"
    text = f"format-version: 1.2\ndata-version: releases/{release}\nontology: go\n"
    text += stanza.format("GO:0008150", "biological_process")
    for group in range(6):
        text += stanza.format(term(group), f"process {group}") + "is_a: GO:0008150\n"
    return text


def _gaf(organism, release):
    human, taxon = organism == "human", PROVIDERS[organism].taxon
    rows = [
        (
            *(("UniProtKB", gene.accession) if human else ("SGD", f"S{gene.entrez:09}")),
            *(gene.symbol, "involved_in", term(gene.group), f"PMID:{gene.group + 1}", "IDA", ""),
            *("P", f"protein {gene.symbol}", gene.symbol if human else gene.locus, "protein"),
            *(f"taxon:{taxon}", "20260101", "UniProt", "", ""),
        )
        for gene in genes(organism)
    ]
    return _lines(f"!gaf-version: 2.2\n!date-generated: {release}\n", rows)


def _gene_info(organism):
    human = organism == "human"
    rows = [
        (
            *(PROVIDERS[organism].taxon, gene.entrez, gene.symbol, "-" if human else gene.locus),
            f"OLD{gene.symbol}",
            f"Ensembl:{gene.locus}" if human else f"SGD:S{gene.entrez:09}",
            *("1", "-", f"gene {gene.symbol}", "protein-coding", *"------"),
        )
        for gene in genes(organism)
    ]
    return _lines("#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\n", rows)


def _uniprot(organism):
    header = "Entry\tGene Names (primary)\tGene Names (ordered locus)\tProtein names\t"
    header += "Organism (ID)\tGeneID\tCatalytic activity\n"
    rows = [
        (
            *(gene.accession, gene.symbol, gene.locus if organism == "yeast" else ""),
            *(f"protein {gene.symbol}", PROVIDERS[organism].taxon, f"{gene.entrez};"),
            f"CATALYTIC ACTIVITY: Reaction=sugar {gene.group} = acid {gene.symbol};",
        )
        for gene in genes(organism)
    ]
    return _lines(header, rows)


def _string(organism):
    taxon = PROVIDERS[organism].string
    links = [
        (f"{taxon}.{a.protein}", f"{taxon}.{b.protein}", 900 if a.group == b.group else 200)
        for pair in combinations(genes(organism), 2)
        for a, b in (pair, pair[::-1])
    ]
    info = [(f"{taxon}.{gene.protein}", gene.symbol, 100, "A protein") for gene in genes(organism)]
    return {
        "links": _lines("protein1 protein2 combined_score\n", links, " "),
        "info": _lines("#string_protein_id\tpreferred_name\tprotein_size\tannotation\n", info),
    }


def _reactome():
    rows = [
        (
            gene.entrez,
            pathway,
            f"https://example.org/{pathway}",
            f"pathway {gene.group}",
            "TAS",
            species,
        )
        for organism, code in (("human", "HSA"), ("yeast", "SCE"))
        for species in [PROVIDERS[organism].species]
        for gene in genes(organism)
        for pathway in [f"R-{code}-{gene.group + 1}"]
    ]
    return _lines("", rows)


def public_files():
    """The bytes at each host/path. UniProt's differ by the start of their query."""
    go = "release.geneontology.org"
    plain = {
        "current.geneontology.org/metadata/date.txt": f"{GO_RELEASE}\n",
        f"{go}/{GO_RELEASE}/ontology/go-basic.obo": _ontology(GO_RELEASE),
        f"{go}/{OLD_GO_RELEASE}/ontology/go-basic.obo": _ontology(OLD_GO_RELEASE),
        "string-db.org/api/json/version": '[{"string_version": "12.5"}]',
        "reactome.org/download/current/NCBI2Reactome_All_Levels.txt": _reactome(),
    }
    packed = {}
    for organism, at in PROVIDERS.items():
        names = f"{at.gene_info}/{at.species.replace(' ', '_')}.gene_info.gz"
        packed |= {
            f"{go}/{GO_RELEASE}/annotations/gaf/{at.gaf}.gaf.gz": _gaf(organism, GO_RELEASE),
            f"{go}/{OLD_GO_RELEASE}/annotations/{at.old_gaf}.gaf.gz": _gaf(
                organism, OLD_GO_RELEASE
            ),
            f"ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO/{names}": _gene_info(organism),
        }
        search = f"rest.uniprot.org/uniprotkb/search?query=organism_id:{at.taxon}"
        plain[search] = _uniprot(organism)
        for kind, text in _string(organism).items():
            name = f"protein.{kind}.v12.5"
            packed[f"stringdb-downloads.org/download/{name}/{at.string}.{name}.txt.gz"] = text
    return {path: text.encode() for path, text in plain.items()} | {
        path: gzip.compress(text.encode(), mtime=0) for path, text in packed.items()
    }


class Mirror(ThreadingHTTPServer):
    """`files` may be changed. `faults` maps a path to a status, to a list of statuses for its next
    requests, to "cut" or "unmeasured", or for UniProt to "error text" or "new release".
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.faults = public_files(), {}
        self.uniprot_release = "2026_04"
        self.answers = []
        """The path and the status of each request."""

    def path(self, part):
        """The one path that holds `part`."""
        (found,) = [path for path in self.files if part in path]
        return found


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(self.path[1:]).partition("+")[0].partition("&")[0]
        body, fault = self.server.files.get(path), self.server.faults.get(path)
        if isinstance(fault, list):
            fault = fault.pop(0) if fault else None
        headers = {}
        if body and "uniprot.org" in path:
            body, headers = self._uniprot_page(body, fault)
        tag = f'"{hashlib.sha256(body or b"").hexdigest()}"'
        if not self.headers.get("User-Agent", "").startswith("annograph/"):
            status = 403
        elif body is None or isinstance(fault, int):
            status = fault or 404
        else:
            status = 304 if self.headers.get("If-None-Match") == tag else 200
        self.server.answers.append((path, status))
        body = body if status == 200 else b""
        self.send_response(status)
        self.send_header("ETag", tag)
        self.send_header("Last-Modified", MODIFIED)
        for name, value in headers.items():
            self.send_header(name, value)
        if fault != "unmeasured":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault in ("cut", "unmeasured") else body)

    def _uniprot_page(self, table, fault):
        """Pages hold at most 25 entries. The link to the next names the real host."""
        address, _, cursor = self.path[1:].partition("&cursor=")
        header, *rows = table.splitlines(keepends=True)
        start = int(cursor or 0)
        page = [] if address.endswith("size=0") else rows[start : start + 25]
        release = "2026_05" if start and fault == "new release" else self.server.uniprot_release
        headers = {"X-UniProt-Release": release, "X-Total-Results": str(len(rows))}
        if start + 25 < len(rows):
            headers["Link"] = f'<https://{address}&cursor={start + 25}>; rel="next"'
        elif fault == "error text":
            page[-1] = b"Error encountered when streaming data. Please try again later.\n"
        return header + b"".join(page), headers

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    """The server, which every download goes to. Downloads are cached in the test's own folder."""
    with Mirror() as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        monkeypatch.setenv("ANNOGRAPH_MIRROR", server.url)
        monkeypatch.setattr(downloads, "RETRY", downloads.RETRY.new(backoff_factor=0))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(
            "annograph.loader.fetch.download.cache_folder", lambda: tmp_path / "cache"
        )
        yield server
        server.shutdown()
        thread.join()
