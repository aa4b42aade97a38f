"""The read-only questions that the JSON API and the MCP server both offer.

Each lists its parameters, and none takes a path or an address.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import Field

from annograph.analysis.registry import ACTIVITY
from annograph.api.graph import Graph
from annograph.core import options
from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import warn
from annograph.core.option_base import Options
from annograph.queries.catalog import library
from annograph.web.limits import limited_query
from annograph.web.parameters import Text, metadata, query_parameter


def _about(group: type[Options], name: str) -> Any:
    """Describe a parameter as the option of that name is described."""
    (declared,) = (field for field in fields(group) if field.name == name)
    return Field(description=declared.metadata["description"])


Selectors = Annotated[Sequence[str], _about(options.Selection, "selectors")]
Pairs = Annotated[Sequence[str], Field(description="Keep the contrasts with this KEY=VALUE.")]
Evidence = Annotated[Sequence[str], _about(options.EvidenceChoice, "evidence")]
Taxon = Annotated[Text | None, _about(options.OrganismChoice, "taxon")]
Contrast = Annotated[str, Field(description="A contrast, as EXPERIMENT/CONTRAST.")]


def search(
    graph: Graph,
    text: Annotated[str, Field(description="Words of a name, or the start of an alias or id.")],
    top: Annotated[int, _about(options.SearchOptions, "top")] = options.SearchOptions.top,
) -> pd.DataFrame:
    """Find genes, terms, sets, regulators, experiments, contrasts and metadata values by name."""
    return graph.search(text, top=top)


def gene(
    graph: Graph,
    name: Annotated[Text, Field(description="A symbol, an alias or any identifier.")],
    taxon: Taxon = None,
) -> pd.DataFrame:
    """Give a gene's names and evidence, and its value, rank and modules in every contrast."""
    return graph.gene(name, taxon)


def active_in(
    graph: Graph,
    id: Annotated[str, Field(description="The id of a term or set, from search.")],  # noqa: A002
    source: Annotated[str | None, _about(options.SetChoice, "source")] = None,
) -> pd.DataFrame:
    """Give one term's or set's activity score in every contrast: positive where it is up."""
    return graph.active_in(id, source=source)


def experiments(graph: Graph) -> pd.DataFrame:
    """List the stored experiments."""
    return graph.experiments()


def sources(graph: Graph) -> pd.DataFrame:
    """List the loaded knowledge. A source's name can be given as evidence."""
    return graph.sources()


def contrasts(graph: Graph, select: Selectors = (), where: Pairs = ()) -> pd.DataFrame:
    """List the stored contrasts with their metadata."""
    return graph.contrasts(*select, where=metadata(where))


def rankings(graph: Graph, contrast: Contrast) -> pd.DataFrame:
    """Give the value of every measured gene in one contrast, from the highest down."""
    return graph.rankings(_one_contrast(graph, contrast))


def findings(
    graph: Graph,
    contrast: Contrast,
    method: Annotated[
        Literal["giga", "iga", "activity", "ksd", "pagerank"],
        Field(description="giga has modules, iga enriched sets, and activity also regulators."),
    ] = "giga",
    evidence: Annotated[
        str | None, Field(description="Only the run on this evidence, such as regulators.")
    ] = None,
) -> pd.DataFrame:
    """Give one method's current stored results for one contrast. Scores come strongest first."""
    found = graph.findings(_one_contrast(graph, contrast))
    table, runs = found.results[method], found.runs[found.runs["method"] == method]
    if runs.empty:
        warn(f"{contrast} has no current run of {method}. compare scores sets without one.")
    elif evidence:
        if evidence not in (known := set(runs["evidence"])):
            raise unknown_name(f"evidence of a run of {method}", evidence, known)
        table = table[table["run_evidence"] == evidence]
    return (
        table.sort_values("score", key=abs, ascending=False) if method == ACTIVITY.name else table
    )


def _one_contrast(graph: Graph, selector: str) -> str:
    if len(found := graph.contrasts(selector)) > 1:
        example = f"{found['experiment'][0]}/{found['contrast'][0]}"
        raise InputError(f"{selector} has several contrasts. Name one, such as {example}.")
    return selector


def similar(
    graph: Graph,
    contrast: Contrast,
    where: Pairs = (),
    top: Annotated[int, _about(options.SimilarOptions, "top"), Field(le=100)] = 10,
    opposite: Annotated[bool, _about(options.SimilarOptions, "opposite")] = False,
    elsewhere: Annotated[bool, _about(options.SimilarOptions, "elsewhere")] = False,
) -> pd.DataFrame:
    """List the stored contrasts most like one, with the genes and evidence that say why."""
    return graph.similar(
        contrast, where=metadata(where), top=top, opposite=opposite, elsewhere=elsewhere
    )


def compare(
    graph: Graph,
    select: Selectors = (),
    where: Pairs = (),
    of: Annotated[options.Compared, _about(options.CompareOptions, "of")] = "sets",
    evidence: Evidence = (),
    top: Annotated[int | None, _about(options.CompareOptions, "top")] = None,
) -> pd.DataFrame:
    """Tabulate the activity scores of sets, modules, themes or terms against contrasts."""
    return graph.compare(*select, where=metadata(where), of=of, evidence=evidence, top=top)


def consensus(
    graph: Graph,
    select: Selectors = (),
    where: Pairs = (),
    against: Annotated[Sequence[str], Field(description="A second group, by KEY=VALUE.")] = (),
    against_contrasts: Annotated[
        Sequence[str], _about(options.ConsensusOptions, "against_contrasts")
    ] = (),
    of: Annotated[options.Features, _about(options.ConsensusOptions, "of")] = "sets",
    unit: Annotated[str | None, _about(options.ConsensusOptions, "unit")] = None,
    evidence: Evidence = (),
) -> pd.DataFrame:
    """Test what a group of contrasts shares, or what sets it apart from a second group."""
    return graph.consensus(
        *select,
        where=metadata(where),
        against=metadata(against),
        against_contrasts=against_contrasts,
        of=of,
        unit=unit,
        evidence=evidence,
    )


def cypher(
    graph: Graph, query: Annotated[str, Field(description="Cypher that only reads.")]
) -> pd.DataFrame:
    """Run read-only Cypher."""
    return limited_query(graph, query, {})


@dataclass(frozen=True)
class Question:
    name: str
    path: str
    """Its route under /api."""
    description: str
    parameters: list[inspect.Parameter]
    answer: Callable[..., pd.DataFrame]
    is_long: bool = False
    """Whether it counts towards the limit on running analyses."""

    def refuse_unknown(self, names: Iterable[str]) -> None:
        """A mistyped filter would otherwise be ignored, and another question be answered."""
        known = [own.name for own in self.parameters]
        for name in sorted(set(names).difference(known)):
            raise InputError(str(unknown_name("parameter", name, known)))


def questions(graph: Graph, *, free_cypher: bool) -> Iterator[Question]:
    functions: list[Callable[..., pd.DataFrame]] = [search, gene, active_in, experiments, sources]
    functions += [contrasts, rankings, findings, similar, compare, consensus]
    for function in [*functions, cypher] if free_cypher else functions:
        name, answer = function.__name__, partial(function, graph)
        path = "/genes/{name:path}" if function is gene else f"/{name}"
        parameters = list(inspect.signature(answer).parameters.values())
        is_long = function in (compare, consensus, cypher)
        yield Question(name, path, function.__doc__ or "", parameters, answer, is_long)
    for name, query in library().items():
        parameters = [query_parameter(query, own) for own in query.parameters]
        ask = partial(_ask_library, graph, name)
        yield Question(name, f"/queries/{name}", query.help, parameters, ask)


def _ask_library(graph: Graph, query: str, /, **values: Any) -> pd.DataFrame:
    return limited_query(graph, query, values)
