"""What the layers below the command line promise to every interface."""

import ast
import inspect
import re
import tomllib
from dataclasses import fields
from importlib import import_module
from itertools import chain
from pathlib import Path

import pytest

import annograph as ag
from annograph.analysis.registry import METHODS
from annograph.core.knowledge import EVIDENCE_KINDS
from annograph.core.option_base import Options

ROOT = Path(__file__).parents[1]
LIBRARY = [
    path
    for folder in ("analysis", "app/api", "core", "loader", "queries", "store")
    for path in sorted((ROOT / folder).rglob("*.py"))
]


def nodes(kind):
    for path in LIBRARY:
        tree = ast.parse(path.read_text())
        docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        for node in ast.walk(tree):
            if isinstance(node, kind) and (kind is ast.Call or id(node) not in docstrings):
                yield path.relative_to(ROOT), node


def option_names(base=Options):
    return {field.name for field in fields(base)}.union(*map(option_names, base.__subclasses__()))


def test_no_message_spells_an_option_of_the_command_line():
    flags = "|".join(name.replace("_", "-") for name in option_names())
    assert not [
        (path, node.value)
        for path, node in nodes(ast.Constant)
        if re.search(rf"(?<![\w-])--({flags})(?![\w-])", str(node.value))
        # The server has only commands, and runs Neo4j's own.
        if path.parts[:2] != ("store", "server")
    ]


def test_every_parameter_that_a_message_names_exists():
    methods = [method for _, method in inspect.getmembers(ag.Graph, inspect.isfunction)]
    methods.append(ag.activity)
    known = {name for method in methods for name in inspect.signature(method).parameters}
    named = [
        (path, name)
        for path, call in nodes(ast.Call)
        if getattr(call.func, "id", "") == "parameter"
        for name in [*(k.arg for k in call.keywords), *(getattr(a, "value", 0) for a in call.args)]
        if isinstance(name, str)
    ]
    assert len(named) > 50
    assert not [(path, name) for path, name in named if name not in known]


def test_only_the_registry_knows_the_methods_by_name():
    assert not [
        (path, node.lineno)
        for path, node in nodes(ast.Compare)
        if any(getattr(part, "value", None) in [*METHODS] for part in ast.walk(node))
    ]


@pytest.mark.parametrize("name", ["gene_evidence", "neighborhood", "why_linked"])
def test_the_queries_on_evidence_follow_every_kind(name):
    text = (ROOT / f"queries/library/{name}.cypher").read_text()
    assert [relationship for relationship in EVIDENCE_KINDS if relationship not in text] == []


@pytest.mark.parametrize("name", ["quality", "speed"])
def test_the_benchmarks_still_import(name):
    """They use the package's inner modules, and no other test runs them."""
    assert callable(import_module(f"benchmarks.{name}.__main__").main)


def test_every_public_signature_can_be_shown():
    """Annotations are evaluated only on demand, as by `help` or a notebook."""
    members = [getattr(ag, name) for name in ag.__all__]
    members += [own for holder in (ag.Graph, ag.plot) for _, own in inspect.getmembers(holder)]
    functions = [member for member in members if inspect.isfunction(member)]
    assert len([str(inspect.signature(function)) for function in functions]) > 40


def test_the_lowest_allowed_releases_are_the_tested_ones():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    allowed = [*project["dependencies"], *chain(*project["optional-dependencies"].values())]
    locked = (ROOT / "requirements.lock").read_text().split()
    assert {own.partition(",")[0].replace(">=", "==") for own in allowed} <= set(locked)
