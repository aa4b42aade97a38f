"""The demo, from a built wheel in a read-only folder outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import annograph as ag
from annograph.store.server.private import Server

ROOT = Path(__file__).parents[1]
# Root may write anywhere, so a file takes the place of each cache folder.
CACHE = "__pycache__"


def install(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    unwanted = shutil.ignore_patterns(".*", "build", "annograph-demo", "*.egg-info", CACHE)
    shutil.copytree(ROOT, source, ignore=unwanted)
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "build", "--wheel", source], check=True)
    (wheel,) = source.glob("dist/*.whl")
    options = ["--python", sys.executable, "--no-deps", "--target", site]
    subprocess.run([*uv, "pip", "install", *options, wheel], check=True)
    for package in list(site.glob("annograph/**/__init__.py")):
        (package.parent / CACHE).touch()
    return site


def test_the_demo_finds_the_biology_of_the_diauxic_shift(tmp_path):
    site, home = install(tmp_path), tmp_path / "annograph-demo"
    sources = [path for path in ROOT.glob("[aclqrs]*/**/*.*") if path.suffix != ".pyc"]
    shipped = {path.name for path in site.rglob("*")}
    packages = ("app", "analysis", "core", "loader", "queries", "report", "store")
    assert not [
        path
        for path in sources
        if path.relative_to(ROOT).parts[0] in packages
        and CACHE not in path.parts
        and path.name not in shipped
    ]

    code = f"import annograph.cli.main as m; assert m.__file__.startswith({str(site)!r}); m.main()"
    variables = {"PYTHONPATH": str(site)}
    done = subprocess.run(
        [sys.executable, "-c", code, "demo"],
        cwd=tmp_path,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "annograph-demo/report.html\n" in done.stderr
    assert done.stderr.endswith("--home annograph-demo serve\n")
    assert "tricarboxylic acid cycle" in (home / "report.html").read_text()
    assert "stopped" in Server(home).status()
    password = Server(home).home.read_record().password.encode()
    files = [path for path in home.rglob("*") if path.is_file()]
    assert [path.name for path in files if password in path.read_bytes()] == ["server.json"]

    late = "MATCH (r:Run)-[:ON]->(:Contrast {name: 'diauxic_shift_1230min'}) "
    try:
        with ag.connect(home) as graph:
            modules = graph.query(
                late
                + "MATCH (r)-[:FOUND]->()-[:CONTAINS]->(g) RETURN r.direction, collect(g.symbol)"
            )
            depths = graph.query(
                late + "MATCH (g:Gene {symbol: 'ACO1'}) WHERE r.method = 'ksd' "
                "AND r.direction = 'up' RETURN r.scores[g.slot]"
            )
    finally:
        Server(home).stop()
    genes = dict(modules.to_numpy())
    assert {"CIT1", "ACO1", "SDH2", "ICL1", "MLS1", "COR1", "CYT1", "COX6"} <= set(genes["up"])
    assert sum(gene.startswith(("RPL", "RPS")) for gene in genes["down"]) > 20
    assert 0.29 < depths.iloc[0, 0] < 0.3
