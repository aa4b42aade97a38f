"""The web site on a thousand contrasts: single pages, twenty clients, and its memory over time."""

import itertools
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlencode

import numpy as np
import psutil
import requests

import annograph as ag
from benchmarks.speed.bench import verdict
from benchmarks.speed.compendium import FILES, noisy_studies
from benchmarks.speed.measure import Measurement

CLIENTS, REQUESTS = 20, 10_000
REGULONS = "regulons/collectri_human_2023.csv.gz"


def run(bench):
    with ag.connect(home := bench.home("site")) as graph:
        graph.load(*(bench.data / file for file in (*FILES, REGULONS)))
        graph.add(noisy_studies(bench, 1000), name="many")
        graph.giga()
    measure_site(bench, home)
    bench.discard(home)


def measure_site(bench, home, requests_in_all=REQUESTS):
    bench.table("The web site, with 1,000 contrasts", "target", "")
    pages = _pages(home)
    with _serving(home) as (get, megabytes):
        for name, addresses in pages.items():
            times = [get(address) for address in itertools.islice(addresses, 21)][1:]
            work = f"{name}: the median of 20, of which the slowest took {max(times):.2f} s"
            bench.target(work, Measurement(np.median(times), megabytes()), 1 / 30)
        reports = [f"/report?select=many/c{n}" for n in range(3)]
        for work, goal in (
            ("a contrast's report, with iGA, KSD and activity", 0),
            ("again", 1 / 30),
        ):
            timed = Measurement(np.median([get(address) for address in reports]), megabytes())
            bench.target(work, timed, goal) if goal else bench.row(work, timed, "", "")
        mixed = itertools.chain.from_iterable(zip(*pages.values(), strict=True))
        with ThreadPoolExecutor(CLIENTS) as clients:
            times = list(clients.map(get, itertools.islice(mixed, 600)))
            slow = Measurement(np.quantile(times, 0.95), megabytes())
            bench.target(f"{CLIENTS} clients that never pause, 95% of all pages", slow, 1 / 5)
            # Each keystroke asks for suggestions, so they are most of a site's requests.
            kinds = [*pages.values(), *[pages["suggestions"]] * 20]
            mixed, sizes = itertools.chain.from_iterable(zip(*kinds, strict=True)), [megabytes()]
            for _ in range(5):
                list(clients.map(get, itertools.islice(mixed, requests_in_all // 5)))
                sizes.append(megabytes())
    shown = ", ".join(f"{size:,.0f}" for size in sizes)
    flat = verdict(sizes[-1] <= 1.05 * sizes[1])
    print(f"\nMB before and during {requests_in_all:,} further requests: {shown} (flat: {flat}).")


def _pages(home):
    """Give each kind of page an endless series of addresses, for random genes, terms and so on."""
    with ag.connect(home) as graph:
        links = graph.evidence("go")
        sets = graph.evidence("pathways")["evidence"].unique()
    rng = np.random.default_rng(0)
    genes, terms = links["gene"].unique(), links["evidence"].unique()
    contrasts = [f"c{n}" for n in range(1000)]

    def each(pattern, names):
        while True:
            name = names[rng.integers(len(names))]
            yield pattern.format(urlencode({"": name})[1:])

    return {
        "the first page": itertools.repeat("/"),
        "suggestions": each("/suggestions?q={}", [gene[:4] for gene in genes]),
        "a gene": each("/gene?name={}", genes),
        "a term": each("/set?id={}", terms),
        "a gene set": each("/set?id={}", sets),
        "a contrast, with its regulators and what it resembles": each(
            "/experiment?name=many&contrast={}", contrasts
        ),
        "the contrasts to pick from": itertools.repeat("/contrasts"),
        "a query's form with its result": each("/queries/gene_modules?gene={}", genes),
        "`/api/genes`": each("/api/genes/{}", genes),
        "`/api/similar`": each("/api/similar?contrast=many/{}", contrasts),
    }


@contextmanager
def _serving(home):
    """Yield a function that times a page, and one that gives the site's memory."""
    line = [sys.executable, "-m", "annograph", "--home", home, "serve", "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        root, _, token = process.stdout.readline().strip().partition("/?token=")
        headers = {"Authorization": f"Bearer {token}"}

        def get(address):
            start = time.perf_counter()
            while (answer := requests.get(root + address, headers=headers)).status_code == 202:
                pass
            # A symbol that two genes have is refused by the API.
            assert answer.ok or "can mean" in answer.text, (address, answer.text)
            return time.perf_counter() - start

        try:
            yield get, lambda: psutil.Process(process.pid).memory_info().rss / 1e6
        finally:
            process.terminate()
