"""The read-only questions as tools of the Model Context Protocol, on standard input and output."""

import inspect
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from annograph.api.graph import Graph
from annograph.core.errors import AnnographError
from annograph.report.cells import json_records
from annograph.web.limits import within_limits
from annograph.web.messages import Messages
from annograph.web.parameters import with_parameters
from annograph.web.questions import Question, questions

_INSTRUCTIONS = (
    "A lab's gene expression experiments, with GO terms, gene sets and regulons. A contrast is one "
    "comparison within an experiment, named EXPERIMENT/CONTRAST. Start with search or contrasts."
)
_MOST_ITEMS = 40
_MAX_ROWS = inspect.Parameter(
    "max_rows",
    inspect.Parameter.KEYWORD_ONLY,
    default=100,
    annotation=Annotated[int, Field(ge=1, description="Give only this many of the first rows.")],
)


class QuestionServer(MCPServer):
    def __init__(self, graph: Graph, *, free_cypher: bool) -> None:
        super().__init__(
            "annograph",
            instructions=_INSTRUCTIONS,
            version=version("annograph"),
            log_level="WARNING",
        )
        self._questions = {own.name: own for own in questions(graph, free_cypher=free_cypher)}
        hints = ToolAnnotations(read_only_hint=True, open_world_hint=False)
        for name, own in self._questions.items():
            self.add_tool(_tool(own), name, description=own.description, annotations=hints)

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        if name in self._questions:
            with _as_tool_error():
                self._questions[name].refuse_unknown(arguments.keys() - {_MAX_ROWS.name})
        return await super().call_tool(name, arguments, context)


@contextmanager
def _as_tool_error() -> Iterator[None]:
    try:
        yield
    except AnnographError as error:
        raise ToolError(str(error)) from None


def _tool(question: Question) -> Callable[..., str]:
    def answer(max_rows: int, **values: Any) -> str:
        with _as_tool_error(), Messages() as said:
            table = question.answer(**values)
            rows = list(map(_brief, json_records(within_limits(table.head(max_rows)))))
        return json.dumps({"total_rows": len(table), "notes": said.texts, "rows": rows})

    return with_parameters(answer, [*question.parameters, _MAX_ROWS])


def _brief(row: dict[str, Any]) -> dict[str, Any]:
    """Spare a language model the empty cells, the ends of long lists and the last digits."""

    def cell(value: Any) -> Any:
        if isinstance(value, list):
            more = [f"and {len(value) - _MOST_ITEMS:,} more"] * (len(value) > _MOST_ITEMS)
            return [*map(cell, value[:_MOST_ITEMS]), *more]
        return float(f"{value:.5g}") if isinstance(value, float) else value

    return {name: cell(value) for name, value in row.items() if value not in (None, "", [])}
