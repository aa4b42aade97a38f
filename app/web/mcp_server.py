"""The read-only questions as tools of the Model Context Protocol, on standard input and output."""

import inspect
import json
from collections.abc import Callable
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
from annograph.web.questions import Question, questions, with_parameters

_INSTRUCTIONS = (
    "A lab's gene expression experiments, with GO terms, gene sets and regulons. A contrast is one "
    "comparison within an experiment, named EXPERIMENT/CONTRAST. Start with search or contrasts."
)
_MAX_ROWS = inspect.Parameter(
    "max_rows",
    inspect.Parameter.KEYWORD_ONLY,
    default=100,
    annotation=Annotated[int, Field(ge=1, description="Give only this many of the first rows.")],
)


def mcp_server(graph: Graph, *, free_cypher: bool) -> MCPServer:
    server = MCPServer(
        "annograph", instructions=_INSTRUCTIONS, version=version("annograph"), log_level="WARNING"
    )
    hints = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    for question in questions(graph, free_cypher=free_cypher):
        server.add_tool(
            _tool(question), question.name, description=question.description, annotations=hints
        )
    return server


def _tool(question: Question) -> Callable[..., str]:
    def answer(max_rows: int, **values: Any) -> str:
        try:
            with Messages() as said:
                table = question.answer(**values)
            rows = json_records(within_limits(table.head(max_rows)))
        except AnnographError as error:
            raise ToolError(str(error)) from None
        return json.dumps({"total_rows": len(table), "notes": said.texts, "rows": rows})

    return with_parameters(answer, [*question.parameters, _MAX_ROWS])
